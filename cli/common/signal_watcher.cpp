#include "cli/common/signal_watcher.h"

#include <pthread.h>

#include <csignal>
#include <utility>

namespace weft::cli {

SignalWatcher::SignalWatcher(std::function<void(bool)> notify) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread([signals, notify = std::move(notify)](const std::stop_token& done) {
    for (int signal = 0; sigwait(&signals, &signal) == 0 && !done.stop_requested();) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      const bool is_handled = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
      notify(is_handled);
      if (is_handled) action.sa_handler(signal);
    }
  });
}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

}  // namespace weft::cli
