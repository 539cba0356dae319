#include "hw/dot_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"

namespace weft::hw {
namespace {

using Kind = DotToken::Kind;

bool in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || byte >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source.text()) {}

  DotToken next() {
    skip_blanks();
    begin_ = at_;
    if (at_ == text_.size()) return token(Kind::End, "");
    if (eat("->") || eat("--")) return token(Kind::Arrow, std::string(span().text()));
    if (eat("\"")) return quoted();
    if (eat("<")) return html();
    if (eat("-") || in_word(text_[at_])) return word();
    const char mark = text_[at_++];
    if (std::string_view("{}[]=;,:").find(mark) == std::string_view::npos)
      throw InputError(span(), fmt::format("unexpected '{}'; a name that holds it needs double quotes", mark));
    return token(Kind::Mark, {mark});
  }

 private:
  Span span() const { return {&source_, static_cast<std::uint32_t>(begin_), static_cast<std::uint32_t>(at_)}; }
  DotToken token(Kind kind, std::string text) const { return {{std::move(text), span()}, kind}; }

  bool eat(std::string_view symbol) {
    if (!text_.substr(at_).starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void skip_blanks() {
    while (at_ < text_.size()) {
      if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
        ++at_;
      } else if (eat("//") || eat("#")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (eat("/*")) {
        const std::size_t end = text_.find("*/", at_);
        if (end == std::string_view::npos) {
          begin_ = at_ - 2;
          throw InputError(span(), "this comment is never closed");
        }
        at_ = end + 2;
      } else {
        return;
      }
    }
  }

  DotToken word() {
    while (at_ < text_.size() && in_word(text_[at_])) ++at_;
    std::string text(span().text());
    if (text == "-" || (text.starts_with('-') && begin_ > 0 && in_word(text_[begin_ - 1])))
      throw InputError(span(), "unexpected '-'; an edge is written '->', and a name that holds a '-' needs quotes");
    const std::string lower = lower_case(text);
    constexpr std::array<std::string_view, 6> keywords{"strict", "graph", "digraph", "subgraph", "node", "edge"};
    return std::ranges::count(keywords, lower) > 0 ? token(Kind::Keyword, lower) : token(Kind::Word, std::move(text));
  }

  DotToken quoted() {
    std::string text;
    while (!eat("\"")) {
      if (at_ == text_.size()) throw InputError(span(), "this quote is never closed");
      if (eat("\\\n") || eat("\\\r\n")) continue;
      if (eat("\\\\")) {
        text += "\\\\";
      } else {
        text += eat("\\\"") ? '"' : text_[at_++];
      }
    }
    return token(Kind::Word, std::move(text));
  }

  DotToken html() {
    for (int depth = 1; depth > 0; ++at_) {
      if (at_ == text_.size()) throw InputError(span(), "this '<' is never closed");
      if (text_[at_] == '<') ++depth;
      if (text_[at_] == '>') --depth;
    }
    return token(Kind::Word, std::string(text_.substr(begin_ + 1, at_ - begin_ - 2)));
  }

  const Source& source_;
  std::string_view text_;
  std::size_t begin_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<DotToken> dot_tokens(const Source& source) {
  Lexer lexer(source);
  std::vector<DotToken> tokens{lexer.next()};
  while (tokens.back().kind != Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace weft::hw
