#include <algorithm>
#include <array>
#include <utility>

#include "base/diagnostic.h"
#include "lang/murphi/parser.h"

namespace weft::murphi {

using syntax::Property;
using syntax::Stmt;

syntax::Block Parser::block() {
  const Cursor::Nesting nesting(in_);
  syntax::Block statements;
  in_.skip_semicolons();
  while (at_statement()) {
    part([&] {
      statements.push_back(statement());
      if (!in_.skip_semicolons() && at_statement()) in_.missing("';' between statements");
    });
  }
  return statements;
}

bool Parser::at_statement() const {
  constexpr auto starters = std::to_array<std::string_view>(
      {"alias", "assert", "clear", "error", "for", "if", "invariant", "put", "return", "switch", "undefine", "while"});
  return in_.at(Token::Kind::Identifier) ||
         std::ranges::any_of(starters, [&](std::string_view word) { return in_.at(word); });
}

bool Parser::at_property() const {
  if (in_.at("assert") || in_.at("invariant")) return true;
  if (!in_.at("assume") && !in_.at("cover") && !in_.at("liveness")) return false;
  // CMurphi does not reserve these three.
  if (in_.at("(", 1)) return at_builtin(in_.peek().text);
  return !in_.at(":=", 1) && !in_.at(".", 1) && !in_.at("[", 1);
}

Stmt Parser::statement() {
  const Span first = in_.peek().span;
  if (in_.at("if")) return {if_statement(), first};
  if (in_.at("switch")) return {switch_statement(), first};
  if (in_.accept("for")) return {syntax::For{quantifiers(), loop_body("for", first)}, first};
  if (in_.accept("while")) return {syntax::While{expression(), loop_body("while", first)}, first};
  if (in_.accept("alias")) return {syntax::Alias{aliases(), loop_body("alias", first)}, first};
  Stmt simple = simple_statement();
  simple.span = in_.since(first);
  return simple;
}

Stmt Parser::simple_statement() {
  if (at_property()) return {property()};
  if (in_.accept("clear")) return {syntax::Reset{false, postfix()}};
  if (in_.accept("undefine")) return {syntax::Reset{true, postfix()}};
  if (in_.accept("error")) {
    if (!in_.at(Token::Kind::String)) in_.expected("a message in quotes");
    return {syntax::Error{in_.take().text}};
  }
  if (in_.accept("put")) {
    if (auto text = in_.accept_string()) return {syntax::Put{.text = std::move(*text)}};
    return {syntax::Put{.value = expression()}};
  }
  if (in_.accept("return")) {
    const bool closes = in_.at(Token::Kind::Keyword) && in_.peek().text.starts_with("end");
    const bool bare = closes || in_.at(";") || in_.at("else") || in_.at("elsif") || in_.at("case");
    return {syntax::Return{bare ? nullptr : expression()}};
  }
  if (!at_builtin("multisetremovepred")) return assignment_or_call();
  in_.take();
  in_.expect("(");
  syntax::Quantifier quantifier = slot_quantifier();
  in_.expect(",");
  syntax::ExprPtr condition = expression();
  in_.expect(")");
  return {syntax::RemoveWhere{std::move(quantifier), std::move(condition)}};
}

Stmt Parser::assignment_or_call() {
  syntax::ExprPtr target = postfix();
  if (in_.accept(":=")) return {syntax::Assignment{std::move(target), expression()}};
  if (target->kind == syntax::Expr::Kind::Call) return {syntax::CallStatement{std::move(target)}};
  if (in_.at("=")) throw InputError(in_.peek().span, "'=' compares; did you mean ':=' to assign?");
  in_.expected("':='");
}

syntax::If Parser::if_statement() {
  const Span opening = in_.take().span;
  syntax::If result;
  for (bool more = true; more; more = in_.accept("elsif")) {
    syntax::ExprPtr condition = expression();
    in_.expect("then");
    result.arms.push_back({std::move(condition), block()});
  }
  if (in_.accept("else")) result.otherwise = block();
  expect_end("if", opening);
  return result;
}

syntax::Switch Parser::switch_statement() {
  const Span opening = in_.take().span;
  syntax::Switch result{.subject = expression()};
  while (in_.accept("case")) {
    std::vector<syntax::ExprPtr> labels = expression_list(":");
    in_.expect(":");
    result.cases.push_back({std::move(labels), block()});
  }
  if (in_.accept("else")) result.otherwise = block();
  expect_end("switch", opening);
  return result;
}

syntax::Block Parser::loop_body(std::string_view keyword, Span opening) {
  expect_do();
  syntax::Block statements = block();
  expect_end(keyword, opening);
  return statements;
}

Property Parser::property() {
  Property result;
  if (in_.at("assume")) result.kind = Property::Kind::Assume;
  if (in_.at("cover")) result.kind = Property::Kind::Cover;
  if (in_.at("liveness")) result.kind = Property::Kind::Liveness;
  in_.take();
  const std::optional<std::string> name = in_.accept_string();
  result.condition = expression();
  result.name = name ? *name : in_.accept_string().value_or("");
  return result;
}

}  // namespace weft::murphi
