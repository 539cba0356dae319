#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/model/session.h"

namespace weft::cli {

/// What a command asks of one model, besides the options of its Session.
struct Request {
  std::string variant;
  std::vector<text::Definition> definitions;
  properties::CheckOptions options;
  std::vector<Span> written;  ///< the names of the properties asked for, if they come from the file
  lang::SearchPaths search;
};

/// Adds MODEL, `--variant`, `--property`, `--config` and `-I`.
void add_model_options(CLI::App& command, std::string& model, Request& request);

/// If one step, or reading the model, keeps a limit from stopping the work, this gets what is known, on another thread.
/// The process then ends with its code.
using GiveUp = std::function<ExitCode(const reports::CheckReport&)>;

/// One variant of a model, ready for any of the algorithms of properties/, with the report on it so far.
class LoadedModel {
 public:
  /// Loads the model. One that leaves out runs is refused, unless it `may_be_incomplete`. The report's
  /// traces need the Session and the file. Throws InputError.
  LoadedModel(const Session& session, const ModelFile& file, const Request& request, GiveUp give_up,
              bool may_be_incomplete = false);

  const properties::CheckContext& context() const { return *context_; }
  reports::CheckReport& report() { return report_; }
  /// Returns what `work` does with the context, with progress shown and under the Session's limits.
  template <class Work>
  auto supervised(const Work& work) {
    const Supervisor supervisor = session_.supervise(control_, must_stop_cleanly_ ? nullptr : abandon_);
    return work(context());
  }
  /// Returns the whole report. Throws InputError if an incomplete model cannot have that verdict.
  reports::CheckReport finish(properties::Verdict verdict);

 private:
  const Session& session_;
  Supervisor::Clock::time_point began_ = Supervisor::Clock::now();
  bool must_stop_cleanly_;  ///< a limit waits for the search to stop, however long that takes
  std::function<void()> abandon_;
  reports::CheckReport report_;
  explorer::Control control_;
  std::shared_ptr<lang::LoadedSystem> loaded_;  ///< traces keep it alive
  std::unique_ptr<const properties::CheckContext> context_;
};

/// Loads the model, and searches it.
reports::CheckReport check_model(const Session& session, const ModelFile& file, const Request& request, GiveUp give_up);

}  // namespace weft::cli
