#include "lang/murphi/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>

#include "base/diagnostic.h"

namespace weft::murphi {
namespace {

// clang-format off
constexpr auto reserved = std::to_array<std::string_view>({
    "alias", "array", "assert", "begin", "boolean", "by", "case", "clear", "const", "do", "else", "elsif", "end",
    "endalias", "endexists", "endfor", "endforall", "endfunction", "endif", "endprocedure", "endrecord", "endrule",
    "endruleset", "endstartstate", "endswitch", "endwhile", "enum", "error", "exists", "false", "for", "forall",
    "function", "if", "invariant", "isundefined", "of", "procedure", "put", "record", "return", "rule", "ruleset",
    "scalarset", "startstate", "switch", "then", "to", "true", "type", "undefine", "var", "while"});

/// The longer ones first.
constexpr auto symbols = std::to_array<std::string_view>({
    "==>", ":=", "..", "->", "<=", ">=", "!=", "==", "&&", "||", "<<", ">>",
    "(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "?", "!", "&", "|", "^", "~", "<", ">", "=", "+", "-", "*", "/", "%"});

constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"≔", ":="}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="}, {"¬", "!"}, {"∧", "&&"}, {"∨", "||"}, {"→", "->"}, {"⇒", "==>"},
    {"∀", "forall"}, {"∃", "exists"}, {"×", "*"}, {"÷", "/"}, {"∕", "/"}, {"−", "-"}});

// clang-format on

Token::Kind kind_of_word(std::string_view word) {
  return std::ranges::binary_search(reserved, word) ? Token::Kind::Keyword : Token::Kind::Identifier;
}

class Lexer : private text::Scanner {
 public:
  using Scanner::Scanner;

  Token next() {
    mark();
    const Span after_last = span();
    skip_blanks();
    if (rest().empty()) return {Token::Kind::End, "", after_last};
    if (in_word(rest().front())) return word();
    if (take("\"") || take("“")) return string();
    if (take("=>")) throw InputError(span(), "Murphi has no '=>'; did you mean '==>'?");
    if (take("<>")) throw InputError(span(), "Murphi has no '<>'; did you mean '!='?");
    for (const std::string_view symbol : symbols) {
      if (take(symbol)) return {Token::Kind::Punctuation, std::string(symbol), span()};
    }
    for (const auto& [synonym, meaning] : synonyms) {
      if (!take(synonym)) continue;
      return {in_word(meaning.front()) ? Token::Kind::Keyword : Token::Kind::Punctuation, std::string(meaning), span()};
    }
    refuse_character();
  }

 private:
  void skip_blanks() {
    while (true) {
      mark();
      if (take("--")) {
        skip(rest().find('\n'));
      } else if (take("/*")) {
        const std::size_t end = rest().find("*/");
        if (end == std::string_view::npos) throw InputError(span(), "this comment has no closing '*/'");
        skip(end + 2);
      } else if (take("//")) {
        throw InputError(span(), "a comment starts with '--', not '//'");
      } else if (!take_blank()) {
        return;
      }
    }
  }

  Token word() {
    const bool number = is_digit(rest().front());
    const bool hexadecimal = take("0x") || take("0X");
    while (!rest().empty() && (number && !hexadecimal ? is_digit(rest().front()) : in_word(rest().front()))) skip(1);
    if (number && rest().size() > 1 && rest()[0] == '.' && is_digit(rest()[1]))
      throw InputError(span(), "real numbers are not supported");
    std::string text = lower_case(span().text());
    return {number ? Token::Kind::Number : kind_of_word(text), std::move(text), span()};
  }

  Token string() {
    const Span opening = span();
    std::string text;
    while (!take("\"") && !take("”")) {
      if (rest().empty()) throw InputError(opening, "this string has no closing '\"'");
      if (take("\\n") || take("\r\n")) {
        text += '\n';
      } else if (take("\\t")) {
        text += '\t';
      } else {
        if (rest().starts_with("\\\"") || rest().starts_with("\\\\") || rest().starts_with("\\”")) skip(1);
        text += rest().front();
        skip(1);
      }
    }
    return {Token::Kind::String, std::move(text), span()};
  }
};

}  // namespace

std::vector<Token> tokenize(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

std::string hint(const Token& previous, const Token& found) {
  if (found.kind != Token::Kind::Identifier && found.kind != Token::Kind::Punctuation &&
      found.kind != Token::Kind::Number)
    return "";
  static const std::map<std::string, std::string> habits{{"and", "&"}, {"or", "|"}, {"mod", "%"}, {"div", "/"}};
  if (habits.contains(found.text)) return fmt::format("; did you mean '{}'?", habits.at(found.text));
  // A misspelt keyword passes for a name, so the parser stumbles on it or on the token after it.
  const std::vector<std::string> keywords(reserved.begin(), reserved.end());
  for (const Token* word : {&found, &previous}) {
    if (word->kind != Token::Kind::Identifier || word->text.size() < 3) continue;
    if (std::string guess = did_you_mean(word->text, keywords); !guess.empty()) return guess;
  }
  return "";
}

std::string lower_case(std::string_view word) {
  std::string text(word);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace weft::murphi
