#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/supervisor.h"
#include "lang/text/definition.h"
#include "lang/weft/program.h"
#include "properties/check.h"
#include "reports/results.h"

namespace weft::cli {

/// A model in either language, told apart by the file's suffix. Throws InputError.
struct ModelFile {
  explicit ModelFile(const std::string& name);

  std::shared_ptr<const Source> source;
  std::optional<language::Program> program;  ///< unless it is Murphi
};

/// One check of a model.
struct Job {
  std::string variant;
  std::vector<text::Definition> definitions;
  bool all = false;
  std::vector<std::string> only;
  std::vector<Span> written;  ///< the names in `only`, if they come from the file
  properties::Detail statistics = properties::Detail::None;
  bool symmetry = true;         ///< it may be used, if the options say so
  bool all_successors = false;  ///< there may be no partial-order reduction
  /// In place of the search. It may add to the report.
  std::function<properties::Verdict(explorer::System&, const properties::CheckOptions&, explorer::Control&,
                                    reports::CheckReport&)>
      method;
  bool interactive = false;  ///< it has no progress and no limits
  std::optional<std::size_t> max_depth;
  properties::Scale scale;
};

/// The options that the commands share, and the searches that they run under them.
class Session {
 public:
  explicit Session(CLI::App& command);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Throws InputError.
  std::vector<text::Definition> definitions() const;

  /// If a step keeps the search from stopping, `give_up` gets what is known, and the process ends with its code.
  /// The time limit is for all checks together. Throws InputError.
  reports::CheckReport check(const ModelFile& file, const Job& job,
                             const std::function<ExitCode(const reports::CheckReport&)>& give_up) const;

 private:
  Supervisor::Clock::time_point start_ = Supervisor::Clock::now();
  std::vector<std::string> definitions_;
  std::size_t threads_ = 0;
  std::string symmetry_ = "on";
  std::string por_ = "auto";
  bool no_deadlock_ = false;
  bool stuck_ = false;
  std::string engine_ = "auto";
  std::string max_memory_;
  std::string time_limit_;
  std::uint64_t loop_limit_ = text::ReadOptions{}.loop_limit;
};

ExitCode exit_code_of(properties::Outcome outcome);

}  // namespace weft::cli
