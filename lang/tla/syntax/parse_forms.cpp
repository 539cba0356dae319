// The expressions that start with a keyword or a bracket.

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/diagnostic.h"
#include "lang/tla/syntax/parser.h"

namespace weft::tla::syntax {

const Node* Parser::keyword_form() {
  if (at("IF")) return conditional();
  if (at("CASE")) return cases();
  if (at("LET")) return let();
  if (at_any(R"(\A \E \AA \EE CHOOSE)")) return quantifier();
  if (at_any("WF_ SF_")) return fairness();
  if (at("LAMBDA")) throw InputError(peek().span, "a LAMBDA can only be the argument of an operator");
  expected("an expression");
}

const Node* Parser::conditional() {
  const Span first = take().span;
  Nodes operands{expression()};
  for (const std::string_view keyword : {"THEN", "ELSE"}) {
    expect(keyword);
    operands.push_back(expression());
  }
  return form(Op::If, first, std::move(operands));
}

const Node* Parser::cases() {
  const Span first = take().span;
  Nodes operands;
  do {
    if (operands.empty() || !accept("OTHER")) operands.push_back(expression());
    expect("->");
    operands.push_back(expression());
  } while (operands.size() % 2 == 0 && in_item() && accept("[]"));
  return form(Op::Case, first, std::move(operands));
}

const Node* Parser::let() {
  const Span first = take().span;
  std::vector<const Declaration*> definitions;
  do {
    accept("LOCAL");
    if (accept("RECURSIVE")) {
      for (const Declaration* announced : signatures(Declaration::Kind::Recursive)) definitions.push_back(announced);
    } else if (at_definition() || (definitions.empty() && !at("INSTANCE"))) {
      definitions.push_back(&definition());
    } else {
      expected(definitions.empty() ? "a name for the instance" : "'IN' or another definition");
    }
  } while (!accept("IN"));
  const Node* body = expression();
  return add(
      {.kind = Node::Kind::Let, .span = since(first), .operands = {body}, .definitions = std::move(definitions)});
}

const Node* Parser::quantifier() {
  const Token& keyword = take();
  Node node{.op = keyword.text == "\\A" ? Op::Forall : Op::Exists, .binders = binders(false)};
  if (keyword.text == "CHOOSE") {
    node.op = Op::Choose;
    if (node.binders.size() > 1)
      throw InputError(node.binders[1].names[0]->span, "CHOOSE binds one name, or one tuple");
  }
  expect(":");
  node.operands = {expression()};
  node.span = since(keyword.span);
  if (keyword.text == "\\AA" || keyword.text == "\\EE")
    node.text =
        fmt::format("'{}' cannot be checked; check the formula within it, with a refinement mapping for what it hides",
                    keyword.span.text());
  else if (node.binders.front().set == nullptr)
    node.text = fmt::format("'{0}' cannot be evaluated without a set to range over, as in '{0} x \\in S : ...'",
                            keyword.span.text());
  if (!node.text.empty()) node.kind = Node::Kind::Refused;
  return add(std::move(node));
}

const Node* Parser::lambda() {
  const Span first = take().span;
  std::vector<Binder> parameters;
  do parameters.push_back({.names = {&declare_name(Declaration::Kind::Bound)}});
  while (accept(","));
  expect(":");
  const Node* body = expression();
  return form(Op::Lambda, first, {body}, std::move(parameters));
}

const Node* Parser::fairness() {
  const Descent descent(*this);
  const Token& keyword = take();
  const Span first = peek().span;
  const Node* subscript = primary();
  const Node* action = nullptr;
  if (subscript->kind == Node::Kind::Name && subscript->parts.back().arguments.size() == 1 && !at("(")) {
    // `WF_v(A)` has been read as if `v` were applied to `A`.
    Node name = *subscript;
    action = std::exchange(name.parts.back().arguments, {}).front();
    name.span = first.through(name.parts.back().span);
    subscript = add(std::move(name));
  } else {
    expect("(");
    action = expression();
    expect(")");
  }
  return form(keyword.text == "WF_" ? Op::WeakFairness : Op::StrongFairness, keyword.span, {action, subscript});
}

const Node* Parser::braces() {
  const Span first = take().span;
  if (accept("}")) return form(Op::Set, first, {});
  // Only what follows it tells `{x \in S : p}` from `{x \in S}`.
  const std::size_t start = position();
  Binder filtered = at_binder() ? pattern() : Binder{};
  const Token& membership = peek();
  rewind(start);
  Nodes operands = expressions();
  if (operands.size() > 1 || !accept(":")) {
    expect("}");
    return form(Op::Set, first, std::move(operands));
  }
  const std::vector<Part>& parts = operands.front()->parts;
  if (!filtered.names.empty() && !parts.empty() && parts.front().span.begin == membership.span.begin) {
    filtered.set = parts.front().arguments.back();
    const Node* condition = expression();
    expect("}");
    return form(Op::Filter, first, {condition}, {std::move(filtered)});
  }
  std::vector<Binder> bound = binders(true);
  expect("}");
  return form(Op::Map, first, std::move(operands), std::move(bound));
}

const Node* Parser::brackets() {
  const bool is_function = at_function();
  const Span first = take().span;
  if (at("|->", 1)) return record(first, Op::Record, "|->");
  if (at(":", 1)) return record(first, Op::RecordSet, ":");
  if (is_function) {
    std::vector<Binder> bound = binders(true);
    expect("|->");
    const Node* value = expression();
    expect("]");
    return form(Op::Function, first, {value}, std::move(bound));
  }
  const Node* left = expression();
  if (accept("EXCEPT")) return except(first, left);
  if (accept("]_")) {
    const Descent descent(*this);
    const Node* subscript = primary();
    return form(Op::StepOrStutter, first, {left, subscript});
  }
  if (!accept("->")) expected("'->', 'EXCEPT' or ']_'");
  const Node* range = expression();
  expect("]");
  return form(Op::FunctionSet, first, {left, range});
}

const Node* Parser::record(Span first, Op op, std::string_view separator) {
  Nodes operands;
  std::set<std::string_view> fields;
  do {
    const Node* name = field();
    if (!fields.insert(name->text).second)
      throw InputError(name->span, fmt::format("the field '{}' is given twice", name->text));
    expect(separator);
    operands.insert(operands.end(), {name, expression()});
  } while (accept(","));
  expect("]");
  return form(op, first, std::move(operands));
}

const Node* Parser::except(Span first, const Node* function) {
  std::vector<Node> clauses;
  do {
    expect("!");
    Declaration& old_value = declare(Declaration::Kind::Bound, previous());
    old_value.name = "@";
    Node clause{.op = Op::Except, .operands = {nullptr}, .binders = {{.names = {&old_value}}}};
    do clause.operands.push_back(key());
    while (at_any("[ ."));
    expect("=");
    clause.operands.push_back(expression());
    clauses.push_back(std::move(clause));
  } while (accept(","));
  expect("]");
  for (Node& clause : clauses) {
    clause.operands.front() = function;
    clause.span = since(first);
    function = add(std::move(clause));
  }
  return function;
}

const Node* Parser::tuple() {
  const Span first = take().span;
  Nodes operands = at(">>") ? Nodes() : expressions();
  if (operands.size() == 1 && accept(">>_")) {
    const Descent descent(*this);
    operands.push_back(primary());
    return form(Op::StepThatChanges, first, std::move(operands));
  }
  expect(">>");
  return form(Op::Tuple, first, std::move(operands));
}

/// Reads `x` or `<<x, y>>`.
Binder Parser::pattern() {
  Binder binder{.is_tuple = accept("<<")};
  do binder.names.push_back(&declare_name(Declaration::Kind::Bound));
  while (binder.is_tuple && accept(","));
  if (binder.is_tuple) expect(">>");
  return binder;
}

/// Either all of the result have sets, or none.
std::vector<Binder> Parser::binders(bool need_sets) {
  std::vector<Binder> all;
  do {
    const std::size_t group = all.size();
    do all.push_back(pattern());
    while (accept(","));
    if (!need_sets && group == 0 && !at("\\in")) break;
    expect("\\in");
    const Node* set = expression();
    for (std::size_t i = group; i < all.size(); ++i) all[i].set = set;
  } while (accept(","));
  return all;
}

bool Parser::at_binder() const {
  if (!at("<<")) return at(Token::Kind::Identifier) && at("\\in", 1);
  std::size_t ahead = 1;
  while (at(Token::Kind::Identifier, ahead) && at(",", ahead + 1)) ahead += 2;
  return at(Token::Kind::Identifier, ahead) && at(">>", ahead + 1) && at("\\in", ahead + 2);
}

/// Tells `[x \in S |-> e]` from an action such as `[x \in S /\ A]_v`.
bool Parser::at_function() const {
  return (at("<<", 1) || at_any("\\in ,", 2)) && at("|->", end_of_brackets(0, "|->"));
}

}  // namespace weft::tla::syntax
