#include "lang/murphi/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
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

/// With the no-break space of pasted text, the mark of concatenated files, and DOS's end of file.
constexpr auto blanks = std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\f", "\v", "\u00a0", "\ufeff", "\x1a"});
// clang-format on

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

Token::Kind kind_of_word(std::string_view word) {
  return std::ranges::binary_search(reserved, word) ? Token::Kind::Keyword : Token::Kind::Identifier;
}

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), rest_(source.text()) {}

  Token next() {
    const std::uint32_t previous_end = offset();
    skip_blanks();
    begin_ = offset();
    if (rest_.empty()) return {Token::Kind::End, "", {&source_, previous_end, previous_end}};
    if (in_word(rest_.front())) return word();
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
  std::uint32_t offset() const { return static_cast<std::uint32_t>(source_.text().size() - rest_.size()); }
  Span span() const { return {&source_, begin_, offset()}; }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  void skip_blanks() {
    while (true) {
      begin_ = offset();
      if (take("--")) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (take("/*")) {
        const std::size_t end = rest_.find("*/");
        if (end == std::string_view::npos) throw InputError(span(), "this comment has no closing '*/'");
        rest_.remove_prefix(end + 2);
      } else if (rest_.starts_with("//")) {
        throw InputError({&source_, begin_, begin_ + 2}, "a comment starts with '--', not '//'");
      } else if (std::ranges::none_of(blanks, [&](std::string_view blank) { return take(blank); })) {
        return;
      }
    }
  }

  Token word() {
    const bool number = is_digit(rest_.front());
    const bool hexadecimal = take("0x") || take("0X");
    while (!rest_.empty() && (number && !hexadecimal ? is_digit(rest_.front()) : in_word(rest_.front()))) {
      rest_.remove_prefix(1);
    }
    if (number && rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1])) {
      throw InputError(span(), "real numbers are not supported");
    }
    std::string text = lower_case(span().text());
    return {number ? Token::Kind::Number : kind_of_word(text), std::move(text), span()};
  }

  Token string() {
    const Span opening = span();
    std::string text;
    while (!take("\"") && !take("”")) {
      if (rest_.empty()) throw InputError(opening, "this string has no closing '\"'");
      if (take("\\n") || take("\r\n")) {
        text += '\n';
      } else if (take("\\t")) {
        text += '\t';
      } else {
        if (rest_.starts_with("\\\"") || rest_.starts_with("\\\\") || rest_.starts_with("\\”")) rest_.remove_prefix(1);
        text += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    return {Token::Kind::String, std::move(text), span()};
  }

  [[noreturn]] void refuse_character() {
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    while (!rest_.empty() && count_characters(rest_.substr(0, 1)) == 0) rest_.remove_prefix(1);
    if (std::isprint(byte) != 0 || span().text().size() > 1) {
      throw InputError(span(), fmt::format("unexpected character '{}'", span().text()));
    }
    throw InputError(span(), fmt::format("unexpected byte 0x{:02x}; save the file as UTF-8 text", byte));
  }

  const Source& source_;
  std::string_view rest_;
  std::uint32_t begin_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

std::vector<std::string> keywords() { return {reserved.begin(), reserved.end()}; }

std::string lower_case(std::string_view word) {
  std::string text(word);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace weft::murphi
