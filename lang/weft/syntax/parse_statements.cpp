#include <fmt/format.h>

#include <utility>

#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {

using Kind = syntax::Expr::Kind;
using syntax::Pattern;

/// Goes to the next line outside the braces that were opened since `start`.
void Parser::recover(std::size_t start) {
  const std::size_t failed_at = in_.position();
  in_.rewind(start);
  for (int depth = 0; !in_.at(Token::Kind::End); in_.take()) {
    const bool moved = in_.position() > start;
    const bool continues = in_.at("else") || in_.at("and") || in_.at("or") || in_.at("implies") || in_.at("when") ||
                           in_.at("{") || in_.at(")") || in_.at("]");
    if (depth == 0 && moved && (in_.at("}") || (in_.position() >= failed_at && in_.peek().starts_line && !continues)))
      return;
    depth += (in_.at("{") ? 1 : 0) - (in_.at("}") && depth > 0 ? 1 : 0);
  }
}

/// Where a brace is missing, a body also ends at a declaration that cannot stand in it.
bool Parser::at_end_of(Within within) const {
  if (in_.at("}") || in_.at(Token::Kind::End)) return true;
  if (missing_braces_ <= 0 || !in_.peek().starts_line || in_.peek(1).starts_line) return false;
  const bool declares = in_.at(Token::Kind::Identifier, 1) || in_.at("var", 1) || in_.at("fn", 1) || in_.at("init");
  const auto at = [&](auto... words) { return declares && (in_.at(words) || ...); };
  return (within >= Within::Variant && at("variant")) ||
         (within >= Within::Node && at("param", "const", "type", "enum", "struct", "message", "network", "node",
                                       "thread", "spec", "refines", "linearizable", "step", "invariant", "final",
                                       "reachable", "possible", "liveness", "constraint", "expect", "override")) ||
         (within != Within::Spec && within >= Within::Node && at("init")) ||
         (within == Within::Block && at("fn", "rule", "on", "optional", "strong", "ghost", "durable", "atomic"));
}

/// After each_line(). A missing brace is reported once, and taken as read.
void Parser::close_body(Span opening) {
  if (in_.accept("}")) return;
  --missing_braces_;
  errors_.push_back(Diagnostic::at(
      in_.peek().span, fmt::format("a '}}' is missing before {}: the '{{' of line {} is still open",
                                   in_.at(Token::Kind::End) ? "the end of the file" : "this", opening.line())));
}

syntax::ExprPtr Parser::block() {
  if (in_.at(":")) throw InputError(in_.peek().span, "a block stands in braces: '{ ... }'");
  const Span opening = in_.expect("{");
  Expr result{Kind::Block};
  each_line(Within::Block, [&] {
    const Span first = in_.peek().span;
    result.operands.push_back(finished(statement(), first));
  });
  close_body(opening);
  return finished(std::move(result), opening);
}

/// At a word that starts a statement, unless it is used as a variable.
bool Parser::at_keyword(std::string_view word) const {
  const auto followed_by = [&](auto... texts) { return (in_.at(texts, 1) || ...); };
  return in_.at(word) && !followed_by("=", "+=", "-=", ".", "[", "}", ";", "==") &&
         (!in_.peek(1).starts_line || in_.at("{", 1));
}

syntax::Expr Parser::statement() {
  const Cursor::Nesting nesting(in_);
  const auto keyword = [&](std::string_view word) { return at_keyword(word) && in_.accept(word); };
  if (in_.at("let") || in_.at("var")) return binding();
  if (in_.accept("for")) {
    syntax::Source from = source();
    return {.kind = Kind::For, .operands = {block()}, .sources = {std::move(from)}};
  }
  if (in_.accept("while")) return {Kind::While, {}, {head(), block()}};
  if (in_.accept("break")) return {Kind::Break};
  if (in_.accept("continue")) return {Kind::Continue};
  if (in_.accept("return")) {
    return {Kind::Return, {}, at_end_of_statement() ? std::vector<ExprPtr>{} : std::vector{expression()}};
  }
  if (in_.at("@")) return labelled();
  if (keyword("assert")) return assertion();
  if (in_.at("invoke") && in_.at(Token::Kind::Identifier, 1) && !in_.at("at", 1) && keyword("invoke"))
    return invocation();
  if (in_.at("respond")) return response();
  if (keyword("choose")) return {.kind = Kind::Choose, .sources = {source()}};
  if (keyword("await")) return {Kind::Await, {}, {head()}};
  if (in_.at("{", 1) && keyword("loop")) return {Kind::Loop, {}, {block()}};
  if (in_.at("{", 1) && keyword("atomic")) return {Kind::Atomic, {}, {block()}};
  if (!in_.at("(", 1) && keyword("lock")) return {Kind::Lock, {}, {expression(), block()}};
  if (!in_.at("(", 1) && (at_keyword("send") || at_keyword("broadcast"))) return sending();
  return in_.at("if") || in_.at("match") ? branching() : assignment();
}

/// An `if` or a `match` that starts a statement ends it. What follows must not look like the rest of an expression.
syntax::Expr Parser::branching() {
  Expr result = in_.at("if") ? if_expression() : match_expression();
  const bool may_yield = result.kind == Kind::Match || result.operands.size() > 2;
  if (may_yield && !in_.peek().starts_line && (in_.at("-") || in_.at("["))) {
    throw InputError(in_.peek().span,
                     "an 'if' or a 'match' at the start of a statement ends at its '}'; to go on with "
                     "its value, put it in parentheses");
  }
  return result;
}

syntax::Expr Parser::labelled() {
  const Span sign = in_.take().span;
  const Span label = in_.expect_name();
  // An empty step has only its label to be known by.
  const ExprPtr empty = finished({Kind::Block}, sign);
  if (in_.at("}") || in_.at(";")) return {Kind::Labelled, {}, {empty}, label};
  const Span first = in_.peek().span;
  const ExprPtr body = in_.at("{") ? block() : finished(statement(), first);
  return {Kind::Labelled, {}, {body->kind == Kind::Block && body->operands.empty() ? empty : body}, label};
}

syntax::Expr Parser::assertion() {
  Expr result{Kind::Assert};
  if (in_.at(":", 1)) result.name = in_.expect_name();
  if (result.name) in_.take();
  result.operands = {head()};
  return result;
}

syntax::Expr Parser::invocation() {
  const Span first = in_.peek().span;
  Expr call = *operation_name();
  in_.expect("(");
  call.arguments = arguments();
  return {Kind::Invoke, {}, {finished(std::move(call), first)}};
}

bool Parser::at_end_of_statement() const {
  return !on_line() || in_.at("}") || in_.at(";") || in_.at(",") || in_.at(Token::Kind::End);
}

/// Only the declarations tell whether `respond`, `respond (x)` or `respond -1` uses a name, so it is read both ways.
syntax::Expr Parser::response() {
  const std::size_t start = in_.position();
  const Span first = in_.peek().span;
  const auto read_response = [&] {
    in_.rewind(start + 1);
    return finished({Kind::Respond, {}, at_end_of_statement() ? std::vector<ExprPtr>{} : std::vector{expression()}},
                    first);
  };
  // No name is followed by `not` and a condition.
  if (in_.at("not", 1) && !in_.at("in", 2) && !in_.peek(1).starts_line) return *read_response();
  const bool is_list = in_.at("[", 1) && !in_.peek(1).starts_line && in_.peek(1).span.begin > first.end;
  Expr plain;
  try {
    plain = assignment();
  } catch (const InputError&) {
    if (!is_list) throw;
    return *read_response();
  }
  const std::size_t end = in_.position();
  if (!at_end_of_statement() && end == start + 1) return *read_response();
  try {
    plain.as_response = read_response();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it can only be a name
  }
  if (in_.position() != end) plain.as_response = nullptr;
  in_.rewind(end);
  return plain;
}

syntax::Expr Parser::binding() {
  Expr result{in_.take().text == "let" ? Kind::Let : Kind::Var};
  if (in_.at("mut") && in_.at(Token::Kind::Identifier, 1))
    throw InputError(in_.peek().span, "a variable that changes is declared with 'var'");
  result.pattern = single_pattern();
  if (in_.accept(":")) result.type = type();
  if (result.kind == Kind::Let || !result.type || in_.at("=")) {
    in_.expect("=");
    result.operands = {expression()};
  }
  return result;
}

syntax::Expr Parser::sending() {
  const bool to_all = in_.take().text == "broadcast";
  Expr result{to_all ? Kind::Broadcast : Kind::Send, {}, {expression()}};
  in_.expect("to");
  if (to_all && in_.at("other") && in_.at(Token::Kind::Identifier, 1) && !in_.peek(1).starts_line)
    result.op = in_.take().text;
  result.operands.push_back(postfix());
  return result;
}

syntax::Expr Parser::assignment() {
  ExprPtr target = expression();
  if (!on_line() || (!in_.at("=") && !in_.at("+=") && !in_.at("-="))) return *target;
  const Token& op = in_.take();
  return {Kind::Assign, {}, {std::move(target), expression()}, op.span, op.text};
}

/// A condition.
syntax::ExprPtr Parser::head() {
  ExprPtr condition = expression();
  if (on_line() && in_.at("=")) throw InputError(in_.peek().span, "'=' assigns; did you mean '==' to compare?");
  return condition;
}

syntax::Source Parser::source() {
  syntax::Source result{single_pattern()};
  if (in_.at(":")) throw InputError(in_.peek().span, "a loop is written 'for x in D'");
  in_.expect("in");
  const Span first = in_.peek().span;
  const bool is_type = (in_.at("set") || in_.at("bag") || in_.at("queue")) && in_.at("<", 1);
  result.domain = is_type ? finished({.kind = Kind::TypeName, .type = type()}, first) : expression();
  if (on_line() && in_.at("?"))
    throw InputError(in_.peek().span, "to go over an optional type, name it, as in 'type Maybe = T?'");
  if (accept_on_line("if")) result.filter = head();
  return result;
}

Pattern Parser::pattern() {
  Pattern first = single_pattern();
  if (!in_.at("|")) return first;
  Pattern either{.kind = Pattern::Kind::Either, .parts = {first}};
  while (in_.accept("|")) either.parts.push_back(single_pattern());
  either.span = in_.since(first.span);
  return either;
}

Pattern Parser::single_pattern() {
  const Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  Pattern result{Pattern::Kind::Word};
  if (in_.at(Token::Kind::Number) || in_.at("-") || in_.at("true") || in_.at("false")) {
    result = {.kind = Pattern::Kind::Value, .value = unary()};
  } else if (in_.accept("(")) {
    result = {.kind = Pattern::Kind::Tuple, .parts = pattern_list()};
    if (result.parts.size() == 1) return result.parts.front();
  } else if (in_.accept("_")) {
    result.kind = Pattern::Kind::Wildcard;
  } else {
    if (!in_.at(Token::Kind::Identifier) && !in_.at("none")) in_.expected("a name or a pattern");
    result.name = in_.take().span;
    if (accept_on_line(".")) result.qualifier = std::exchange(result.name, in_.expect_name());
    if (accept_on_line("(")) {
      result.kind = Pattern::Kind::Case;
      result.parts = pattern_list();
    }
  }
  result.span = in_.since(first);
  return result;
}

/// After the opening parenthesis.
std::vector<Pattern> Parser::pattern_list() {
  const Span opening = in_.previous().span;
  const Lines lines(*this, false);
  std::vector<Pattern> list;
  for (bool more = true; more && !in_.at(")"); more = in_.accept(",")) {
    std::optional<Span> label;
    if (in_.at(":", 1)) label = in_.expect_name();
    if (label) in_.take();
    list.emplace_back(pattern()).label = label;
  }
  close(")", opening);
  return list;
}

}  // namespace weft::weftlang
