#include "reports/suite/junit.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "reports/check/text.h"
#include "reports/format/diagnostic_text.h"
#include "reports/format/xml.h"

namespace weft::reports {
namespace {

/// It was never decided whether the expectation is met.
bool is_error(const TestResult& result) {
  return !result.ok() && (!result.check || result.check->verdict.was_stopped());
}

std::string seconds(std::span<const TestResult> results) {
  double total = 0;
  for (const TestResult& each : results) total += each.time.count();
  return fmt::format("{:.3f}", total);
}

pugi::xml_node add_group(pugi::xml_node parent, const char* tag, const std::string& name,
                         std::span<const TestResult> results) {
  const auto errors = std::ranges::count_if(results, is_error);
  const auto failures = std::ranges::count(results, false, &TestResult::ok) - errors;
  return add(parent, tag,
             {{"name", name},
              {"tests", results.size()},
              {"failures", failures},
              {"errors", errors},
              {"time", seconds(results)}});
}

void add_case(pugi::xml_node suite, const TestResult& result) {
  const pugi::xml_node element = add(
      suite, "testcase",
      {{"classname", result.model}, {"name", result.variant}, {"file", result.file}, {"time", seconds({&result, 1})}});
  if (result.ok()) return;
  std::string details;
  if (result.check) {
    const explorer::Limit limit = explorer::until_limit([&] { details = to_text(*result.check, {}); });
    if (limit != explorer::Limit::None) details = to_text(result.check->without_traces(limit), {});
  }
  for (const Diagnostic& error : result.errors) details += to_text(error, Severity::Error, {});
  add(element, is_error(result) ? "error" : "failure",
      {{"message", fmt::join(result.mismatches, "; ")}, {"type", result.verdict}}, details);
}

}  // namespace

std::string to_junit(std::span<const TestResult> results) {
  pugi::xml_document document;
  const pugi::xml_node all = add_group(document, "testsuites", "weft", results);
  for (auto first = results.begin(); first != results.end();) {
    const auto end =
        std::find_if(first, results.end(), [&](const TestResult& each) { return each.file != first->file; });
    const pugi::xml_node suite = add_group(all, "testsuite", first->file, {first, end});
    for (; first != end; ++first) add_case(suite, *first);
  }
  return to_xml(document);
}

}  // namespace weft::reports
