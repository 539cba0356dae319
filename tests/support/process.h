#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace weft::test {

/// A folder that is removed with all in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

std::string read_file(const std::string& path);

/// The weft binary, running.
class Weft {
 public:
  struct Result {
    int exit_code = 0;  ///< negative for a signal
    std::string out;
    std::string err;
    std::size_t peak_bytes = 0;
  };

  /// `launcher` is a command that starts it.
  explicit Weft(std::vector<std::string> arguments, const std::string& folder = WEFT_ROOT,
                const std::string& input = "", const std::vector<std::string>& launcher = {});

  pid_t pid() const { return pid_; }
  bool is_running() const;

  /// Sends SIGINT, once the program is ready for it.
  void interrupt() const;
  Result finish() const;

 private:
  Scratch scratch_;
  pid_t pid_ = 0;
};

/// Only this gives `peak_bytes`.
Weft::Result measure_weft(const std::vector<std::string>& arguments, const std::function<void()>& meanwhile = {});

inline Weft::Result run_weft(const std::vector<std::string>& arguments, const std::string& folder = WEFT_ROOT) {
  return Weft(arguments, folder).finish();
}

}  // namespace weft::test
