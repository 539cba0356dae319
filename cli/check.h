#pragma once

#include <CLI/App.hpp>

#include <string>
#include <vector>

#include "cli/console.h"

namespace weft::cli {

/// `weft check`
class CheckCommand {
 public:
  explicit CheckCommand(CLI::App& program);
  CheckCommand(const CheckCommand&) = delete;
  CheckCommand& operator=(const CheckCommand&) = delete;

  /// Throws InputError.
  ExitCode run() const;

 private:
  std::string model_;
  std::vector<std::string> definitions_;
  std::size_t threads_ = 0;
  std::string symmetry_ = "on";
  std::string por_ = "off";
  bool no_deadlock_ = false;
  std::string engine_ = "auto";
  std::string max_memory_;
  std::string time_limit_;
  std::uint64_t loop_limit_;
  bool json_ = false;
};

}  // namespace weft::cli
