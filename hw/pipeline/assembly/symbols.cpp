#include "hw/pipeline/assembly/symbols.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/spelling.h"

namespace weft::hw::pipeline {
namespace {

bool is_local(std::string_view name) { return !name.empty() && std::ranges::all_of(name, is_digit); }

/// Cuts `text` into names and the single characters between them.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::size_t name = leading(text, is_name_character).size();
    const bool character = text.size() >= 3 && text[0] == '\'' && text[2] == '\'';
    tokens.push_back(text.substr(0, character ? 3 : std::max<std::size_t>(name, 1)));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

}  // namespace

Symbols::Symbols(std::span<const Statement> statements) {
  for (std::size_t index = 0; index < statements.size(); ++index) {
    if (statements[index].kind != Statement::Kind::Label) continue;
    const Span name = statements[index].word;
    std::vector<std::size_t>& places = definitions_[std::string(name.text())];
    if (!places.empty() && !is_local(name.text())) {
      throw InputError(name, fmt::format("the label '{}' is already defined, on line {}", name.quote(),
                                         statements[places.front()].word.line()));
    }
    places.push_back(index);
    if (!is_local(name.text())) in_lower_case_.emplace(lower_case(name.text()), index);
    labels_[index].mentions = name.text() == "main" || name.text().ends_with("_start") ? 1 : 0;
  }
  bool debugging = false;  // nothing jumps to what only a debugger knows of
  for (std::size_t index = 0; index < statements.size(); ++index) {
    const Statement& statement = statements[index];
    if (statement.kind == Statement::Kind::Directive &&
        among(statement.word.text(), ".section .pushsection .popsection .previous .text .data .rdata .sdata"))
      debugging = statement.rest.text().starts_with(".debug");
    if (!debugging) count_mentions(statement, index);
  }
}

void Symbols::count_mentions(const Statement& statement, std::size_t index) {
  if (statement.rest.source == nullptr || statement.rest.text().starts_with('"')) return;
  const std::vector<std::string_view> tokens = tokens_of(statement.rest.text());
  const bool relocation = statement.word.text() == ".reloc" || std::ranges::count(tokens, "pcrel_lo") > 0;
  for (const std::string_view token : tokens) {
    if (token == "," && statement.word.text() == ".reloc") return;
    const std::optional<std::size_t> found = find(token, index);
    if (found && relocation) labels_[*found].anchored = true;
    if (found && !relocation) ++labels_[*found].mentions;
  }
  // A list of data may go on in the next line, where its first item looks like a mnemonic.
  if (const auto found = find(statement.word.text(), index); found && statement.kind == Statement::Kind::Instruction)
    ++labels_[*found].mentions;
}

std::optional<std::size_t> Symbols::find(std::string_view name, std::size_t from) const {
  if (name.empty() || is_local(name)) return std::nullopt;
  if (const auto exact = definitions_.find(name); exact != definitions_.end()) return exact->second.front();
  const std::string_view number = name.substr(0, name.size() - 1);
  if (const auto local = definitions_.find(number); is_local(number) && local != definitions_.end()) {
    const auto next = std::ranges::upper_bound(local->second, from);
    if (name.back() == 'f' && next != local->second.end()) return *next;
    if (name.back() == 'b' && next != local->second.begin()) return *(next - 1);
  }
  const auto similar = in_lower_case_.find(lower_case(name));
  return similar == in_lower_case_.end() ? std::nullopt : std::optional(similar->second);
}

Symbols::Label Symbols::label(std::size_t statement) const { return labels_.at(statement); }

std::vector<std::string> Symbols::names() const {
  std::vector<std::string> list;
  list.reserve(definitions_.size());
  for (const auto& [name, places] : definitions_) list.push_back(name);
  return list;
}

void Symbols::define(std::string_view name, std::string_view value) {
  constexpr std::size_t longest = 200;
  const std::string text = expand(trimmed(value));
  const bool single = tokens_of(trimmed(text, "-")).size() == 1 || text.find("($") != std::string::npos;
  // Brackets keep a sum together, and make it a value that is not worked out.
  const std::string kept = single ? text : "(" + text + ")";
  constants_[std::string(name)] = kept.size() > longest ? "(0)" : kept;
}

std::string Symbols::expand(std::string_view text) const {
  std::string result;
  for (const std::string_view token : tokens_of(text)) {
    const auto constant = constants_.find(token);
    result += constant == constants_.end() ? token : constant->second;
  }
  return result;
}

std::optional<std::int64_t> parse_number(std::string_view text) {
  if (text.size() == 3 && text.front() == '\'' && text.back() == '\'') return text[1];
  const std::string prefix = lower_case(text.substr(0, 2));
  int base = 10;
  if (prefix == "0x" || prefix == "0b") {
    base = prefix == "0x" ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto number = parse_integer<std::uint32_t>(text, base);
  if (base == 10 && text.starts_with('0') && number > 7U) return std::nullopt;
  return number;
}

}  // namespace weft::hw::pipeline
