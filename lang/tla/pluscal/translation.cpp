#include "lang/tla/pluscal/translation.h"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "base/char_cursor.h"
#include "base/numbers.h"
#include "lang/text/outline.h"
#include "lang/tla/pluscal/algorithm.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::syntax {
namespace {

constexpr std::string_view pluscal_words =
    "algorithm assert await begin call define do either else elsif end fair goto if macro or print procedure process "
    "return self skip then variable variables when while with Done TRUE";
constexpr std::string_view translator_advice = "run the translator, as in 'java -cp tla2tools.jar pcal.trans FILE'";

/// Returns the place of `--algorithm` or `--fair algorithm`, unless it is only mentioned in a sentence.
std::optional<Span> find_algorithm(const Source& source) {
  CharCursor cursor(source);
  const auto next_word = [&] {
    cursor.skip_while(is_blank);
    return cursor.skip_while(in_word).text();
  };
  while (cursor.take_through("--")) {
    cursor.skip_while([](char c) { return c == '-'; });
    const std::uint32_t begin = cursor.offset() - 2;
    if (!cursor.at("algorithm") && !cursor.take("fair")) continue;
    if (next_word() != "algorithm") continue;
    const Span marker = cursor.since(begin);
    if (next_word().empty() || trimmed(source.line(marker.line())).starts_with("\\*")) continue;
    const std::string_view word = next_word();
    if (word.empty() ? cursor.at("{") || cursor.at("\\*") || cursor.at("(*") : among(word, pluscal_words))
      return marker;
  }
  return std::nullopt;
}

struct Translation {
  Span first_line;
  Span body;
};

std::optional<Translation> find_translation(const Source& source) {
  const std::string_view text = source.text();
  const std::size_t first = text.find("BEGIN TRANSLATION");
  const std::size_t begin = text.find('\n', first);
  const std::size_t last = text.find("END TRANSLATION", begin);
  if (last == std::string_view::npos) return std::nullopt;
  return Translation{text::line_span(source, source.line_of(first)),
                     {&source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(text.rfind('\n', last))}};
}

bool is_edited(const Translation& translation) {
  constexpr std::string_view opening = "(tla) = \"";
  const std::string_view line = translation.first_line.text();
  const std::size_t found = line.find(opening);
  if (found == std::string_view::npos) return false;
  const auto recorded = parse_integer<std::uint32_t>(leading(line.substr(found + opening.size()), in_word), 16);
  boost::crc_32_type checksum;
  for (const char c : translation.body.text())
    if (c != '\n' && c != '\r') checksum.process_byte(static_cast<unsigned char>(c));
  return recorded && *recorded != checksum.checksum();
}

/// The options of the translator can ask for fairness that the algorithm does not spell out.
bool has_fairness_option(std::string_view text) {
  const std::size_t found = text.find("PlusCal options");
  if (found == std::string_view::npos) return false;
  const std::string_view options = text.substr(found, text.find(')', found) - found);
  return std::ranges::any_of(split("wf sf nof termination"),
                             [&](std::string_view option) { return options.find(option) != std::string_view::npos; });
}

std::optional<Diagnostic> compare_with_algorithm(Span marker, Span body) {
  const Source& source = *marker.source;
  try {
    const pluscal::Algorithm algorithm = pluscal::parse_algorithm(loose_tokens(source, marker.end, Source::max_bytes),
                                                                  marker.text().starts_with("--fair"));
    const std::optional<pluscal::Difference> found =
        pluscal::find_difference(algorithm, body, !has_fairness_option(source.text()));
    if (!found) return std::nullopt;
    return Diagnostic::at(found->span,
                          fmt::format("the translation seems stale, since {}; it is the translation that is checked, "
                                      "so {}",
                                      found->reason, translator_advice));
  } catch (const InputError& error) {
    Diagnostic warning = error.errors().front();
    warning.message =
        "the PlusCal algorithm could not be read, so it is not known whether its translation is up to "
        "date: " +
        warning.message;
    return warning;
  }
}

}  // namespace

std::optional<Diagnostic> check_translation(const Module& module, bool is_root) {
  const Source& source = *module.whole.source;
  const std::optional<Span> marker = find_algorithm(source);
  if (!marker) return std::nullopt;
  const std::optional<Translation> translation = find_translation(source);
  if (!translation || trimmed(translation->body.text()).empty()) {
    // An algorithm may be a mere note in a module that has something else to check.
    const bool is_all = std::ranges::none_of(module.units, [](const Declaration* unit) {
      return unit->kind == Declaration::Kind::Variable || unit->kind == Declaration::Kind::Assumption;
    });
    if (is_root && is_all && marker->begin < module.whole.end)
      throw InputError(*marker, fmt::format("this PlusCal algorithm has not been translated; {}", translator_advice));
    return Diagnostic::at(*marker,
                          "this PlusCal algorithm has no translation that is marked as such, so only the TLA+ "
                          "outside comments is checked");
  }
  if (is_edited(*translation))
    return Diagnostic::at(translation->first_line,
                          "this translation has been edited since the translator wrote it; it is "
                          "the translation that is checked, not the PlusCal algorithm");
  return compare_with_algorithm(*marker, translation->body);
}

}  // namespace weft::tla::syntax
