#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/common/supervisor.h"
#include "cli/model/model_file.h"
#include "lang/system/options.h"
#include "properties/traces/trace_limits.h"
#include "reports/results.h"

namespace weft::cli {

/// The options that the commands on models share. The time limit is for all that is done under one Session.
class Session {
 public:
  explicit Session(CLI::App& command);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Refuses `--por on`, for work that looks at all successors.
  void require_all_successors() { needs_all_successors_ = true; }
  /// Turns any VIEW off, and symmetry too unless the command line turns it on.
  void keep_states_apart() {
    symmetry_ = "off";
    merges_states_ = false;
  }
  /// Turns a VIEW on again, for a loop that closes only under it.
  void merge_states() { merges_states_ = true; }
  /// Hides `--symmetry` and `--por`, and refuses `on` for them.
  void forbid_reductions(CLI::App& command);

  // These two throw InputError.
  std::vector<text::Definition> definitions() const;
  /// Returns a command's own options, with the shared ones added.
  properties::CheckOptions check_options(const ModelFile& file, properties::CheckOptions own) const;
  lang::SystemOptions system_options() const;
  std::uint64_t loop_limit() const { return loop_limit_; }
  /// Returns the text and settings that identify the model of a report, for checkpoints and ranks.
  std::map<std::string, std::string> identity_of(const reports::CheckReport& report) const;

  bool has_time_limit() const { return time_limit_ != no_time_limit; }
  Supervisor supervise(explorer::Control& control, std::function<void()> give_up) const {
    return {control, start_, time_limit_, std::move(give_up)};
  }
  /// Does work that puts traces into words, under the limits of the checks and open to Ctrl-C. `so_far` is what ended
  /// the last check.
  void write_traces(explorer::Limit so_far, const std::function<void()>& work) const;
  /// Throws explorer::LimitReached if a limit has come within write_traces().
  void poll_trace_limits() const;

 private:
  Supervisor::Clock::time_point start_ = Supervisor::Clock::now();
  mutable std::weak_ptr<properties::TraceLimits> trace_limits_;
  bool needs_all_successors_ = false;
  bool merges_states_ = true;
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
