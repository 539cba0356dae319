#include "lang/weft/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/diagnostic.h"

namespace weft::language {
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

class Lexer : private text::Scanner {
 public:
  using Scanner::Scanner;

  Token next() {
    mark();
    const Span after_last = span();
    const std::string_view before = rest();
    skip_blanks();
    Token token = rest().empty() ? Token{Token::Kind::End, "", after_last} : word_or_symbol();
    token.starts_line =
        after_last.begin == 0 || before.substr(0, span().begin - after_last.begin).find('\n') != std::string_view::npos;
    return token;
  }

 private:
  void skip_blanks() {
    while (true) {
      mark();
      if (take("//")) {
        skip(rest().find('\n'));
      } else if (take("/*") || take("#")) {
        throw InputError(span(), "a comment starts with '//'");
      } else if (!take_blank()) {
        return;
      }
    }
  }

  Token word_or_symbol() {
    if (in_word(rest().front())) {
      while (!rest().empty() && in_word(rest().front())) skip(1);
      std::string text(span().text());
      if (!is_digit(text.front()))
        return {std::ranges::binary_search(reserved, text) ? Token::Kind::Keyword : Token::Kind::Identifier, text,
                span()};
      if (rest().size() > 1 && rest()[0] == '.' && is_digit(rest()[1]) && !after_dot_)
        throw InputError(span(), "there are only whole numbers");
      std::erase(text, '_');
      return {Token::Kind::Number, std::move(text), span()};
    }
    if (take("\"")) {
      const std::size_t length = rest().find_first_of("\"\n");
      const std::string text(rest().substr(0, length));
      if (length == std::string_view::npos || rest()[length] != '"')
        throw InputError(span(), "this string has no closing '\"'");
      skip(length + 1);
      return {Token::Kind::String, text, span()};
    }
    for (const std::string_view symbol : symbols) {
      after_dot_ = symbol == ".";
      if (take(symbol)) return {Token::Kind::Punctuation, std::string(symbol), span()};
    }
    refuse_character();
  }

  bool after_dot_ = false;  ///< as in `pair.0.1`
};

}  // namespace

std::vector<Token> tokenize(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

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
  // clang-format off
  static const std::vector<std::string> words{
      "assert", "atomic", "await", "broadcast", "choose", "const", "constraint", "durable", "enum", "expect", "final",
      "ghost", "implies", "import", "init", "invariant", "liveness", "lock", "loop", "match", "message", "network", "node",
      "optional", "override", "param", "possible", "reachable", "return", "rule", "send", "strong", "struct", "thread", "type",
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

}  // namespace weft::language
