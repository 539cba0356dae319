#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {
namespace {

using syntax::Pattern;

const Type& unwrapped(const Type& type) { return is_optional(type) ? unwrapped(element_of(type)) : type; }

}  // namespace

Lowering::Matched Lowering::match(const Pattern& pattern, const Operand& subject, bool always_binds) {
  const ScopedValue at(code().here, pattern.span);
  const Type& type = type_of(subject);
  if (pattern.kind == Pattern::Kind::Wildcard) return {code().truth(true)};
  if (pattern.kind == Pattern::Kind::Either) return match_either(pattern, subject, always_binds);
  check_qualifier(pattern, type);
  const bool is_word = pattern.kind == Pattern::Kind::Word;
  const std::string_view name = is_word || pattern.kind == Pattern::Kind::Case ? pattern.name.text() : "";
  if (const auto alternative = case_named(type, name)) return match_parts(pattern, subject, alternative, always_binds);
  if (type.form == Type::Form::Struct ? type.name == name
                                      : type.form == Type::Form::Tuple && pattern.kind == Pattern::Kind::Tuple) {
    return match_parts(pattern, subject, {}, always_binds);
  }
  const Decl* const decl = globals_.find(name);
  if (decl != nullptr && decl->kind == Kind::Message && is_carried(type)) {
    // No such message travels on this channel.
    Matched never = match(pattern, code().temporary(declared_type(*decl)), always_binds);
    return {code().truth(false), std::move(never.bindings), {-1}};
  }
  const bool is_constant =
      is_word && decl != nullptr && decl->kind <= Kind::Const && !always_binds && !is_variable_in(*cx_, name);
  const bool is_name = is_word && !is_constant && name != "none" && !case_named(unwrapped(type), name);
  if (is_name && (std::isupper(static_cast<unsigned char>(name.front())) == 0 ||
                  (always_binds && !globals_.cases().contains(name))))
    return match_name(pattern.name, subject);
  if (is_optional(type)) {
    // What matches a value matches some of it.
    Matched inner = match(pattern, unpack(code(), subject, 1).front(), always_binds);
    return {code().both(is_case(code(), subject, 1), inner.test), std::move(inner.bindings), {1, {inner.shape}}};
  }
  if (is_constant) {
    log_.refer(pattern.name, decl->name);
    return match_value(constant_value(*decl), subject, pattern.span);
  }
  if (pattern.kind == Pattern::Kind::Value) return match_value(value(*pattern.value), subject, pattern.span);
  if (name.empty() || case_names(type).empty()) reject(pattern.span, "this pattern does not fit {}", spell(type));
  refuse_case(type, pattern.name);
}

void Lowering::check_qualifier(const Pattern& pattern, const Type& subject) {
  if (!pattern.qualifier) return;
  const syntax::Name qualifier = *pattern.qualifier;
  const Type& named = named_type({.span = qualifier, .name = qualifier}, {});
  if (&unwrapped(named) != &unwrapped(subject)) reject(pattern.span, "this pattern does not fit {}", spell(subject));
  if (!case_named(named, pattern.name.text())) refuse_case(named, pattern.name);
}

Lowering::Matched Lowering::match_name(syntax::Name name, const Operand& subject) {
  if (const Decl* const hidden = globals_.find(name.text()); hidden != nullptr && hidden->kind <= Kind::Const) {
    const Diagnostic warning = Diagnostic::at(
        name, fmt::format("this '{}' takes any value, and hides the constant; compare in a guard", name.text()));
    const auto same = [&](const Diagnostic& old) {
      return old.file == warning.file && old.line == warning.line && old.message == warning.message;
    };
    if (std::ranges::none_of(model_.warnings, same)) model_.warnings.push_back(warning);
  }
  return {code().truth(true), {{name, {subject}}}};
}

Lowering::Matched Lowering::match_value(const Operand& value, const Operand& subject, Span span) {
  const Type& type = type_of(subject);
  if (is_integer(type_of(value)) && !known(value_of(value)))
    throw InputError(span, "a number in a pattern is a constant; compare in a guard");
  require_converts(type_of(value), type, "this pattern", span);
  cx_->note_comparison(type_of(value), span);
  if (type.is_scalar()) return {equal(code(), subject, value), {}, {known(value_of(value)).value_or(-1)}};
  return {
      if_it_fits(code(), value, type, [&](const Operand& wanted) { return equal(code(), subject, wanted); }), {}, {-1}};
}

Lowering::Matched Lowering::match_parts(const Pattern& pattern, const Operand& subject,
                                        std::optional<std::size_t> alternative, bool always_binds) {
  const Type& type = type_of(subject);
  if (pattern.kind != Pattern::Kind::Tuple) {
    const std::span<const syntax::Typed> declared = log_.refer_to_shape(pattern.name, type, alternative);
    for (const Pattern& part : pattern.parts) log_.refer_to_field(part.label, declared);
  }
  Matched result{alternative ? is_case(code(), subject, *alternative) : code().truth(true), {}, {alternative}};
  if (pattern.kind == Pattern::Kind::Word) return result;
  const std::vector<ir::Case::Part> parts = parts_of(type, alternative);
  const std::vector<Operand> fields = unpack(code(), subject, alternative);
  const bool by_name = std::ranges::any_of(pattern.parts, [](const Pattern& part) { return part.label.has_value(); });
  if (pattern.parts.size() > parts.size() || (!by_name && pattern.parts.size() < parts.size())) {
    reject(pattern.span, "{} has {} field{}, not {}", alternative ? case_names(type)[*alternative] : spell(type),
           parts.size(), parts.size() == 1 ? "" : "s", pattern.parts.size());
  }
  result.shape.parts.resize(parts.size());
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    const Pattern& written = pattern.parts[i];
    const auto field = written.label
                           ? static_cast<std::size_t>(
                                 std::ranges::find(parts, written.label->text(), &ir::Case::Part::name) - parts.begin())
                           : i;
    if (field == parts.size()) throw InputError(written.label.value_or(written.span), "there is no such field");
    if (!seen.insert(field).second) reject(written.span, "'{}' is given twice", parts[field].name);
    Matched inner = match(written, fields[field], always_binds);
    if (parts[field].role == ir::Role::Ghost) {
      const std::string complaint =
          fmt::format("the field '{}' is a ghost: only properties, assertions and other ghosts may depend on it",
                      parts[field].name);
      if (known(inner.test) != 1) cx_->add_taint(written.span, complaint);
      for (auto& [name, meaning] : inner.bindings) meaning.taint = {name, complaint};
    }
    result.test = code().both(result.test, inner.test);
    extend(result.bindings, std::move(inner.bindings));
    result.shape.parts[field] = std::move(inner.shape);
  }
  return result;
}

Lowering::Matched Lowering::match_either(const Pattern& pattern, const Operand& subject, bool always_binds) {
  Matched result{code().truth(false)};
  ir::If choice;
  std::vector<Matched> sides;
  std::map<std::string_view, const Type*> types;
  std::map<std::string_view, Taint> taints;
  for (const Pattern& part : pattern.parts) {
    for (const auto& [name, meaning] : sides.emplace_back(match(part, subject, always_binds)).bindings) {
      const Type*& type = types.emplace(name.text(), &code().storable(meaning.operand)).first->second;
      type = &common_type(code(), Place{.type = type}, meaning.operand, name);
      if (const std::optional<Taint> ghost = meaning.taint) taints.emplace(name.text(), *ghost);
    }
  }
  std::map<std::string_view, Place> shared;
  for (const auto& [name, type] : types) shared[name] = code().temporary(*type, std::string(name));
  result.bindings = sides.front().bindings;
  for (auto& [name, meaning] : result.bindings) {
    meaning.operand = shared.at(name.text());
    if (const auto ghost = taints.find(name.text()); ghost != taints.end()) meaning.taint = ghost->second;
  }
  for (const Matched& one : sides) {
    std::set<std::string_view> names;
    for (const auto& [name, meaning] : one.bindings) names.insert(name.text());
    if (names.size() != types.size() || one.bindings.size() != types.size())
      throw InputError(pattern.span, "each side of '|' must bind the same names");
    ir::Block binding = code().capture([&] {
      for (const auto& [name, meaning] : one.bindings) {
        const Place& target = shared.at(name.text());
        require_same_indices(nullptr, type_of(meaning.operand), *target.type, name);
        code().store(target, converted(code(), meaning.operand, *target.type, name.quote(), name));
      }
    });
    choice.arms.push_back({one.test, std::move(binding)});
    result.test = code().either(result.test, one.test);
    result.shape.choices.push_back(one.shape);
  }
  if (!result.bindings.empty()) code().emit(std::move(choice));
  return result;
}

ExprPtr Lowering::bind(const Matched& matched) {
  for (std::size_t i = 0; i < matched.bindings.size(); ++i) {
    auto [name, meaning] = matched.bindings[i];
    const auto same = [&, text = name.text()](const auto& other) { return other.first.text() == text; };
    if (std::ranges::any_of(std::span(matched.bindings).first(i), same))
      reject(name, "'{}' is bound twice in this pattern", name.text());
    if (!meaning.taint) meaning.taint = cx_->taint;
    declare_binding(name, std::move(meaning));
  }
  return matched.test;
}

void Lowering::bind_always(const Pattern& pattern, const Operand& subject) {
  const Matched matched = pattern.kind == Pattern::Kind::Word && !pattern.qualifier
                              ? Matched{code().truth(true), {{pattern.name, {subject}}}}
                              : match(pattern, subject, true);
  if (const auto missing = uncovered(type_of(subject), {matched.shape}))
    reject(pattern.span, "this pattern does not match {}; test with 'is' instead", *missing);
  bind(matched);
}

ExprPtr Lowering::is_expression(const Expr& expr) {
  const Pattern pattern = expr.pattern.value_or(Pattern{});
  const Operand given = value(expr[0]);
  // The names must outlast changes to the subject, and the guard that binds them.
  const bool may_bind = pattern.kind != Pattern::Kind::Word || !case_named(type_of(given), pattern.name.text());
  const Matched matched = match(pattern, may_bind ? code().copy(given, expr[0].span.quote()) : given);
  if (pattern.kind == Pattern::Kind::Word && known(matched.test) == 1 && !matched.bindings.empty()) {
    reject(pattern.span, "this only names the value, and is always true; compare with '==', or bind with 'let'{}",
           did_you_mean(pattern.name.text(), case_names(type_of(given))));
  }
  return Builder::spanning(bind(matched), expr.span);
}

}  // namespace weft::weftlang
