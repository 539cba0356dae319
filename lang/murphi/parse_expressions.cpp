#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/diagnostic.h"
#include "lang/murphi/parser.h"

namespace weft::murphi {
namespace {

using syntax::Expr;
using syntax::ExprPtr;

constexpr int implication = 1;
constexpr int comparison = 7;
constexpr int tightest = 11;

// clang-format off
constexpr auto precedences = std::to_array<std::pair<std::string_view, int>>({
    {"->", implication}, {"||", 2}, {"&&", 3}, {"|", 4}, {"^", 5}, {"&", 6},
    {"=", comparison}, {"==", comparison}, {"!=", comparison},
    {"<", comparison}, {"<=", comparison}, {">", comparison}, {">=", comparison},
    {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}});
// clang-format on

/// Zero for what is no binary operator.
int precedence(const Token& token) {
  const auto* found = std::ranges::find_if(precedences, [&](const auto& entry) { return entry.first == token.text; });
  return token.kind == Token::Kind::Punctuation && found != precedences.end() ? found->second : 0;
}

template <class... Operands>
ExprPtr make(Expr expr, Operands... operands) {
  (expr.operands.push_back(std::move(operands)), ...);
  return std::make_unique<const Expr>(std::move(expr));
}

}  // namespace

ExprPtr Parser::lone_expression() {
  ExprPtr expr = expression();
  if (!in_.at(Token::Kind::End)) in_.expected("one value");
  return expr;
}

ExprPtr Parser::expression() {
  const Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  ExprPtr condition = binary(implication);
  if (!in_.accept("?")) return condition;
  ExprPtr then = expression();
  in_.expect(":");
  ExprPtr otherwise = expression();
  return make({Expr::Kind::Conditional, in_.since(first)}, std::move(condition), std::move(then), std::move(otherwise));
}

ExprPtr Parser::binary(int least_precedence) {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  ExprPtr left = unary();
  for (int level = precedence(in_.peek()); level >= least_precedence; level = precedence(in_.peek())) {
    const Token& op = in_.take();
    ExprPtr right = binary(level + 1);
    if ((level == implication || level == comparison) && precedence(in_.peek()) == level) {
      throw InputError(in_.peek().span,
                       fmt::format("'{}' cannot follow '{}' without parentheses", in_.peek().text, op.text));
    }
    left = make({Expr::Kind::Binary, in_.since(first), {}, op.span, op.text}, std::move(left), std::move(right));
    nesting.deepen();
  }
  return left;
}

ExprPtr Parser::unary() {
  if (!in_.at("!") && !in_.at("-") && !in_.at("+") && !in_.at("~")) return postfix();
  const Token& op = in_.take();
  ExprPtr operand = binary(op.text == "!" ? comparison : tightest);
  return make({Expr::Kind::Unary, in_.since(op.span), {}, op.span, op.text}, std::move(operand));
}

ExprPtr Parser::postfix() {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  if (in_.accept("(")) {
    ExprPtr inner = expression();
    if (!in_.accept(")")) in_.expected(fmt::format("')' to close the '(' of line {}", first.line()));
    return inner;
  }
  ExprPtr expr = make(primary());
  for (;; nesting.deepen()) {
    if (in_.accept(".")) {
      const syntax::Name field = in_.expect_name();
      expr = make({Expr::Kind::Field, in_.since(first), {}, field}, std::move(expr));
    } else if (in_.accept("[")) {
      ExprPtr index = expression();
      in_.expect("]");
      expr = make({Expr::Kind::Index, in_.since(first)}, std::move(expr), std::move(index));
    } else {
      return expr;
    }
  }
}

Expr Parser::primary() {
  const Span first = in_.peek().span;
  if (in_.at(Token::Kind::Number)) return {.kind = Expr::Kind::Number, .span = first, .number = number()};
  if (in_.at("true") || in_.at("false")) {
    return {.kind = Expr::Kind::Boolean, .span = first, .number = in_.take().text == "true" ? 1 : 0};
  }
  if (in_.at("forall") || in_.at("exists")) return quantified();
  if (in_.at("isundefined") || (in_.at(Token::Kind::Identifier) && in_.at("(", 1))) return call();
  if (!in_.at(Token::Kind::Identifier)) in_.expected("an expression");
  return {.kind = Expr::Kind::Identifier, .span = first, .name = in_.take().span};
}

Expr Parser::call() {
  Expr expr{.kind = Expr::Kind::Call, .name = in_.peek().span};
  if (in_.at("isundefined")) expr.kind = Expr::Kind::IsUndefined;
  if (at_builtin("ismember")) expr.kind = Expr::Kind::IsMember;
  if (at_builtin("multisetcount")) expr.kind = Expr::Kind::MultisetCount;
  in_.take();
  in_.expect("(");
  if (expr.kind == Expr::Kind::MultisetCount) {
    expr.quantifiers.push_back(slot_quantifier());
    in_.expect(",");
  }
  if (expr.kind == Expr::Kind::Call) {
    expr.operands = expression_list(")");
  } else {
    expr.operands.push_back(expression());
  }
  if (expr.kind == Expr::Kind::IsMember) {
    in_.expect(",");
    expr.type = type();
  }
  in_.expect(")");
  expr.span = in_.since(expr.name);
  return expr;
}

Expr Parser::quantified() {
  const Token& keyword = in_.take();
  Expr expr{.kind = keyword.text == "forall" ? Expr::Kind::Forall : Expr::Kind::Exists, .quantifiers = quantifiers()};
  expect_do();
  expr.operands.push_back(expression());
  expect_end(keyword.text, keyword.span);
  expr.span = in_.since(keyword.span);
  return expr;
}

std::vector<ExprPtr> Parser::expression_list(std::string_view closer) {
  std::vector<ExprPtr> list;
  while (!in_.at(closer)) {
    list.push_back(expression());
    if (!in_.accept(",") && !in_.at(closer)) in_.expected(fmt::format("',' or '{}'", closer));
  }
  return list;
}

std::vector<syntax::Quantifier> Parser::quantifiers() {
  Cursor::Nesting nesting(in_);
  std::vector<syntax::Quantifier> list;
  for (bool more = true; more; more = in_.skip_semicolons() && !in_.at("do")) {
    nesting.deepen();
    syntax::Quantifier& quantifier = list.emplace_back(syntax::Quantifier{.name = in_.expect_name()});
    if (in_.accept(":=")) {
      quantifier.first = expression();
      in_.expect("to");
      quantifier.last = expression();
      if (in_.accept("by")) quantifier.step = expression();
    } else if (in_.accept(":")) {
      quantifier.type = type();
    } else {
      in_.expected("':' and a type, or ':=' and bounds");
    }
  }
  return list;
}

syntax::Quantifier Parser::slot_quantifier() {
  const syntax::Name name = in_.expect_name();
  in_.expect(":");
  return {.name = name, .multiset = postfix()};
}

void Parser::expect_do() {
  if (!in_.accept(":")) in_.expect("do");
}

void Parser::expect_end(std::string_view block, Span opening) {
  if (in_.accept("end") || in_.accept(fmt::format("end{}", block)) || recovers_) return;
  in_.expected(fmt::format("'end' or 'end{0}' to close the '{0}' of line {1}", block, opening.line()));
}

bool Parser::at_builtin(std::string_view name) const {
  return in_.at(name) && in_.at("(", 1) && !routines_.contains(in_.peek().span.text());
}

}  // namespace weft::murphi
