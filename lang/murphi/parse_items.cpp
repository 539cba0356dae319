#include <fmt/format.h>

#include <utility>

#include "base/diagnostic.h"
#include "lang/murphi/parser.h"

namespace weft::murphi {

using syntax::Item;
using syntax::Type;

std::vector<Item> Parser::model() {
  std::vector<Item> items;
  for (in_.skip_semicolons(); !in_.at(Token::Kind::End); in_.skip_semicolons()) part([&] { top_item(items); });
  return items;
}

std::vector<Item> Parser::parse_with_recovery() {
  recovers_ = true;
  return model();
}

/// Goes past the next semicolon, or to the next word that opens an item or closes something.
void Parser::recover(std::size_t start) {
  if (in_.position() == start) in_.take();
  const auto at = [&](auto... words) { return (in_.at(words) || ...); };
  while (!in_.at(Token::Kind::End) && !in_.skip_semicolons() &&
         !at("const", "type", "var", "procedure", "function", "rule", "ruleset", "startstate", "invariant") &&
         (!in_.at(Token::Kind::Keyword) || !in_.peek().text.starts_with("end")))
    in_.take();
}

void Parser::top_item(std::vector<Item>& items) {
  if (in_.at("procedure") || in_.at("function")) {
    items.push_back(routine());
  } else if (in_.at("externfun") || in_.at("externproc") || in_.at("pctl")) {
    throw InputError(in_.peek().span, fmt::format("'{}' is not supported", in_.peek().text));
  } else if (!declarations(items) && !rule_item(items)) {
    in_.expected("a declaration, a procedure, a rule or a property");
  }
}

bool Parser::declarations(std::vector<Item>& items) {
  if (!in_.at("const") && !in_.at("type") && !in_.at("var")) return false;
  const std::string section = in_.take().text;
  for (in_.skip_semicolons(); at_declared_names(); in_.skip_semicolons()) {
    const Span first = in_.peek().span;
    part([&] {
      if (section == "const") items.push_back({syntax::Constants{defined()}, first, in_.since(first)});
      if (section == "type") items.push_back({syntax::Types{typed()}, first, in_.since(first)});
      if (section == "var") items.push_back({syntax::Variables{typed()}, first, in_.since(first)});
    });
  }
  return true;
}

bool Parser::at_declared_names() const {
  if (in_.at(Token::Kind::Keyword) && in_.at(":", 1)) in_.expected("a name");
  if (!in_.at(Token::Kind::Identifier)) return false;
  if (in_.at("=", 1)) throw InputError(in_.peek(1).span, "a declaration is written 'name: ...', not with '='");
  return in_.at(":", 1) || in_.at(",", 1);
}

std::vector<syntax::Name> Parser::declared_names() {
  std::vector<syntax::Name> names{in_.expect_name()};
  while (in_.accept(",") && !in_.at(":")) names.push_back(in_.expect_name());
  in_.expect(":");
  return names;
}

syntax::Typed Parser::typed() { return {declared_names(), type()}; }
syntax::Defined Parser::defined() { return {declared_names(), expression()}; }

std::vector<syntax::Defined> Parser::aliases() {
  std::vector<syntax::Defined> list;
  for (; in_.at(Token::Kind::Identifier); in_.skip_semicolons()) list.push_back(defined());
  return list;
}

Item Parser::routine() {
  const Token& keyword = in_.take();
  syntax::Routine result{.name = in_.expect_name()};
  routines_.insert(result.name.text());
  in_.expect("(");
  for (; !in_.accept(")"); in_.skip_semicolons()) {
    if (in_.at(",")) throw InputError(in_.peek().span, "parameters are separated by ';', not ','");
    const bool by_reference = in_.accept("var");
    result.parameters.push_back({typed(), by_reference});
  }
  if (in_.accept(":")) result.result = type();
  in_.skip_semicolons();
  body(result.declarations, result.body);
  result.end = in_.peek().span;
  // To Rumur the two words mean the same.
  if (!in_.accept("endfunction") && !in_.accept("endprocedure")) expect_end(keyword.text, keyword.span);
  return {std::move(result), keyword.span, in_.since(keyword.span)};
}

void Parser::body(std::vector<Item>& locals, syntax::Block& statements) {
  while (declarations(locals)) continue;
  in_.accept("begin");
  statements = block();
}

bool Parser::rule_item(std::vector<Item>& items) {
  const Span first = in_.peek().span;
  if (in_.at("rule") || in_.at("startstate")) {
    items.push_back({rule(), first});
  } else if (in_.at("ruleset") || in_.at("alias") || in_.at("choose")) {
    items.push_back({rule_group(), first});
  } else if (at_property()) {
    items.push_back({property(), first});
  } else {
    return false;
  }
  items.back().whole = in_.since(first);
  return true;
}

syntax::Rule Parser::rule() {
  const Token& keyword = in_.take();
  syntax::Rule result{.is_start = keyword.text == "startstate"};
  // A number is a priority, unless an operator after it makes it the start of the guard.
  const bool operator_follows = in_.at(Token::Kind::Punctuation, 1) && !in_.at("(", 1) && !in_.at("!", 1);
  if (!result.is_start && in_.at(Token::Kind::Number) && !operator_follows) result.priority = number();
  result.name = in_.accept_string().value_or("");
  if (!result.is_start) result.guard = guard();
  body(result.declarations, result.body);
  expect_end(keyword.text, keyword.span);
  return result;
}

syntax::ExprPtr Parser::guard() {
  const bool starts_expression =
      in_.at("forall") || in_.at("exists") || in_.at("true") || in_.at("false") || in_.at("isundefined");
  if ((in_.at(Token::Kind::Keyword) && !starts_expression) || in_.at(";")) return nullptr;
  if (at_property() && (!in_.at(Token::Kind::Punctuation, 1) || in_.at("(", 1) || in_.at("!", 1))) return nullptr;
  if (at_builtin("multisetremovepred")) return nullptr;

  // Without `begin`, a first statement starts as a guard would.
  const std::size_t start = in_.position();
  syntax::ExprPtr condition = expression();
  if (in_.accept("==>")) return condition;
  const bool call_ends = in_.at(";") || in_.at("end") || in_.at("endrule");
  if (call_ends && condition->op == "=")
    throw InputError(condition->name, "'=' compares; did you mean ':=' to assign?");
  if (!in_.at(":=") && (condition->kind != syntax::Expr::Kind::Call || !call_ends))
    in_.expected("'==>' after the guard");
  in_.rewind(start);
  return nullptr;
}

syntax::RuleGroup Parser::rule_group() {
  const Cursor::Nesting nesting(in_);
  const Token& keyword = in_.take();
  syntax::RuleGroup group;
  if (keyword.text == "ruleset") group.quantifiers = quantifiers();
  if (keyword.text == "choose") group.quantifiers.push_back(slot_quantifier());
  if (keyword.text == "alias") group.aliases = aliases();
  expect_do();
  in_.skip_semicolons();
  for (bool more = true; more; in_.skip_semicolons()) part([&] { more = rule_item(group.items); });
  expect_end(keyword.text, keyword.span);
  return group;
}

syntax::TypePtr Parser::type() {
  const Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  if (at_builtin("real")) throw InputError(first, "real numbers are not supported");
  Type result = constructed_type();
  if (result.kind == Type::Kind::Range) {
    const bool starts_bound = in_.at(Token::Kind::Identifier) || in_.at(Token::Kind::Number) || in_.at("(") ||
                              in_.at("-") || in_.at("+") || in_.at("~") || in_.at("true") || in_.at("false");
    if (!starts_bound) in_.expected("a type");
    result.numbers.push_back(expression());
    if (result.numbers.front()->kind == syntax::Expr::Kind::Identifier && !in_.at("..")) {
      return std::make_unique<const Type>(Type{Type::Kind::Named, result.numbers.front()->name});
    }
    in_.expect("..");
    result.numbers.push_back(expression());
  }
  result.span = in_.since(first);
  return std::make_unique<const Type>(std::move(result));
}

void Parser::members(Type& type) {
  in_.expect("{");
  while (!in_.accept("}")) {
    if (type.kind == Type::Kind::Enum) type.cases.push_back(in_.expect_name());
    if (type.kind == Type::Kind::Union) type.parts.push_back(this->type());
    if (!in_.accept(",") && !in_.at("}")) in_.expected("',' or '}'");
  }
}

/// A type that starts with a word of its own; otherwise an empty Range, with nothing taken.
Type Parser::constructed_type() {
  const Span first = in_.peek().span;
  Type result{Type::Kind::Range};
  if (in_.accept("boolean")) {
    result.kind = Type::Kind::Boolean;
  } else if (in_.accept("scalarset")) {
    result.kind = Type::Kind::Scalarset;
    in_.expect("(");
    result.numbers.push_back(expression());
    in_.expect(")");
  } else if (in_.accept("record")) {
    result.kind = Type::Kind::Record;
    for (in_.skip_semicolons(); at_declared_names(); in_.skip_semicolons()) result.fields.push_back(typed());
    expect_end("record", first);
  } else if (in_.at("enum") || (in_.at("union") && in_.at("{", 1))) {
    result.kind = in_.take().text == "enum" ? Type::Kind::Enum : Type::Kind::Union;
    members(result);
  } else if (in_.at("array") || (in_.at("multiset") && in_.at("[", 1))) {
    result.kind = in_.take().text == "array" ? Type::Kind::Array : Type::Kind::Multiset;
    in_.expect("[");
    if (result.kind == Type::Kind::Array) result.parts.push_back(type());
    if (result.kind == Type::Kind::Multiset) result.numbers.push_back(expression());
    in_.expect("]");
    in_.expect("of");
    result.parts.push_back(type());
  }
  return result;
}

}  // namespace weft::murphi
