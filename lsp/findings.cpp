#include "lsp/findings.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "lang/text/lexer.h"

namespace weft::lsp {
namespace {

/// How far two texts agree, without a word that goes on in either.
template <class Iterator>
std::size_t common_run(const Iterator& a, const Iterator& a_end, const Iterator& b, const Iterator& b_end) {
  using text::in_word;
  auto [left, right] = std::mismatch(a, a_end, b, b_end);
  const bool goes_on = (left != a_end && in_word(*left)) || (right != b_end && in_word(*right));
  while (goes_on && left != a && in_word(*std::prev(left))) --left;
  return left - a;
}

}  // namespace

std::optional<Mention> mention_at(const std::vector<Meaning>& meanings, Position position) {
  for (const Meaning& meaning : meanings) {
    for (const Range use : meaning.uses) {
      if (use.start <= position && position <= use.end) return Mention{&meaning, use};
    }
  }
  return std::nullopt;
}

void follow_edit(std::vector<Meaning>& meanings, const std::string& uri, const Source& before, const Source& after) {
  const std::string_view was = before.text();
  const std::string_view is = after.text();
  if (was == is) return;
  const std::size_t head = common_run(was.begin(), was.end(), is.begin(), is.end());
  const std::size_t most = std::min(was.size(), is.size()) - head;
  const std::size_t tail = std::min(most, common_run(was.rbegin(), was.rend(), is.rbegin(), is.rend()));
  const Range replaced{position_of(before, head), position_of(before, was.size() - tail)};
  const Position new_end = position_of(after, is.size() - tail);
  const auto is_touched = [&](Range range) { return range.start < replaced.end && replaced.start < range.end; };
  const auto shift = [&](Range& range) {
    if (range.start < replaced.start) return;
    for (Position* const each : {&range.start, &range.end}) {
      if (each->line == replaced.end.line) each->character += new_end.character - replaced.end.character;
      each->line += new_end.line - replaced.end.line;
    }
  };
  std::erase_if(meanings,
                [&](const Meaning& each) { return each.declaration.uri == uri && is_touched(each.declaration.range); });
  for (Meaning& meaning : meanings) {
    if (meaning.declaration.uri == uri) shift(meaning.declaration.range);
    std::erase_if(meaning.uses, is_touched);
    std::ranges::for_each(meaning.uses, shift);
  }
}

void Findings::add(Findings more) {
  std::ranges::move(more.outline, std::back_inserter(outline));
  std::ranges::move(more.meanings, std::back_inserter(meanings));
  std::ranges::move(more.problems, std::back_inserter(problems));
  std::ranges::move(more.files, std::back_inserter(files));
}

bool Findings::has_errors() const {
  return std::ranges::count(problems, Problem::Severity::Error, &Problem::severity) > 0;
}

}  // namespace weft::lsp
