// Modules, and the declarations and definitions in them.

#include <utility>

#include "base/diagnostic.h"
#include "lang/tla/syntax/parser.h"

namespace weft::tla::syntax {

const Module& Parser::module() {
  const Descent descent(*this);
  Module& module = file_.modules.emplace_back();
  Module* const outer = std::exchange(module_, &module);
  module.is_nested = outer != nullptr;
  const Span first = expect("----");
  expect("MODULE");
  module.name = expect_name();
  expect("----");
  if (accept("EXTENDS")) {
    do module.extended.push_back(expect_name());
    while (accept(","));
  }
  while (!accept("====")) unit();
  module.whole = since(first);
  module_ = outer;
  return module;
}

void Parser::unit() {
  using enum Declaration::Kind;
  if (at("----") && at("MODULE", 1)) {
    Declaration& nested = declare(Module, peek(2));
    nested.inner = &module();
    nested.whole = nested.inner->whole;
    add_unit(nested);
  } else if (accept_any("CONSTANT CONSTANTS")) {
    for (Declaration* constant : signatures(Constant)) add_unit(*constant);
  } else if (accept_any("VARIABLE VARIABLES")) {
    do add_unit(declare_name(Variable));
    while (accept(","));
  } else if (accept("RECURSIVE")) {
    for (Declaration* announced : signatures(Recursive)) add_unit(*announced);
  } else if (at_any("ASSUME ASSUMPTION")) {
    add_unit(statement(Assumption));
  } else if (at_any("AXIOM THEOREM LEMMA PROPOSITION COROLLARY")) {
    add_unit(theorem());
  } else if (accept_any("USE HIDE")) {
    facts();
  } else if (!accept("----")) {
    const bool is_local = accept("LOCAL");
    Declaration& defined = definition();
    defined.is_local = is_local;
    add_unit(defined);
  }
}

void Parser::add_unit(Declaration& unit) {
  unit.module = module_;
  module_->units.push_back(&unit);
}

Declaration& Parser::declare(Declaration::Kind kind, const Token& name) {
  return file_.declarations.emplace_back(
      Declaration{.kind = kind, .name = name.text, .span = name.span, .whole = name.span});
}

Declaration& Parser::declare_name(Declaration::Kind kind) {
  expect_name();
  return declare(kind, previous());
}

/// Reads `x`, `F(_, _)`, `_ + _`, `-. _` or `_ ^+`.
Declaration& Parser::signature(Declaration::Kind kind) {
  const Span first = peek().span;
  std::vector<const Declaration*> parameters;
  const auto placeholder = [&] {
    expect("_");
    parameters.push_back(&declare(Declaration::Kind::Bound, previous()));
  };
  const Token* name = &peek();
  if (at("_")) {
    placeholder();
    const bool is_infix = at(Fixity::Infix);
    if (!is_infix && !at(Fixity::Postfix)) expected("an infix or a postfix operator");
    name = &take();
    if (is_infix) placeholder();
  } else if (at(Fixity::Prefix)) {
    take();
    placeholder();
  } else {
    expect_name();
    if (accept("(")) {
      do placeholder();
      while (accept(","));
      expect(")");
    }
  }
  Declaration& declared = declare(kind, *name);
  declared.parameters = std::move(parameters);
  declared.whole = since(first);
  return declared;
}

std::vector<Declaration*> Parser::signatures(Declaration::Kind kind) {
  std::vector<Declaration*> declared;
  do declared.push_back(&signature(kind));
  while (accept(","));
  return declared;
}

Declaration& Parser::definition() {
  const Span first = peek().span;
  Declaration& defined =
      at("INSTANCE") ? file_.declarations.emplace_back(Declaration{.span = first}) : definition_head();
  if (defined.kind == Declaration::Kind::Function) {
    expect("[");
    std::vector<Binder> bound = binders(true);
    expect("]");
    expect("==");
    const Node* value = expression();
    defined.body =
        add({.op = Op::Function, .span = since(first), .number = 1, .operands = {value}, .binders = std::move(bound)});
  } else if (at("INSTANCE")) {
    instance(defined);
  } else {
    defined.body = expression();
  }
  defined.whole = since(first);
  return defined;
}

/// Reads through the `==` of an operator, or up to the `[` of a function.
Declaration& Parser::definition_head() {
  using enum Declaration::Kind;
  std::vector<const Declaration*> parameters;
  const Token* name = &peek();
  if (at(Fixity::Prefix) && at("==", 2)) {
    take();
    parameters = {&declare_name(Bound)};
  } else if (!at(Token::Kind::Identifier)) {
    expected("a definition");
  } else if (at("[", 1)) {
    return declare_name(Function);
  } else if ((at(Fixity::Infix, 1) && at("==", 3)) || at(Fixity::Postfix, 1)) {
    parameters = {&declare_name(Bound)};
    name = &take();
    if (!at("==")) parameters.push_back(&declare_name(Bound));
  } else {
    take();
    if (accept("(")) {
      for (const Declaration* parameter : signatures(Bound)) parameters.push_back(parameter);
      expect(")");
    }
  }
  expect("==");
  Declaration& defined = declare(Operator, *name);
  defined.parameters = std::move(parameters);
  return defined;
}

void Parser::instance(Declaration& declaration) {
  const Descent descent(*this);
  expect("INSTANCE");
  declaration.kind = Declaration::Kind::Instance;
  declaration.instantiated = expect_name();
  module_->instantiated.push_back(declaration.instantiated);
  if (!accept("WITH")) return;
  do {
    if (!at(Token::Kind::Identifier) && operator_at() == nullptr) expected("a constant or a variable of the module");
    const Token& name = take();
    expect("<-");
    declaration.substitutions.push_back({{name.text, name.span, {}}, argument()});
  } while (accept(","));
}

Declaration& Parser::statement(Declaration::Kind kind) {
  const Span first = take().span;
  const bool is_named = at("==", 1);
  Declaration& stated =
      is_named ? declare_name(kind) : file_.declarations.emplace_back(Declaration{.kind = kind, .span = first});
  if (is_named) take();
  stated.body = kind == Declaration::Kind::Theorem ? claim() : expression();
  stated.whole = since(first);
  return stated;
}

}  // namespace weft::tla::syntax
