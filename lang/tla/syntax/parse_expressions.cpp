// Operators and their precedence, junction lists, names and literals.

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "base/diagnostic.h"
#include "lang/tla/syntax/parser.h"

namespace weft::tla::syntax {
namespace {

/// The spellings `\land` and `\lor` are only infix operators.
bool is_bullet(const Token& token) { return token.span.text() != token.text; }

}  // namespace

const Node* Parser::expression(Pending left) {
  const Descent descent(*this);
  const Span first = peek().span;
  const Node* node = operand(left);
  while (in_item()) {
    if (at_any("[ .")) {
      const Node* argument = key();
      node = form(Op::Apply, first, {node, argument});
      continue;
    }
    const Operator* right = operator_at();
    if (right == nullptr || right->fixity == Fixity::Prefix || !binds_tighter(left, *right)) break;
    if (right->fixity == Fixity::Infix) {
      node = infix(first, node);
    } else {
      const Token& symbol = take();
      node = application(symbol, symbol.text, first, {node});
    }
  }
  return node;
}

/// Does the operand between the two belong to `right`, which is the next token?
bool Parser::binds_tighter(Pending left, const Operator& right) const {
  if (left.precedence == nullptr || left.precedence->high < right.low) return true;
  if (left.precedence->low > right.high || (left.precedence == &right && right.associates)) return false;
  throw InputError(peek().span, fmt::format("it is not clear whether '{}' or this '{}' applies first; add parentheses",
                                            left.token->span.text(), peek().span.text()));
}

const Node* Parser::infix(Span first, const Node* left) {
  const Pending pending{operator_at(), &peek()};
  const bool is_flat = at_any(R"(\land \lor \times)");
  const std::string& name = take().text;
  Nodes operands{left, expression(pending)};
  if (!is_flat) return application(*pending.token, name, first, std::move(operands));
  while (in_item() && accept(name)) operands.push_back(expression(pending));
  if (name == "\\times") return form(Op::Product, first, std::move(operands));
  return add({.op = name == "\\land" ? Op::And : Op::Or,
              .span = since(first),
              .operands = std::move(operands),
              .is_chain = true});
}

const Node* Parser::operand(Pending left) {
  const Token& first = peek();
  if (!in_item() && !at(Token::Kind::End))
    throw InputError(first.span,
                     fmt::format("expected an expression, but '{}' ends the item of a list, since it is not "
                                 "to the right of the bullet in column {}",
                                 first.span.quote(), bullet_column_));
  if (at_any(R"(\land \lor)") && is_bullet(first)) return junction_list();
  if (at("-") || at(Fixity::Prefix)) {
    std::string name = take().text == "-" ? "-." : first.text;
    const Node* argument = expression({find_operator(name), &first});
    return application(first, std::move(name), first.span, {argument});
  }
  const Node* node = primary();
  if (node->kind != Node::Kind::Name || node->parts.size() > 1 || !accept("::")) return node;
  const Node* labelled = expression(left);
  return add({.kind = Node::Kind::Label, .span = since(first.span), .operands = {labelled}, .parts = node->parts});
}

const Node* Parser::junction_list() {
  const Token& bullet = peek();
  const std::uint32_t outer = std::exchange(bullet_column_, columns_[position()]);
  Nodes items;
  while (at(bullet.text) && is_bullet(peek()) && columns_[position()] == bullet_column_) {
    take();
    items.push_back(expression());
  }
  bullet_column_ = outer;
  return form(bullet.text == "\\land" ? Op::And : Op::Or, bullet.span, std::move(items));
}

const Node* Parser::primary() {
  if (at(Token::Kind::Identifier) || at("@") || is_step(peek()) || (operator_at() != nullptr && at("(", 1)))
    return add(name());
  if (at(Token::Kind::Number)) return number();
  if (at(Token::Kind::String)) return field();
  if (at("{")) return braces();
  if (at("[")) return brackets();
  if (at("<<")) return tuple();
  if (!accept("(")) return keyword_form();
  const Node* inner = expression();
  expect(")");
  return inner;
}

const Node* Parser::number() {
  const Token& token = take();
  if (token.text.find('.') != std::string::npos)
    return refused(token.span, "a decimal number cannot be evaluated; only integers can");
  const std::optional<std::int64_t> value = whole_number(token.text);
  if (!value || *value > std::numeric_limits<std::int32_t>::max())
    return refused(token.span, "this number is too large; integers have 32 bits, so the largest is 2147483647");
  return add({.op = Op::Number, .span = token.span, .number = *value});
}

Node Parser::name() {
  const Span first = peek().span;
  Node node{.kind = Node::Kind::Name, .parts = {part()}};
  while (in_item() && accept("!")) node.parts.push_back(part());
  node.span = since(first);
  return node;
}

Part Parser::part() {
  const bool is_selector = previous().text == "!" && (at(Token::Kind::Number) || at_any("<< >> : ("));
  const bool is_symbol = operator_at() != nullptr && (previous().text != "!" || !at("="));
  if (!at(Token::Kind::Identifier) && !at("@") && !is_step(peek()) && !is_symbol && !is_selector) expected("a name");
  Part part{.span = peek().span};
  if (!at("(")) part.name = take().text;
  if (!in_item() || !accept("(")) return part;
  do part.arguments.push_back(argument());
  while (accept(","));
  expect(")");
  return part;
}

/// Reads an expression, or an operator that is passed as such.
const Node* Parser::argument() {
  if (at("LAMBDA")) return lambda();
  if (operator_at() == nullptr) return expression();
  const bool takes_operand = at(Fixity::Prefix) || at_any(R"(- \land \lor)");
  const bool ends_here = at_any(", ) ==== ----", 1) || at_definition(1) ||
                         (at(Token::Kind::Keyword, 1) && !at(Fixity::Prefix, 1) && !at_any("IF CASE LET CHOOSE", 1));
  return ends_here || (!takes_operand && !at("(", 1)) ? add(name()) : expression();
}

Parser::Nodes Parser::expressions() {
  Nodes list;
  do list.push_back(expression());
  while (accept(","));
  return list;
}

/// Reads the name of a field, or a string.
const Node* Parser::field() {
  if (!at(Token::Kind::Identifier) && !at(Token::Kind::Keyword) && !at(Token::Kind::String))
    expected("the name of a field");
  const Token& name = take();
  return add({.kind = Node::Kind::String, .span = name.span, .text = name.text});
}

/// Reads `.a`, `[x]` or `[x, y]`.
const Node* Parser::key() {
  if (accept(".")) return field();
  expect("[");
  const Span first = peek().span;
  Nodes arguments = expressions();
  const Node* argument = arguments.size() == 1 ? arguments.front() : form(Op::Tuple, first, std::move(arguments));
  expect("]");
  return argument;
}

}  // namespace weft::tla::syntax
