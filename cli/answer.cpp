#include "cli/answer.h"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <map>

#include "base/spelling.h"
#include "cli/output.h"
#include "cli/ranks.h"
#include "reports/chart.h"
#include "reports/check_page.h"
#include "reports/itf.h"
#include "reports/json.h"
#include "reports/murphi_style.h"
#include "reports/text.h"
#include "reports/trace_files.h"

namespace weft::cli {
namespace {

using Writer = std::string (*)(const reports::CheckReport&);

std::string to_markdown(const reports::CheckReport& report) {
  return "```mermaid\n" + reports::to_mermaid(report) + "```\n";
}

/// Null if the suffix is that of no trace.
Writer writer_for(const std::string& path) {
  static const std::map<std::string, Writer> writers{
      {".json", reports::to_itf},    {".itf", reports::to_itf},         {".svg", reports::to_svg},
      {".mmd", reports::to_mermaid}, {".mermaid", reports::to_mermaid}, {".md", to_markdown},
      {".log", reports::to_shiviz},  {".shiviz", reports::to_shiviz}};
  const auto writer = writers.find(lower_case(std::filesystem::path(path).extension().string()));
  return writer == writers.end() ? nullptr : writer->second;
}

std::map<std::string, reports::TraceView> trace_views() {
  using enum reports::TraceView;
  return {{"diff", Diff}, {"full", Full}, {"off", Off}};
}

ExitCode exit_code_of(properties::Outcome outcome) {
  if (outcome == properties::Outcome::Verified) return ExitCode::Success;
  return outcome == properties::Outcome::Violated ? ExitCode::Violated : ExitCode::Incomplete;
}

}  // namespace

Answer::Answer(CLI::App& command, const bool& json) : json_(json) {
  command.add_option("--trace", traces_, "Save the trace: .itf.json, .svg, .mmd or .md (Mermaid), .log (ShiViz)")
      ->option_text("FILE")
      ->allow_extra_args(false);
  command.add_option("--report", report_, "Write a page that steps through the trace")->option_text("FILE.html");
  command.add_option("--show-trace", view_, "What each step changed (the default), whole states, or no trace")
      ->check(CLI::IsMember(trace_views()))
      ->option_text("diff|full|off");
}

void Answer::add_style_option(CLI::App& command) {
  command.add_option("--style", style_, "With murphi, print the lines that CMurphi and Rumur do")
      ->check(CLI::IsMember({"weft", "murphi"}))
      ->option_text("weft|murphi");
}

void Answer::prepare(std::vector<std::string> inputs, Job& job) const {
  if (json_ && (style_ != "weft" || view_ != "diff"))
    throw InputError({.message = "--style and --show-trace shape the text, and --json prints none; leave one out"});
  if (!report_.empty()) job.options.statistics = properties::Detail::Rules;
  if (!is_first_rank()) return;
  for (const std::string& path : traces_) {
    check_output(path, inputs);
    if (writer_for(path) == nullptr) {
      throw InputError({.file = path,
                        .message = "--trace tells the format by the suffix: .itf.json to replay, .svg for a chart, "
                                   ".mmd or .md for Mermaid, .log for ShiViz; for a page, use --report"});
    }
    inputs.push_back(path);
  }
  check_markup_output(report_, inputs);
  if (writer_for(report_) != nullptr)
    throw InputError({.file = report_, .message = "--report writes a page of HTML; for this format, use --trace"});
}

ExitCode Answer::give(const reports::CheckReport& report) const {
  return give(report, json_ ? reports::to_json(report) : "");
}

ExitCode Answer::give(const reports::CheckReport& report, const std::string& json) const {
  if (!is_first_rank()) return ExitCode::Success;
  const bool written = write_files(report);
  print(stderr, reports::model_output(report.trace()));
  if (!json_) std::ranges::for_each(report.warnings, print_warning);
  print(stdout, json_ ? json : text_of(report));
  return written ? exit_code_of(report.verdict.outcome) : ExitCode::InternalError;
}

std::string Answer::text_of(const reports::CheckReport& report) const {
  const reports::TraceView view = trace_views().at(view_);
  return style_ == "murphi" ? reports::in_murphi_style(report, view)
                            : reports::to_text(report, terminal_of(stdout), view);
}

bool Answer::write_files(const reports::CheckReport& report) const {
  bool written = report_.empty() || try_write_output(report_, reports::check_page(report));
  for (const std::string& path : traces_) {
    if (report.trace().empty()) {
      print_warning({.file = path, .message = "not written, since there is no trace"});
    } else {
      written = try_write_output(path, writer_for(path)(report)) && written;
    }
  }
  return written;
}

}  // namespace weft::cli
