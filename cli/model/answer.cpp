#include "cli/model/answer.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "base/spelling.h"
#include "cli/common/output.h"
#include "cli/common/ranks.h"
#include "reports/check/check_page.h"
#include "reports/check/json.h"
#include "reports/check/murphi_style.h"
#include "reports/check/text.h"
#include "reports/trace/chart.h"
#include "reports/trace/itf.h"
#include "reports/trace/trace_files.h"
#include "reports/words.h"

namespace weft::cli {
namespace {

using Writer = Answer::Writer;

std::string to_markdown(const reports::CheckReport& report) {
  return "```mermaid\n" + reports::to_mermaid(report) + "```\n";
}

/// Returns the writer for the path's suffix, or null if that is no suffix of a trace.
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

std::string with_traces_that_fit(const Writer& writer, const reports::CheckReport& report) {
  std::string text;
  const explorer::Limit limit = explorer::until_limit([&] { text = writer(report); });
  if (limit != explorer::Limit::None) text = writer(report.without_traces(limit));
  return text;
}

/// Returns false if writing fails, which must not cost the verdict. A limit is no failure.
bool try_write_report(const std::string& path, const Writer& writer, const reports::CheckReport& report) {
  try {
    std::string text;
    const explorer::Limit limit = explorer::until_limit([&] { text = writer(report); });
    if (limit == explorer::Limit::None) return try_write_output(path, text);
    print_warning({.file = path, .message = fmt::format("not written, since {}", reports::why_no_trace(limit))});
    return true;
  } catch (const std::exception& error) {
    print_error({.file = path, .message = fmt::format("not written, for an internal error: {}", error.what())});
    return false;
  }
}

ExitCode exit_code_of(properties::Outcome outcome) {
  if (outcome == properties::Outcome::Verified) return ExitCode::Success;
  return outcome == properties::Outcome::Violated ? ExitCode::Violated : ExitCode::Incomplete;
}

}  // namespace

Answer::Answer(CLI::App& command, const Session& session, const bool& json) : session_(session), json_(json) {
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

void Answer::prepare(std::vector<std::string> inputs, Request& request) const {
  if (json_ && (style_ != "weft" || view_ != "diff"))
    throw InputError({.message = "--style and --show-trace shape the text, and --json prints none; leave one out"});
  if (!report_.empty()) request.options.statistics = properties::Detail::Rules;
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
  return give(report, [](const reports::CheckReport& each) { return reports::to_json(each); });
}

ExitCode Answer::give(const reports::CheckReport& report, const Writer& json) const {
  if (!is_first_rank()) return ExitCode::Success;
  std::string answer;
  std::string output;
  bool written = true;
  session_.write_traces(report.verdict.limit, [&] {
    answer = with_traces_that_fit(json_ ? json : std::bind_front(&Answer::text_of, this), report);
    output = with_traces_that_fit([](const auto& each) { return reports::model_output(each.trace()); }, report);
    written = write_files(report);
  });
  print(stderr, output);
  if (!json_) std::ranges::for_each(report.warnings, print_warning);
  print(stdout, answer);
  return written ? exit_code_of(report.verdict.outcome) : ExitCode::InternalError;
}

std::string Answer::text_of(const reports::CheckReport& report) const {
  const reports::TraceView view = trace_views().at(view_);
  return style_ == "murphi" ? reports::in_murphi_style(report, view)
                            : reports::to_text(report, terminal_of(stdout), view);
}

bool Answer::write_files(const reports::CheckReport& report) const {
  bool written =
      report_.empty() || try_write_report(report_, std::bind_front(with_traces_that_fit, reports::check_page), report);
  for (const std::string& path : traces_) {
    if (report.trace().empty()) {
      print_warning({.file = path, .message = "not written, since there is no trace"});
    } else {
      written = try_write_report(path, writer_for(path), report) && written;
    }
  }
  return written;
}

}  // namespace weft::cli
