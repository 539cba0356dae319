#pragma once

#include <string>
#include <vector>

#include "cli/session.h"

namespace weft::cli {

/// How a command gives its verdict on one model: on standard output, and in the files of `--trace` and `--report`.
class Answer {
 public:
  Answer(CLI::App& command, const bool& json);
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  /// Before the work: checks the files, and makes the job gather what they need. Throws InputError.
  void prepare(std::vector<std::string> inputs, Job& job) const;
  bool writes_files() const { return !traces_.empty() || !report_.empty(); }

  ExitCode give(const reports::CheckReport& report) const;
  /// With this in place of the report's own JSON.
  ExitCode give(const reports::CheckReport& report, const std::string& json) const;

 private:
  bool write_files(const reports::CheckReport& report) const;

  const bool& json_;
  std::vector<std::string> traces_;
  std::string report_;
};

}  // namespace weft::cli
