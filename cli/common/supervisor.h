#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "cli/common/resource_options.h"
#include "explorer/control.h"

namespace weft::cli {

/// For as long as it lives: shows a search's progress, and stops the search at the time limit or on a signal.
/// There can be only one at a time.
class Supervisor {
 public:
  using Clock = std::chrono::steady_clock;

  /// A search notices a stop between batches. If one step keeps it from that for long, `give_up` is called, on another
  /// thread; it must end the process. `progress` gives the progress line of a search that counts no states.
  Supervisor(explorer::Control& control, Clock::time_point start, Seconds time_limit, std::function<void()> give_up,
             std::function<std::string()> progress = {});
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

 private:
  void supervise(const std::stop_token& done);
  void show_progress(Seconds elapsed);
  void clear_progress() const;

  explorer::Control& control_;
  Clock::time_point start_;
  Seconds time_limit_;
  std::function<void()> give_up_;
  std::function<std::string()> progress_;
  bool on_terminal_;
  Seconds next_progress_;
  bool progress_shown_ = false;
  std::jthread thread_;
};

}  // namespace weft::cli
