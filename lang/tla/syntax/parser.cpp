#include "lang/tla/syntax/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"

namespace weft::tla::syntax {
namespace {

std::string hint_in_module(const Token& before, const Token& found) {
  if (found.kind == Token::Kind::End) return "; a module ends with a line of '===='";
  if (found.kind == Token::Kind::String || before.kind == Token::Kind::String) return "";
  const Span last = found.text == "!" ? found.span : before.span;
  if (last.source->text().substr(last.begin).starts_with("!=")) return "; 'is not equal to' is written '#' or '/='";
  if (found.text == "==") return "; '==' defines a name, and '=' compares";
  if (found.text == "EXTENDS") return "; a module has one EXTENDS, right after its first line";
  return "";
}

std::size_t height_of(const Node& node) {
  std::size_t below = 0;
  const auto include = [&](const Node* child) { below = std::max(below, child != nullptr ? child->height : 0); };
  std::ranges::for_each(node.operands, include);
  for (const Binder& binder : node.binders) include(binder.set);
  for (const Part& part : node.parts) std::ranges::for_each(part.arguments, include);
  for (const Declaration* definition : node.definitions) include(definition->body);
  return below + std::max<std::size_t>(1, node.binders.size() + node.definitions.size());
}

}  // namespace

std::unique_ptr<const File> parse_file(const Source& source, std::size_t from) {
  const std::optional<ModuleHeader> header = find_header(source, from);
  if (!header)
    throw InputError(Span{&source, 0, 0}, "this file has no module; one starts with '---- MODULE Name ----'");
  auto file = std::make_unique<File>();
  std::vector<Token> tokens = module_tokens(source, header->offset);
  for (const Token& token : tokens)
    if (token.kind != Token::Kind::String && token.span.text() != "MODULE" && token.kind != Token::Kind::End)
      file->spellings.emplace_back(token.span.text());
  std::vector<std::uint32_t> columns = columns_of(tokens);
  Parser(*file, std::move(columns), std::move(tokens)).module();
  return file;
}

Parser::Parser(File& file, std::vector<std::uint32_t> columns, std::vector<Token> tokens)
    : Cursor(std::move(tokens), hint_in_module), file_(file), columns_(std::move(columns)) {}

Parser::Descent::Descent(Parser& parser) : depth_(parser.depth_) {
  if (++depth_ > max_depth)
    throw InputError(parser.peek().span, fmt::format("this nests deeper than the limit of {}", max_depth));
}

const Operator* Parser::operator_at(std::size_t ahead) const {
  return at(Token::Kind::Punctuation, ahead) || at(Token::Kind::Keyword, ahead) ? find_operator(peek(ahead).text)
                                                                                : nullptr;
}

bool Parser::at(Fixity fixity, std::size_t ahead) const {
  const Operator* found = operator_at(ahead);
  return found != nullptr && found->fixity == fixity;
}

bool Parser::at_any(std::string_view words, std::size_t ahead) const {
  return (at(Token::Kind::Punctuation, ahead) || at(Token::Kind::Keyword, ahead)) && among(peek(ahead).text, words);
}

bool Parser::accept_any(std::string_view words) { return at_any(words) && accept(peek().text); }

std::size_t Parser::end_of_brackets(std::size_t ahead, std::string_view mark) const {
  for (std::size_t depth = 0; !at(Token::Kind::End, ahead) && depth <= max_depth; ++ahead) {
    if (at_any("( [ { <<", ahead))
      ++depth;
    else if (at_any(") ] ]_ } >> >>_", ahead))
      --depth;
    if (depth == 0 || (depth == 1 && at(mark, ahead))) break;
  }
  return ahead;
}

const Node* Parser::add(Node node) {
  node.height = height_of(node);
  if (node.height > max_height)
    throw InputError(previous().span, fmt::format("this nests or chains deeper than the limit of {}", max_height));
  return &file_.nodes.emplace_back(std::move(node));
}

const Node* Parser::form(Op op, Span first, Nodes operands, std::vector<Binder> binders) {
  return add({.op = op, .span = since(first), .operands = std::move(operands), .binders = std::move(binders)});
}

const Node* Parser::application(const Token& symbol, std::string name, Span first, Nodes arguments) {
  return add({.kind = Node::Kind::Name,
              .span = since(first),
              .parts = {{std::move(name), symbol.span, std::move(arguments)}}});
}

const Node* Parser::refused(Span first, std::string reason) {
  return add({.kind = Node::Kind::Refused, .span = since(first), .text = std::move(reason)});
}

}  // namespace weft::tla::syntax
