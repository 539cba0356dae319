#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {

using Kind = syntax::Decl::Kind;

Parser::Parser(const Source& source) : in_(tokenize(source), hint) {
  for (std::size_t i = 0; !in_.at(Token::Kind::End, i); ++i)
    missing_braces_ += (in_.at("{", i) ? 1 : 0) - (in_.at("}", i) ? 1 : 0);
}

std::vector<syntax::DeclPtr> Parser::file() {
  std::vector<syntax::DeclPtr> all = parse_with_recovery();
  if (!errors_.empty()) throw InputError(errors_);
  return all;
}

std::vector<syntax::DeclPtr> Parser::parse_with_recovery() {
  std::vector<syntax::DeclPtr> all = declarations(Within::File);
  while (in_.at("}")) {
    errors_.push_back(Diagnostic::at(in_.take().span, "this '}' closes nothing"));
    std::ranges::move(declarations(Within::File), std::back_inserter(all));
  }
  return all;
}

std::vector<syntax::DeclPtr> Parser::declarations(Within within) {
  std::vector<syntax::DeclPtr> list;
  each_line(within, [&] {
    const Span first = in_.peek().span;
    const auto decl = std::make_shared<Decl>(declaration(within));
    decl->span = in_.since(first);
    list.push_back(decl);
  });
  return list;
}

syntax::Decl Parser::declaration(Within within) {
  const Span first = in_.peek(in_.at("override") ? 1 : 0).span;
  Decl decl{.name = first};
  temporal_names_.reset();
  if (within == Within::Variant && in_.at("=", 1)) {
    decl = {.kind = Kind::Setting, .name = in_.expect_name()};
    in_.take();
    decl.value = expression();
    return decl;
  }
  decl.overrides = in_.accept("override");
  modifiers(decl);
  const bool parsed = value_declaration(decl, within) || behaviour(decl, within) ||
                      (within < Within::Node &&
                       (type_declaration(decl) || property(decl) || specification(decl) || directive(decl, within)));
  if (!parsed && within == Within::Spec) in_.expected("'var', 'init', 'rule' or 'fn'");
  if (!parsed) in_.expected(within >= Within::Node ? "'var', 'fn', 'rule' or 'on'" : "a declaration");
  check_modifiers(decl, first, within);
  return decl;
}

void Parser::modifiers(Decl& decl) {
  const std::array<std::pair<std::string_view, bool*>, 5> flags{{{"ghost", &decl.ghost},
                                                                 {"atomic", &decl.atomic},
                                                                 {"durable", &decl.durable},
                                                                 {"optional", &decl.optional},
                                                                 {"strong", &decl.strong}}};
  while (std::ranges::any_of(flags, [&](const auto& flag) { return in_.accept(flag.first) && (*flag.second = true); }))
    continue;
}

void Parser::check_modifiers(const Decl& decl, Span first, Within within) {
  if (decl.overrides && within == Within::Variant)
    throw InputError(first, "a variant replaces declarations without 'override'");
  if (decl.overrides && within >= Within::Node)
    throw InputError(first, "'override' stands at the top level, as in 'override fn Site.ask'");
  if (decl.overrides && (decl.kind == Kind::Import || decl.kind >= Kind::Variant))
    throw InputError(first, fmt::format("there is no 'override {}'", first.text()));
  if ((decl.ghost || decl.atomic || decl.durable) && decl.kind != Kind::Var)
    throw InputError(first, fmt::format("only a variable can be '{}'", first.text()));
  if ((decl.optional || decl.strong) && decl.kind != Kind::Rule && decl.kind != Kind::Handler) {
    throw InputError(first, fmt::format("only a rule or a handler can be '{}'", first.text()));
  }
  if (decl.optional && decl.strong) throw InputError(first, "a step cannot be both optional and strongly fair");
}

/// Outside a node, `Site.name` is a member of a node.
void Parser::named(Decl& decl, Within within) {
  decl.name = in_.expect_name();
  if (within >= Within::Node || !in_.accept(".")) return;
  decl.owner = decl.name;
  decl.name = in_.expect_name();
}

bool Parser::value_declaration(Decl& decl, Within within) {
  if (in_.accept("var")) {
    decl.kind = Kind::Var;
    named(decl, within);
    if (in_.at(",")) throw InputError(in_.peek().span, "declare one variable at a time");
    if (in_.accept(":")) decl.type = type();
    if (!decl.type && !in_.at("=")) in_.expected("':' and a type");
    if (in_.accept("=")) decl.value = expression();
    return true;
  }
  if (within >= Within::Node || (!in_.at("param") && !in_.at("const"))) return false;
  decl.kind = in_.take().text == "param" ? Kind::Param : Kind::Const;
  decl.name = in_.expect_name();
  if (in_.at(":") && in_.at(Token::Kind::Number, 1) && !in_.at("..", 2))
    throw InputError(in_.peek().span, "a constant is written 'const N = 3'");
  if (in_.accept(":")) decl.type = type();
  in_.expect("=");
  decl.value = expression();
  return true;
}

bool Parser::type_declaration(Decl& decl) {
  if (!in_.at("type") && !in_.at("enum") && !in_.at("struct") && !in_.at("message")) return false;
  const std::string keyword = in_.take().text;
  decl.name = in_.expect_name();
  if (keyword == "type") {
    decl.kind = Kind::Type;
    in_.expect("=");
    decl.type = type();
  } else if (keyword == "message") {
    decl.kind = Kind::Message;
    if (accept_on_line("(")) decl.parameters = typed_list(")", Ghosts::Allowed);
  } else if (keyword == "struct") {
    decl.kind = Kind::Struct;
    in_.expect("{");
    decl.parameters = typed_list("}");
  } else {
    decl.kind = Kind::Enum;
    const Span opening = in_.expect("{");
    for (bool more = true; more && !in_.at("}"); more = in_.accept(",") || in_.peek().starts_line) {
      syntax::Case& added = decl.cases.emplace_back(syntax::Case{in_.expect_name()});
      if (in_.accept("(")) added.fields = typed_list(")");
    }
    close("}", opening);
  }
  return true;
}

bool Parser::behaviour(Decl& decl, Within within) {
  if (in_.accept("fn")) {
    decl.kind = Kind::Function;
    named(decl, within);
    if (const std::string_view name = decl.name.text(); name == "await" || name == "assert")
      throw InputError(decl.name, fmt::format("'{}(...)' has a meaning of its own; choose another name", name));
    in_.expect("(");
    decl.parameters = typed_list(")");
    if (in_.at(":")) throw InputError(in_.peek().span, "the type of the result follows '->'");
    if (in_.accept("->")) decl.type = type();
    if (in_.accept("implements")) decl.implements = operation_name();
    decl.body = block();
    return true;
  }
  if (within < Within::Node && (in_.at("node") || in_.at("thread"))) {
    actor(decl, within);
    return true;
  }
  if (in_.at("on") && within != Within::Spec) {
    handler(decl, within);
  } else if (in_.at("rule") || (in_.at("init") && within != Within::Node)) {
    decl.name = in_.take().span;
    decl.kind = decl.name.text() == "rule" ? Kind::Rule : Kind::Init;
    if (decl.kind == Kind::Rule) named(decl, within);
    if (in_.accept("(")) decl.parameters = typed_list(")");
  } else {
    return false;
  }
  if (in_.at("if")) throw InputError(in_.peek().span, "a guard starts with 'when'");
  if (decl.kind != Kind::Init && in_.previous().span.begin == decl.name.begin && amendment(decl, within)) return true;
  if (in_.accept("when")) decl.guard = head();
  decl.body = block();
  return true;
}

/// Does a patch end before its body?
bool Parser::amendment(Decl& decl, Within within) const {
  const bool ends = in_.at("}") || in_.at(";") || in_.at(Token::Kind::End) || !on_line();
  decl.amends = (within == Within::Variant || decl.overrides) && ends && !in_.at("{") && !in_.at("when");
  return decl.amends;
}

void Parser::handler(Decl& decl, Within within) {
  in_.take();
  decl.kind = Kind::Handler;
  named(decl, within);
  if (within < Within::Node && !decl.owner)
    throw InputError(decl.name, "say whose handler it is, as in 'on Site.Request'");
  const bool has_fields = in_.accept("(");
  decl.message = {.kind = has_fields ? syntax::Pattern::Kind::Case : syntax::Pattern::Kind::Word,
                  .span = decl.name,
                  .name = decl.name};
  if (has_fields) decl.message->parts = pattern_list();
  if (!in_.accept("from")) return;
  decl.sender = in_.expect_name();
  const Span opening = in_.peek().span;
  if (!in_.accept("[")) return;
  decl.from = pattern();
  close("]", opening);
}

void Parser::actor(Decl& decl, Within within) {
  decl.kind = in_.take().text == "node" ? Kind::Node : Kind::Thread;
  decl.name = in_.expect_name();
  if (in_.accept("[")) decl.parameters = typed_list("]");
  if (decl.parameters.size() > 1) throw InputError(decl.parameters[1].name, "there is one index at most");
  if (decl.kind == Kind::Thread) {
    decl.body = block();
    return;
  }
  if (in_.at("crashes")) decl.value = postfix();
  if (decl.value && !decl.value->operands.empty())
    throw InputError(decl.value->span, "say how often, as in 'crashes(at_most: 1)'");
  if (decl.value && decl.parameters.empty() && amendment(decl, within)) return;
  const Span opening = in_.expect("{");
  decl.members = declarations(Within::Node);
  close_body(opening);
}

bool Parser::property(Decl& decl) {
  constexpr auto keywords = std::to_array<std::pair<std::string_view, Kind>>({{"invariant", Kind::Invariant},
                                                                              {"final", Kind::Final},
                                                                              {"reachable", Kind::Reachable},
                                                                              {"possible", Kind::Possible},
                                                                              {"liveness", Kind::Liveness},
                                                                              {"step", Kind::Step},
                                                                              {"constraint", Kind::Constraint}});
  const auto* const keyword = std::ranges::find_if(keywords, [&](const auto& each) { return in_.at(each.first); });
  if (keyword == keywords.end()) return false;
  decl.kind = keyword->second;
  decl.name = in_.take().span;
  if (decl.kind != Kind::Constraint || in_.at(":", 1)) {
    if (!in_.at(":", 1) && (!in_.at("(", 1) || !in_.at(":", 3)))
      in_.expected(fmt::format("a name and ':', as in '{} safe: ...'", keyword->first));
    decl.name = in_.expect_name();
    if (decl.kind == Kind::Constraint && decl.name.text() == "constraint")
      throw InputError(decl.name, "'constraint' stands for a constraint without a name; choose another");
    if (in_.accept("(")) decl.parameters = typed_list(")");
    in_.expect(":");
  }
  if (decl.kind == Kind::Liveness) {
    liveness(decl);
  } else {
    decl.value = head();
    if (in_.at("~>") || (on_line() && (in_.at("until") || in_.at("unless"))))
      throw InputError(in_.peek().span, fmt::format("'{}' belongs in a 'liveness' property", in_.peek().text));
  }
  return true;
}

/// Only the declarations tell whether `always` is a name, so a formula is read in each way.
void Parser::liveness(Decl& decl) {
  const std::size_t start = in_.position();
  formula_start_ = start + (in_.at("eventually") ? 1 : 0);
  if ((in_.at("always") && in_.at("eventually", 1)) || (in_.at("eventually") && in_.at("always", 1)))
    formula_start_ = start + 2;
  const std::size_t errors = errors_.size();
  std::size_t end = start;
  for (std::size_t names = 0; names < std::size_t{1} << syntax::temporal_words.size(); ++names) {
    in_.rewind(start);
    temporal_names_ = names;
    try {
      const ExprPtr formula = head();
      if (errors_.size() > errors) throw InputError(errors_[errors]);
      if (!at_end_of_statement() && in_.previous().text != "}") in_.expected("the end of the line");
      decl.readings.emplace_back(formula);
      if (!decl.value) std::tie(decl.value, end) = std::pair(formula, in_.position());
    } catch (const InputError& error) {
      decl.readings.emplace_back(error.errors().front());
      if (names == 0) end = in_.position();
    }
    errors_.resize(errors);
  }
  in_.rewind(end);
  if (!decl.value) throw InputError(std::get<Diagnostic>(decl.readings.front()));
}

bool Parser::specification(Decl& decl) {
  if (!in_.at("spec") && !in_.at("refines") && !in_.at("linearizable")) return false;
  const std::string keyword = in_.take().text;
  decl.name = in_.expect_name();
  decl.kind = Kind::Linearizable;
  if (keyword == "linearizable") return true;
  const Span opening = in_.expect("{");
  decl.kind = keyword == "spec" ? Kind::Spec : Kind::Refines;
  if (decl.kind == Kind::Spec) {
    decl.members = declarations(Within::Spec);
  } else {
    each_line(Within::Block, [&] {
      for (bool more = true; more; more = in_.accept(",") && !in_.at("}")) {
        const Span name = in_.expect_name();
        in_.expect("=");
        decl.mapping.push_back({name, expression()});
      }
    });
  }
  close_body(opening);
  return true;
}

syntax::ExprPtr Parser::operation_name() {
  const Span spec = in_.expect_name();
  const ExprPtr owner = finished({.kind = Expr::Kind::Word, .name = spec}, spec);
  if (!in_.accept(".")) in_.expected("'.' and a function of the spec, as in 'Stack.push'");
  return finished({.kind = Expr::Kind::Call, .operands = {owner}, .name = in_.expect_name()}, spec);
}

bool Parser::directive(Decl& decl, Within within) {
  if (in_.at("network") || in_.at("memory")) {
    decl.kind = in_.take().text == "network" ? Kind::Network : Kind::Memory;
    decl.value = expression();
  } else if (in_.accept("expect")) {
    decl.kind = Kind::Expect;
    if (!in_.at("verified") && !in_.at("violated") && !in_.at("holds"))
      in_.expected("'verified', 'violated' or 'holds'");
    decl.text = in_.take().text;
    for (bool more = decl.text != "verified"; more; more = in_.accept(",")) decl.names.push_back(in_.expect_name());
  } else if (within == Within::File && in_.accept("import")) {
    decl.kind = Kind::Import;
    if (!in_.at(Token::Kind::String)) in_.expected("a file name in quotes");
    decl.name = in_.peek().span;
    decl.text = in_.take().text;
  } else if (within == Within::File && in_.accept("variant")) {
    decl.kind = Kind::Variant;
    decl.name = in_.expect_name();
    if (in_.accept(":")) decl.owner = in_.expect_name();
    const Span opening = in_.expect("{");
    decl.members = declarations(Within::Variant);
    close_body(opening);
  } else if (within == Within::Variant && in_.accept("without")) {
    decl.kind = Kind::Without;
    if (!in_.peek(1).starts_line && in_.at(Token::Kind::Identifier, 1) && in_.accept("on")) decl.text = "on";
    named(decl, within);
  } else {
    return false;
  }
  return true;
}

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
