#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/common/commands.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "cli/model/model_file.h"
#include "properties/check.h"
#include "properties/traces/trace_limits.h"
#include "reports/results.h"

namespace weft::cli {

/// One check of a model.
struct Job {
  using Method = std::function<properties::Verdict(explorer::System&, const properties::CheckOptions&,
                                                   explorer::Control&, reports::CheckReport&)>;

  std::string variant;
  std::vector<text::Definition> definitions;
  properties::CheckOptions options;  ///< but for those that the Session has
  std::vector<Span> written;         ///< the names of the properties asked for, if they come from the file
  bool symmetry = true;              ///< it may be used, if the options say so
  bool all_successors = false;       ///< there may be no partial-order reduction
  bool interactive = false;          ///< it has no progress and no limits
  Method method;                     ///< in place of the search. It may add to the report
};

/// The options that the commands share, and the searches that they run under them.
class Session {
 public:
  explicit Session(CLI::App& command);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Throws InputError.
  std::vector<text::Definition> definitions() const;

  /// If one step, or reading the model, keeps it from stopping, `give_up` gets what is known, and the process ends with
  /// its code. The time limit is for all checks together. The report's traces need the Session and the file.
  /// Throws InputError.
  reports::CheckReport check(const ModelFile& file, const Job& job,
                             const std::function<ExitCode(const reports::CheckReport&)>& give_up) const;

  /// Does work that puts traces into words, under the limits of the checks and open to Ctrl-C. Reading a trace then
  /// throws explorer::LimitReached if one of those has come. `so_far` is what ended the last check.
  void write_traces(explorer::Limit so_far, const std::function<void()>& work) const;

 private:
  properties::CheckOptions options_for(const ModelFile& file, const Job& job) const;
  std::map<std::string, std::string> identity_of(const reports::CheckReport& report) const;

  Supervisor::Clock::time_point start_ = Supervisor::Clock::now();
  mutable std::weak_ptr<properties::TraceLimits> trace_limits_;  ///< within write_traces()
  std::vector<std::string> definitions_;
  std::size_t threads_ = 0;
  std::string symmetry_ = "on";
  std::string por_ = "auto";
  bool no_deadlock_ = false;
  bool stuck_ = false;
  std::string engine_ = "auto";
  std::size_t max_memory_ = 0;
  Seconds time_limit_ = no_time_limit;
  std::uint64_t loop_limit_ = text::ReadOptions{}.loop_limit;
};

}  // namespace weft::cli
