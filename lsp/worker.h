#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace weft::lsp {

/// A job in a process of its own, which sends back lines of text. Unlike a thread, it can be stopped at any point, and
/// takes its memory with it.
class Worker {
 public:
  using Send = std::function<void(const std::string& line)>;
  enum class State : std::uint8_t { Running, Done, OutOfTime, OutOfMemory, Failed };
  struct Limits {
    std::chrono::duration<double> time{};
    std::size_t bytes = 0;  ///< memory beyond what the caller has
  };

  /// The caller must have no other threads. Throws std::system_error.
  Worker(Limits limits, const std::function<void(const Send&)>& job);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// The descriptor becomes readable when receive() will not block.
  int descriptor() const { return pipe_; }
  std::vector<std::string> receive();
  State state() const { return state_; }

 private:
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string unfinished_line_;
  State state_ = State::Running;
};

}  // namespace weft::lsp
