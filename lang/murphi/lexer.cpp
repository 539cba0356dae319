#include "lang/murphi/lexer.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "lang/text/lexer.h"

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

class Lexer final : public text::Lexer {
 public:
  using text::Lexer::Lexer;

 private:
  bool take_comment() override {
    if (take("//"))
      throw InputError(span(), "a comment starts with '--', not '//'; a file is Murphi unless its name ends in .weft");
    if (!take("/*")) return take_line("--");
    const Span opening = span();
    if (!take_through("*/")) throw InputError(opening, "this comment has no closing '*/'");
    return true;
  }

  Token take_token() override {
    if (is_digit(peek())) return number();
    if (in_word(peek())) {
      skip_while(in_word);
      return word(lower_case(span().text()), reserved);
    }
    if (take("\"") || take("“")) return string();
    if (take("=>")) throw InputError(span(), "Murphi has no '=>'; did you mean '==>'?");
    if (take("<>")) throw InputError(span(), "Murphi has no '<>'; did you mean '!='?");
    if (std::optional<Token> symbol = take_symbol(symbols)) return std::move(*symbol);
    for (const auto& [synonym, meaning] : synonyms) {
      if (!take(synonym)) continue;
      if (in_word(meaning.front())) return word(std::string(meaning), reserved);
      return {Token::Kind::Punctuation, std::string(meaning), span()};
    }
    refuse_character();
  }

  Token number() {
    skip_while(take("0x") || take("0X") ? in_word : is_digit);
    if (at_fraction()) throw InputError(span(), "real numbers are not supported");
    return {Token::Kind::Number, lower_case(span().text()), span()};
  }

  Token string() {
    const Span opening = span();
    std::string text;
    while (!take("\"") && !take("”")) {
      if (at_end()) throw InputError(opening, "this string has no closing '\"'");
      if (take("\\n") || take("\r\n")) {
        text += '\n';
      } else if (take("\\t")) {
        text += '\t';
      } else {
        if (at("\\\"") || at("\\\\") || at("\\”")) skip(1);
        text += skip(1).text();
      }
    }
    return {Token::Kind::String, std::move(text), span()};
  }
};

}  // namespace

std::vector<Token> tokenize(const Source& source) { return Lexer(source).tokens(); }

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

}  // namespace weft::murphi
