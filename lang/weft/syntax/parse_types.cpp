#include <fmt/format.h>

#include <utility>

#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {

/// After the opening bracket.
std::vector<syntax::Typed> Parser::typed_list(std::string_view closer, Ghosts ghosts) {
  const Span opening = in_.previous().span;
  const Lines lines(*this, closer == "}");
  std::vector<syntax::Typed> list;
  for (bool more = true; more && !in_.at(closer);
       more = in_.accept(",") || (lines_matter_ && in_.skip_semicolons()) || !on_line()) {
    const bool ghost = !in_.at(":", 1) && in_.accept("ghost");
    const Span name = in_.expect_name();
    if (ghost && ghosts == Ghosts::Refused)
      errors_.push_back(Diagnostic::at(name, "only a field of a message can be a ghost"));
    if (!in_.accept(":")) in_.expected(fmt::format("':' and the type of '{}'", name.text()));
    list.push_back({name, type(), ghost});
  }
  close(closer, opening);
  return list;
}

syntax::TypePtr Parser::type() {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  syntax::Type result = plain_type();
  for (; result.span = in_.since(first), accept_on_line("?"); nesting.deepen()) {
    result = {.kind = syntax::Type::Kind::Optional, .parts = {std::make_shared<const syntax::Type>(result)}};
  }
  return std::make_shared<const syntax::Type>(std::move(result));
}

syntax::Type Parser::plain_type() {
  const Span first = in_.peek().span;
  if (in_.accept("[")) {
    syntax::TypePtr index = type();
    close("]", first);
    return {.kind = syntax::Type::Kind::Array, .parts = {std::move(index), type()}};
  }
  if (in_.at(Token::Kind::Identifier) && in_.at("<", 1)) {
    syntax::Type result{.kind = syntax::Type::Kind::Collection, .name = in_.take().span};
    in_.take();
    result.parts = {type()};
    if (in_.accept(",")) result.arguments = {{std::nullopt, sum()}};
    in_.expect(">");
    return result;
  }
  // Only what follows the parentheses tells a tuple from the start of a range.
  std::size_t after = 0;
  for (int depth = 0; in_.at("(") && (depth > 0 || after == 0) && !in_.at(Token::Kind::End, after); ++after) {
    depth += (in_.at("(", after) ? 1 : 0) - (in_.at(")", after) ? 1 : 0);
  }
  const auto then = [&](auto... texts) { return (in_.at(texts, after) || ...); };
  if (!then("..", "..<", "+", "-", "*", "/", "%") && in_.accept("(")) {
    syntax::Type result{syntax::Type::Kind::Tuple};
    for (bool more = true; more; more = in_.accept(",")) result.parts.push_back(type());
    close(")", first);
    return result.parts.size() == 1 ? *result.parts.front() : result;
  }
  if (!in_.at(Token::Kind::Identifier) && !in_.at(Token::Kind::Number) && !in_.at("-") && !in_.at("("))
    in_.expected("a type");
  const ExprPtr start = sum();
  if (in_.at("..") || in_.at("..<")) {
    const Token& op = in_.take();
    return {.kind = syntax::Type::Kind::Range,
            .arguments = {{std::nullopt, finished({Expr::Kind::Range, {}, {start, sum()}, op.span, op.text}, first)}}};
  }
  if ((start->kind != Expr::Kind::Word && start->kind != Expr::Kind::Call) || !start->operands.empty()) {
    if (in_.at("..=")) in_.expected("'..'");
    throw InputError(start->span, "expected a type; a range is written 0..N, and an array [Index]T");
  }
  return {.kind = syntax::Type::Kind::Named, .name = start->name_span(), .arguments = start->arguments};
}

}  // namespace weft::weftlang
