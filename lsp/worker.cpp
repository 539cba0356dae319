#include "lsp/worker.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <new>
#include <system_error>
#include <utility>

#include "lsp/transport.h"

namespace weft::lsp {
namespace {

constexpr int out_of_memory = 3;  ///< an exit status

/// The alarm also ends a worker that has outlived its server.
void limit_time(std::chrono::duration<double> time) {
  const auto microseconds = static_cast<std::int64_t>(std::clamp(time.count() * 1e6, 1.0, 1e14));
  const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void limit_memory(std::size_t bytes) {
  std::size_t pages = 0;
  rlimit space{};
  if (!(std::ifstream("/proc/self/statm") >> pages) || getrlimit(RLIMIT_AS, &space) != 0) return;
  const rlim_t mapped = std::min<rlim_t>(pages * sysconf(_SC_PAGESIZE), space.rlim_cur);
  space.rlim_cur = mapped + std::min<rlim_t>(bytes, space.rlim_cur - mapped);
  setrlimit(RLIMIT_AS, &space);
}

[[noreturn]] void work(int pipe, Worker::Limits limits, const std::function<void(const Worker::Send&)>& job) {
  // The protocol's streams are the server's, even if a model imports /dev/stdin or prints.
  const int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  limit_time(limits.time);
  limit_memory(limits.bytes);
  try {
    job([&](const std::string& line) { write_all(pipe, line + '\n'); });
  } catch (const std::bad_alloc&) {
    std::_Exit(out_of_memory);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: internal error: %s\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

Worker::Worker(Limits limits, const std::function<void(const Send&)>& job) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  pipe_ = ends[0];
  process_ = fork();
  const int error = errno;
  if (process_ <= 0) close(pipe_);
  if (process_ == 0) work(ends[1], limits, job);
  close(ends[1]);
  if (process_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
}

Worker::~Worker() {
  if (state_ == State::Running) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(pipe_);
}

std::vector<std::string> Worker::receive() {
  const std::string arrived = read_some(pipe_);
  if (arrived.empty()) {
    int status = 0;
    waitpid(process_, &status, 0);
    state_ = status == 0 ? State::Done : State::Failed;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) state_ = State::OutOfTime;
    if (WIFEXITED(status) && WEXITSTATUS(status) == out_of_memory) state_ = State::OutOfMemory;
  }
  std::vector<std::string> lines;
  for (const char c : arrived) {
    if (c == '\n') {
      lines.push_back(std::exchange(unfinished_line_, {}));
    } else {
      unfinished_line_ += c;
    }
  }
  return lines;
}

}  // namespace weft::lsp
