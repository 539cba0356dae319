#pragma once

#include <functional>
#include <thread>

namespace weft::cli {

/// Takes SIGINT and SIGTERM on a thread of its own, so that they never end the process unanswered. They stay blocked on
/// the thread that makes it, and on all that this one starts.
class SignalWatcher {
 public:
  /// `notify` is told whether a handler, such as the Supervisor's, gets the signal next.
  explicit SignalWatcher(std::function<void(bool is_handled)> notify);
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;
  ~SignalWatcher();

 private:
  std::jthread thread_;
};

}  // namespace weft::cli
