#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/model/loaded_model.h"

namespace weft::cli {

/// How a command gives its verdict on one model: on standard output, and in the files of `--trace` and `--report`.
class Answer {
 public:
  using Writer = std::function<std::string(const reports::CheckReport&)>;

  Answer(CLI::App& command, const Session& session, const bool& json);
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  /// Adds `--style`, for a command whose verdict is that of a search.
  void add_style_option(CLI::App& command);

  /// Checks the output files before the work, and makes the request gather what they need. Throws InputError.
  void prepare(std::vector<std::string> inputs, Request& request) const;
  bool writes_files() const { return !traces_.empty() || !report_.empty(); }

  /// Prints the verdict and writes the files. A trace beyond the session's limits is left out, and the answer says so.
  ExitCode give(const reports::CheckReport& report) const;
  /// Does the same, with `json` in place of the report's own JSON.
  ExitCode give(const reports::CheckReport& report, const Writer& json) const;

 private:
  std::string text_of(const reports::CheckReport& report) const;
  bool write_files(const reports::CheckReport& report) const;

  const Session& session_;
  const bool& json_;
  std::vector<std::string> traces_;
  std::string report_;
  std::string view_ = "diff";
  std::string style_ = "weft";
};

}  // namespace weft::cli
