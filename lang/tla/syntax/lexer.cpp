#include "lang/tla/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "lang/text/lexer.h"
#include "lang/tla/syntax/operators.h"

namespace weft::tla::syntax {
namespace {

constexpr auto reserved_words = std::to_array<std::string_view>(
    {"ACTION",    "ASSUME",    "ASSUMPTION", "AXIOM",   "BY",       "CASE",      "CHOOSE",  "CONSTANT", "CONSTANTS",
     "COROLLARY", "DEF",       "DEFINE",     "DEFS",    "DOMAIN",   "ELSE",      "ENABLED", "EXCEPT",   "EXTENDS",
     "HAVE",      "HIDE",      "IF",         "IN",      "INSTANCE", "LAMBDA",    "LEMMA",   "LET",      "LOCAL",
     "MODULE",    "NEW",       "OBVIOUS",    "OMITTED", "ONLY",     "OTHER",     "PICK",    "PROOF",    "PROPOSITION",
     "PROVE",     "QED",       "RECURSIVE",  "STATE",   "SUBSET",   "SUFFICES",  "TAKE",    "TEMPORAL", "THEN",
     "THEOREM",   "UNCHANGED", "UNION",      "USE",     "VARIABLE", "VARIABLES", "WITH",    "WITNESS"});

/// Returns the base that the letter after a backslash stands for, or 0.
int base_of(char letter) {
  switch (letter) {
    case 'b':
    case 'B': return 2;
    case 'o':
    case 'O': return 8;
    case 'h':
    case 'H': return 16;
    default: return 0;
  }
}

/// Returns the UTF-16 code units that a byte adds. `pending` is the number of bytes that its character still needs;
/// one that no character needs, as in Latin-1, is a unit of its own.
std::uint32_t utf16_units(char byte, int& pending) {
  const int ones = std::countl_one(static_cast<unsigned char>(byte));
  if (ones == 1 && pending > 0) return pending-- == 3 ? 1 : 0;
  pending = ones >= 2 && ones <= 4 ? ones - 1 : 0;
  return 1;
}

class TlaLexer final : public text::Lexer {
 public:
  enum class Input : std::uint8_t { Module, Configuration, Loose };

  TlaLexer(const Source& source, Input input, std::uint32_t begin = 0, std::uint32_t end = Source::max_bytes)
      : Lexer(source), input_(input), end_(end) {
    seek(begin);
  }

 private:
  bool take_comment() override {
    if (!at_end() && (offset() >= end_ || (input_ == Input::Loose && at("*)")))) {
      skip(rest().size());
      return true;
    }
    if (take_line("\\*")) return true;
    if (!at("(*")) return false;
    const Span opening = skip(2);
    for (std::size_t depth = 1; depth > 0;) {
      skip_until("(*");
      if (at_end()) throw InputError(opening, "this comment has no end; each '(*' in it needs a '*)' of its own");
      if (take("(*"))
        ++depth;
      else if (take("*)"))
        --depth;
      else
        skip(1);
    }
    return true;
  }

  Token take_token() override {
    if (in_word(peek())) return take_word();
    if (at("\"")) return take_string();
    if (at("----") || at("====")) return take_rule();
    if (take_number_in_base()) return token(Token::Kind::Number, span().text());
    if (const std::string_view level = take_step(); !level.empty()) return token(Token::Kind::Punctuation, level);
    constexpr std::size_t longest = std::string_view("\\sqsubseteq").size();
    for (std::size_t size = at("\\") || !is_ascii(peek()) ? longest : 4; size > 0; --size) {
      const std::string_view name = name_of_symbol(rest().substr(0, size));
      if (name.empty()) continue;
      skip(size);
      return token(is_letter(name.front()) ? Token::Kind::Identifier : Token::Kind::Punctuation, name);
    }
    if (input_ != Input::Loose) refuse_character();
    return token(Token::Kind::Punctuation, skip(1).text());
  }

  Token token(Token::Kind kind, std::string_view text) const { return {kind, std::string(text), span()}; }

  Token take_word() {
    if (input_ != Input::Configuration && (take("WF_") || take("SF_")))
      return token(Token::Kind::Punctuation, span().text());
    const std::string_view text = skip_while(in_word).text();
    if (text == "_") return token(Token::Kind::Punctuation, text);
    if (std::ranges::all_of(text, is_digit)) {
      if (at_fraction() && take(".")) skip_while(is_digit);
      return token(Token::Kind::Number, span().text());
    }
    if (input_ == Input::Configuration) return token(Token::Kind::Identifier, text);
    if (text == "MODULE" && follows_symbol("----")) ++open_modules_;
    return word(std::string(text), reserved_words);
  }

  Token take_string() {
    constexpr std::string_view escapes = "\"\\tnfr";
    constexpr std::string_view escaped = "\"\\\t\n\f\r";
    std::string text;
    for (skip(1);; skip(2)) {
      text += skip_until("\"\\\n\r").text();
      if (take("\"")) return token(Token::Kind::String, text);
      if (!at("\\")) throw InputError(span(), "this string has no end on its line");
      const std::size_t escape = escapes.find(peek(1));
      if (escape == std::string_view::npos)
        throw InputError(ahead(1), R"(a string has no such escape, only \", \\, \t, \n, \f and \r)");
      text += escaped[escape];
    }
  }

  Token take_rule() {
    const char mark = peek();
    skip(rest().find_first_not_of(mark));
    if (input_ == Input::Module && mark == '=' && --open_modules_ <= 0) end_ = offset();
    return token(Token::Kind::Punctuation, std::string(4, mark));
  }

  bool take_number_in_base() {
    const int base = at("\\") ? base_of(peek(1)) : 0;
    if (base == 0) return false;
    const std::string_view digits = std::string_view("0123456789abcdefABCDEF").substr(0, base == 16 ? 22 : base);
    if (digits.find(peek(2)) == std::string_view::npos) return false;
    skip(rest().find_first_not_of(digits, 2));
    return true;
  }

  std::string_view take_step() {
    if (!at("<")) return {};
    const std::size_t size = peek(1) == '*' || peek(1) == '+' ? 1 : leading(rest().substr(1), is_digit).size();
    if (size == 0 || peek(size + 1) != '>' || peek(size + 2) == '>') return {};
    const std::string_view level = skip(size + 2).text();
    if (skip_while(in_word).text().empty()) skip_while([](char c) { return c == '*' || c == '-'; });
    skip_while([](char c) { return c == '.'; });
    return level;
  }

  Input input_;
  std::uint32_t end_;
  int open_modules_ = 0;
};

}  // namespace

std::optional<ModuleHeader> find_header(const Source& source, std::size_t from) {
  CharCursor cursor(source);
  cursor.skip(from);
  while (cursor.take_through("----")) {
    const std::uint32_t offset = cursor.offset() - 4;
    cursor.skip_while([](char c) { return c == '-'; });
    cursor.skip_while([](char c) { return c == ' ' || c == '\t'; });
    if (cursor.skip_while(in_word).text() != "MODULE") continue;
    cursor.skip_while(is_blank);
    return ModuleHeader{offset, cursor.skip_while(in_word).text()};
  }
  return std::nullopt;
}

std::vector<Token> module_tokens(const Source& source, std::uint32_t offset) {
  return TlaLexer(source, TlaLexer::Input::Module, offset).tokens();
}

std::vector<Token> configuration_tokens(const Source& source) {
  return TlaLexer(source, TlaLexer::Input::Configuration).tokens();
}

std::vector<Token> loose_tokens(const Source& source, std::uint32_t begin, std::uint32_t end) {
  return TlaLexer(source, TlaLexer::Input::Loose, begin, end).tokens();
}

std::vector<std::uint32_t> columns_of(const std::vector<Token>& tokens) {
  constexpr std::uint32_t tab_stop = 8;
  const std::string_view text = tokens.front().span.source->text();
  std::vector<std::uint32_t> columns;
  std::uint32_t offset = 0;
  std::uint32_t column = 0;
  int pending = 0;
  for (const Token& token : tokens) {
    for (; offset < token.span.begin; ++offset) {
      const char c = text[offset];
      if (c == '\n' || c == '\r')
        column = 0;
      else if (c == '\t')
        column += tab_stop - (column % tab_stop);
      else
        column += utf16_units(c, pending);
    }
    columns.push_back(column + 1);
  }
  return columns;
}

bool is_step(const Token& token) {
  const std::string& text = token.text;
  return token.kind == Token::Kind::Punctuation && text.size() > 2 && text[0] == '<' && text.back() == '>';
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  const int base = text.starts_with('\\') ? base_of(text[1]) : 10;
  if (base != 10) text.remove_prefix(2);
  return parse_integer<std::int64_t>(text, base);
}

}  // namespace weft::tla::syntax
