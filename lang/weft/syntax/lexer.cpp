#include "lang/weft/syntax/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "lang/text/lexer.h"

namespace weft::weftlang {
namespace {

// clang-format off
constexpr auto reserved = std::to_array<std::string_view>({
    "and", "break", "continue", "else", "false", "fn", "for", "if", "implies", "in", "is", "let", "match", "none", "not",
    "or", "return", "true", "var", "while"});

/// The longer ones first. Some are not weft's, and are here for the sake of a hint.
constexpr auto symbols = std::to_array<std::string_view>({
    "..<", "..=", "==>", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "=>", "->", "~>", "&&", "||", ":=", "::", "++", "--", "<>",
    "(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "?", "!", "&", "|", "<", ">", "=", "+", "-", "*", "/", "%", "@"});
// clang-format on

class Lexer final : public text::Lexer {
 public:
  using text::Lexer::Lexer;

 private:
  bool take_comment() override {
    if (take("/*") || take("#")) throw InputError(span(), "a comment starts with '//'");
    return take_line("//");
  }

  Token take_token() override {
    if (in_word(peek())) return word_or_number();
    if (take("\"")) return string();
    if (std::optional<Token> symbol = take_symbol(symbols)) return std::move(*symbol);
    refuse_character();
  }

  Token word_or_number() {
    std::string written(skip_while(in_word).text());
    if (!is_digit(written.front())) return word(std::move(written), reserved);
    // `pair.0.1` has no fraction.
    if (at_fraction() && !follows_symbol(".")) throw InputError(span(), "there are only whole numbers");
    std::erase(written, '_');
    return {Token::Kind::Number, std::move(written), span()};
  }

  Token string() {
    const Span opening = span();
    std::string content(skip_until("\"\n").text());
    if (!take("\"")) throw InputError(opening, "this string has no closing '\"'");
    return {Token::Kind::String, std::move(content), span()};
  }
};

}  // namespace

std::vector<Token> tokenize(const Source& source) { return Lexer(source).tokens(); }

std::string habit(std::string_view word) {
  // clang-format off
  static const std::map<std::string_view, std::string_view> habits{
      {"&&", "and"}, {"||", "or"}, {"!", "not"}, {":=", "="}, {"<>", "!="}, {"++", "+= 1"}, {"--", "-= 1', or '//"},
      {"*=", "x = x * y"}, {"::", "."}, {"..=", ".."}, {"->", "implies"}, {"==>", "when guard { body }"},
      {"?", "if c { a } else { b }"}, {"elif", "else if"}, {"elsif", "else if"}, {"elseif", "else if"},
      {"then", "{ ... }"}, {"do", "{ ... }"}, {"begin", "{ ... }"}, {"end", "{ ... }"}, {"switch", "match"}, {"case", "match"},
      {"def", "fn"}, {"func", "fn"}, {"function", "fn"}, {"procedure", "fn"}, {"void", "fn"}, {"mut", "var"},
      {"class", "struct"}, {"record", "struct"}, {"ruleset", "rule name(x: T)"}, {"startstate", "init"},
      {"proctype", "thread"}, {"process", "thread"}, {"cover", "reachable"}, {"scalarset", "symmetric(N)"},
      {"boolean", "bool"}, {"integer", "0..N"}, {"array", "[Index]T"}, {"multiset", "bag<T, N>"}, {"Option", "T?"},
      {"True", "true"}, {"False", "false"}, {"None", "none"}, {"null", "none"}, {"NULL", "none"}, {"nullptr", "none"},
      {"nil", "none"}, {"undefined", "none"}, {"Some", "some"}, {"self", "me"}, {"this", "me"}, {"pass", "{}"},
      {"forall", "all(p for x in D)"}, {"exists", "any(p for x in D)"}, {"len", "x.size"}, {"length", "size"},
      {"range", "a..<b"}, {"append", "push"}, {"push_back", "push"}, {"insert", "add"}, {"contains", "x in s"},
      {"unwrap", "x!"}, {"signal", "notify_one"}};
  // clang-format on
  const auto found = habits.find(word);
  return found == habits.end() ? "" : fmt::format("; weft writes '{}' as '{}'", word, found->second);
}

std::string hint(const Token& previous, const Token& found) {
  if (found.kind == Token::Kind::String || found.kind == Token::Kind::End) return "";
  if (std::string known = habit(found.text); !known.empty()) return known;
  if (previous.kind == Token::Kind::Identifier && !found.starts_line) {
    if (std::string known = habit(previous.text); !known.empty()) return known;
  }
  if ((previous.text == "always" || previous.text == "eventually") && !found.starts_line)
    return fmt::format("; '{}' is an operator only in a 'liveness' property, and if nothing has that name",
                       previous.text);
  // clang-format off
  static const std::vector<std::string> words{
      "assert", "atomic", "await", "broadcast", "choose", "const", "constraint", "durable", "enum", "expect", "final",
      "ghost", "implies", "import", "init", "invariant", "invoke", "linearizable", "liveness", "lock", "loop", "match", "message", "network", "node",
      "optional", "override", "param", "possible", "reachable", "refines", "respond", "return", "rule", "send", "spec", "step", "strong", "struct", "thread", "type",
      "variant", "when", "while", "without"};
  // clang-format on
  for (const Token* word : {&found, &previous}) {
    if (word->kind != Token::Kind::Identifier || std::ranges::count(words, word->text) > 0 ||
        (word != &found && found.starts_line))
      continue;
    if (std::string guess = did_you_mean(word->text, words); !guess.empty()) return guess;
  }
  return "";
}

}  // namespace weft::weftlang
