// The translator's checksum of an algorithm is over its own syntax tree after translation, so only the translator can
// compute it. What is compared here is the words, since the translator copies expressions nearly as they are.

#include "lang/tla/syntax/pluscal.h"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/char_cursor.h"
#include "base/numbers.h"
#include "lang/text/outline.h"
#include "lang/tla/syntax/lexer.h"
#include "lang/tla/syntax/operators.h"

namespace weft::tla::syntax {
namespace {

using Tokens = std::span<const Token>;

constexpr std::string_view pluscal_words =
    "algorithm assert await begin call define do either else elsif end fair goto if macro or print procedure process "
    "return self skip then variable variables when while with Done TRUE";
constexpr std::string_view translator_words =
    "pc stack self vars ProcSet Init Next Spec Terminating Termination Done Error Lbl defaultInitValue procedure Head "
    "Tail "
    "Assert PrintT TRUE FALSE";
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

bool is_token(Tokens tokens, std::size_t i, std::string_view text) {
  return i < tokens.size() && tokens[i].kind != Token::Kind::String && tokens[i].text == text;
}

/// Returns the position after the bracket that closes the one at `i`.
std::size_t after_brackets(Tokens tokens, std::size_t i, std::string_view opening, std::string_view closing) {
  for (int depth = 0; i < tokens.size();) {
    if (is_token(tokens, i, opening)) ++depth;
    if (is_token(tokens, i++, closing) && --depth <= 0) break;
  }
  return i;
}

/// Returns the position after the body at `i`, which is in braces or ends with `end` and the keyword.
std::size_t after_body(Tokens tokens, std::size_t i, std::string_view keyword) {
  if (is_token(tokens, i, "{")) return after_brackets(tokens, i, "{", "}");
  while (i < tokens.size() && (!is_token(tokens, i, "end") || !is_token(tokens, i + 1, keyword))) ++i;
  return std::min(i + 2, tokens.size());
}

bool is_word(const Token& token) {
  return token.kind == Token::Kind::Identifier || token.kind == Token::Kind::Number ||
         token.kind == Token::Kind::String;
}

/// Does the translator leave this operator next to its right operand? It takes `=` and `\in` of declarations apart.
bool stays_with_operand(const Token& token) {
  return token.kind == Token::Kind::Punctuation && find_operator(token.text) != nullptr &&
         !among(token.text, "= := \\in || '");
}

/// Returns the word, and the names that it may be a renaming of: the translator makes `i_` or `i_P` of a second `i`.
std::vector<std::string> stems_of(const std::string& word) {
  constexpr std::size_t longest_name = 200;
  std::vector<std::string> stems{word};
  for (std::size_t end = word.find('_', 1); end < longest_name; end = word.find('_', end + 1))
    stems.push_back(word.substr(0, end));
  return stems;
}

class Comparison {
 public:
  Comparison(Tokens algorithm, Tokens translation) : algorithm_(algorithm), translation_(translation) {
    for (std::size_t i = 0; i < translation.size(); ++i) {
      for (const std::string& stem : stems_of(translation[i].text)) {
        translated_.insert(stem);
        if (i > 0 && stays_with_operand(translation[i - 1])) translated_.insert(translation[i - 1].text + ' ' + stem);
      }
    }
  }

  /// Returns a word of the algorithm, or an operator with the word after it, that the translation lacks.
  std::optional<Span> untranslated() {
    pending_.push_back({algorithm_, {}});
    while (!pending_.empty()) {
      const Code code = std::move(pending_.back());
      pending_.pop_back();
      if (const std::optional<Span> found = untranslated_in(code)) return found;
    }
    return std::nullopt;
  }

  /// Returns an identifier of the translation that neither the algorithm nor the translator can have put there.
  std::optional<Span> left_over() const {
    std::set<std::string> written;
    for (const Token& token : algorithm_) written.insert(token.text);
    const auto is_known = [&](const std::string& stem) {
      return written.contains(stem) || among(stem, translator_words);
    };
    for (const Token& token : translation_)
      if (token.kind == Token::Kind::Identifier && std::ranges::none_of(stems_of(token.text), is_known))
        return token.span;
    return std::nullopt;
  }

 private:
  /// The algorithm, or a macro, which counts only once it is called.
  struct Code {
    Tokens tokens;
    std::set<std::string> parameters;
  };

  std::optional<Span> untranslated_in(const Code& code) {
    const Tokens tokens = code.tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (is_token(tokens, i, "macro") && is_token(tokens, i + 2, "(")) {
        i = keep_macro(tokens, i) - 1;
      } else if (const auto macro = macros_.find(token.text); macro != macros_.end() && is_token(tokens, i + 1, "(")) {
        pending_.push_back(std::exchange(macro->second, {}));
        i = after_brackets(tokens, i + 1, "(", ")") - 1;
      } else if (is_word(token) && !among(token.text, pluscal_words) && !code.parameters.contains(token.text)) {
        if (const std::optional<Span> found = untranslated_at(tokens, i)) return found;
      }
    }
    return std::nullopt;
  }

  std::optional<Span> untranslated_at(Tokens tokens, std::size_t i) const {
    const Token& word = tokens[i];
    // A translation that needs no `pc` has no labels.
    if (is_token(tokens, i + 1, ":") && !translated_.contains("pc")) return std::nullopt;
    if (!translated_.contains(word.text)) return word.span;
    // The `+` or `-` after a label is about fairness.
    if (i < 2 || !stays_with_operand(tokens[i - 1]) || is_token(tokens, i - 2, ":")) return std::nullopt;
    if (translated_.contains(tokens[i - 1].text + ' ' + word.text)) return std::nullopt;
    return tokens[i - 1].span.through(word.span);
  }

  /// Returns the position after the macro at `i`.
  std::size_t keep_macro(Tokens tokens, std::size_t i) {
    const std::size_t body = after_brackets(tokens, i + 2, "(", ")");
    const std::size_t end = after_body(tokens, body, "macro");
    Code& macro = macros_[tokens[i + 1].text];
    macro.tokens = tokens.subspan(body, end - body);
    for (const Token& parameter : tokens.subspan(i + 2, body - i - 2)) macro.parameters.insert(parameter.text);
    return end;
  }

  Tokens algorithm_;
  Tokens translation_;
  std::set<std::string> translated_;
  std::map<std::string, Code> macros_;
  std::vector<Code> pending_;
};

std::optional<Diagnostic> compare_words(Span marker, Span body) {
  std::vector<Token> algorithm;
  std::vector<Token> translation;
  try {
    algorithm = loose_tokens(*marker.source, marker.end, Source::max_bytes);
    translation = loose_tokens(*body.source, body.begin, body.end);
  } catch (const InputError&) {
    return Diagnostic::at(
        marker, "this PlusCal algorithm could not be read, so it is not known whether its translation is up to date");
  }
  const Tokens unnamed = Tokens(algorithm).subspan(1);
  Comparison comparison(unnamed.first(after_body(unnamed, 0, "algorithm")), translation);
  const auto stale = [](Span span, std::string_view has, std::string_view lacks) {
    return Diagnostic::at(
        span, fmt::format("the translation seems stale, since '{}' is in the {} but not in the {}; it is the "
                          "translation that is checked, so {}",
                          span.quote(), has, lacks, translator_advice));
  };
  if (const std::optional<Span> word = comparison.untranslated())
    return stale(*word, "PlusCal algorithm", "translation");
  if (const std::optional<Span> word = comparison.left_over()) return stale(*word, "translation", "PlusCal algorithm");
  return std::nullopt;
}

}  // namespace

std::optional<Diagnostic> check_translation(const Module& module) {
  const Source& source = *module.whole.source;
  const std::optional<Span> marker = find_algorithm(source);
  if (!marker) return std::nullopt;
  const std::optional<Translation> translation = find_translation(source);
  if (!translation || trimmed(translation->body.text()).empty()) {
    if (std::ranges::count(module.units, Declaration::Kind::Variable, &Declaration::kind) == 0)
      throw InputError(*marker, fmt::format("this PlusCal algorithm has not been translated; {}", translator_advice));
    return Diagnostic::at(*marker,
                          "this PlusCal algorithm has no translation that is marked as such, so only the TLA+ "
                          "outside comments is checked");
  }
  if (is_edited(*translation))
    return Diagnostic::at(translation->first_line,
                          "this translation has been edited since the translator wrote it; it is "
                          "the translation that is checked, not the PlusCal algorithm");
  return compare_words(*marker, translation->body);
}

}  // namespace weft::tla::syntax
