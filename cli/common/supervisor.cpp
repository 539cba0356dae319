#include "cli/common/supervisor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <utility>

#include "cli/common/console.h"
#include "cli/common/ranks.h"
#include "reports/check/text.h"

namespace weft::cli {
namespace {

using Phase = explorer::Control::Phase;
using namespace std::chrono_literals;

constexpr auto tick = 20ms;
constexpr auto grace = 2s;
constexpr auto log_interval = 30s;

std::atomic<explorer::Control*> interrupted_search = nullptr;

std::atomic<bool> was_signalled = false;

void interrupt(int /*signal*/) {
  was_signalled = true;
  if (explorer::Control* const control = interrupted_search) control->stop(explorer::Limit::Interrupt);
}

void handle_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

}  // namespace

Supervisor::Supervisor(explorer::Control& control, Clock::time_point start, Seconds time_limit,
                       std::function<void()> give_up, std::function<std::string()> progress)
    : control_(control),
      start_(start),
      time_limit_(time_limit),
      give_up_(std::move(give_up)),
      progress_(std::move(progress)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_progress_(Clock::now() - start + (on_terminal_ ? 300ms : log_interval)),
      thread_([this](const std::stop_token& done) { supervise(done); }) {
  was_signalled = false;
  interrupted_search = &control;
  handle_signals(interrupt);
}

Supervisor::~Supervisor() {
  handle_signals(SIG_DFL);
  interrupted_search = nullptr;
}

void Supervisor::supervise(const std::stop_token& done) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleep;
  Clock::time_point last_running = Clock::now();
  Clock::time_point last_unsignalled = last_running;
  Clock::time_point last_tick = last_running;
  while (!sleep.wait_for(lock, done, tick, [&] { return done.stop_requested(); })) {
    const Clock::time_point now = Clock::now();
    const Phase phase = control_.phase();
    if (phase == Phase::Restoring) time_limit_ += now - last_tick;
    last_tick = now;
    if (now - start_ >= time_limit_ && phase != Phase::Restoring) control_.stop(explorer::Limit::Time);
    if (now - start_ >= next_progress_ && is_first_rank()) show_progress(now - start_);
    if (!was_signalled) last_unsignalled = now;
    // A search that ran out of memory or depth may still take its time over a trace.
    const bool must_end = phase == Phase::Tracing ? control_.deadline() != explorer::Limit::None : control_.stopped();
    if (!must_end || phase == Phase::Concluding) last_running = now;
    // Not at once, since `timeout` sends its signal twice.
    if (now - last_unsignalled > 500ms) handle_signals(SIG_DFL);
    // Work that always stops soon has no need to give up.
    if (give_up_ && now - last_running > grace) {
      clear_progress();
      give_up_();
    }
  }
  clear_progress();
}

void Supervisor::show_progress(Seconds elapsed) {
  const explorer::Counts counts = control_.counts();
  const std::string done =
      progress_ ? progress_() : fmt::format("{}, depth {}", reports::to_text(counts), counts.depth);
  const std::string line = fmt::format("{}, {:.0f} s{}{}", done, elapsed.count(),
                                       control_.phase() == Phase::Tracing ? "; violated, tracing back" : "",
                                       control_.phase() == Phase::Restoring ? "; reading the checkpoint" : "");
  print(stderr, on_terminal_ ? fmt::format("\r{:.{}}\x1b[K", line, terminal_of(stderr).columns - 1) : line + "\n");
  next_progress_ = elapsed + (on_terminal_ ? 200ms : log_interval);
  progress_shown_ = true;
}

void Supervisor::clear_progress() const {
  if (on_terminal_ && progress_shown_) print(stderr, "\r\x1b[K");
}

}  // namespace weft::cli
