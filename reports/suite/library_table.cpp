#include "reports/suite/library_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

namespace weft::reports {
namespace {

/// Code in backticks stays code.
std::string prose(std::string_view text) {
  std::string safe;
  bool in_code = false;
  for (const char c : text) {
    in_code = in_code != (c == '`');
    if (c == '|' || (!in_code && std::string_view("<[*").find(c) != std::string_view::npos)) safe += '\\';
    safe += c;
  }
  return safe;
}

std::string names(const std::vector<std::string>& list) { return fmt::format("`{}`", fmt::join(list, "`, `")); }

std::string outcome(const LibraryEntry::Variant& variant) {
  std::vector<std::string> parts;
  if (!variant.violated.empty()) parts.push_back("breaks " + names(variant.violated));
  if (!variant.holds.empty()) parts.push_back("keeps " + names(variant.holds));
  return parts.empty() ? "verified" : fmt::format("{}", fmt::join(parts, "; "));
}

std::string section(const LibraryEntry& model) {
  std::string text =
      fmt::format("\n### [{0}](../models/{1}/{0}.weft)\n\n{2}\n", model.name, model.subject, prose(model.summary));
  if (!model.properties.empty()) text += fmt::format("Properties: {}.\n", names(model.properties));
  text += "\n| variant | outcome | |\n|---|---|---|\n";
  for (const LibraryEntry::Variant& variant : model.variants)
    text += fmt::format("| {} | {} | {} |\n", variant.name, outcome(variant), prose(variant.summary));
  return text;
}

std::string title(std::string subject) {
  std::ranges::replace(subject, '_', ' ');
  return subject;
}

}  // namespace

std::string library_markdown(std::span<const LibraryEntry> library) {
  std::string contents;
  std::string sections;
  const std::string* subject = nullptr;
  for (const LibraryEntry& model : library) {
    const bool is_first = subject == nullptr || *subject != model.subject;
    subject = &model.subject;
    if (is_first) sections += fmt::format("\n## {}\n", title(*subject));
    if (is_first) contents += fmt::format("{}| {} | ", contents.empty() ? "" : " |\n", title(*subject));
    contents += fmt::format("{0}[{1}](#{1})", is_first ? "" : ", ", model.name);
    sections += section(model);
  }
  return fmt::format(
      "# The library\n\n"
      "`weft check NAME --variant VARIANT` shows how a variant fails, and `weft test models` checks every outcome "
      "below.\n"
      "This page is the output of `weft list --markdown`.\n\n"
      "| subject | models |\n|---|---|\n{} |\n{}",
      contents, sections);
}

}  // namespace weft::reports
