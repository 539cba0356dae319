#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/syntax/lexer.h"

namespace weft::weftlang {
namespace {

std::string field_hint(std::string_view name, const std::vector<std::string>& names) {
  const std::string known = habit(name);
  return known.empty() ? did_you_mean(name, names) : known;
}

[[noreturn]] void refuse_field(const Type& type, syntax::Name name, std::vector<std::string> names) {
  if (is_collection(type)) names = {"size"};
  if (is_queue(type)) names = {"size", "front", "back"};
  std::string hint = field_hint(name.text(), names);
  if (is_collection(type) && (name.text() == "pop" || name.text() == "pop_back" || name.text() == "clear"))
    hint = fmt::format("; call it, as in '{}()'", name.text());
  if (type.is_tagged())
    hint =
        is_optional(type) ? "; take its value first, with '!' or 'is some(x)'" : "; take it apart with 'is' or 'match'";
  reject(name, "{} has no field '{}'{}", spell(type), name.text(), hint);
}

}  // namespace

void Lowering::declare(syntax::Name name, Local meaning) {
  meaning.name = name;
  log_.note_declared(name, meaning.has_error || is_unit(meaning.operand) ? nullptr : &type_of(meaning.operand));
  cx_->scopes.back().insert_or_assign(name.text(), std::move(meaning));
}

void Lowering::declare_binding(syntax::Name name, Local meaning) {
  const Decl* const global = globals_.find(name.text());
  const bool hides_constant = global != nullptr && global->kind <= Kind::Const;
  if (hides_constant || (global != nullptr && global->kind == Kind::Var) || is_variable_in(*cx_, name.text())) {
    lints_.emplace(name.text().data(),
                   Diagnostic::at(name, fmt::format("this is a new '{}' that takes any value, hides the other and is "
                                                    "never used; to compare with that one use '==', and to ignore "
                                                    "the value write '_'",
                                                    name.text())));
  }
  declare(name, std::move(meaning));
}

void Lowering::refuse_name(syntax::Name name, std::string_view what) const {
  std::vector<std::string> names{"bool", "mutex", "condvar", "semaphore", "symmetric", "set", "bag", "queue"};
  if (what.empty()) names = {"true", "false", "none", "some", "all", "any", "count", "sum", "min", "max", "in_flight"};
  const auto add = [&](const auto& table) {
    for (const auto& entry : table) names.emplace_back(entry.first);
  };
  add(globals_.all());
  if (what.empty()) add(globals_.cases());
  if (what.empty()) std::ranges::for_each(cx_->scopes, add);
  std::string hint = field_hint(name.text(), names);
  for (const auto& [decl, owner] : actors_) {
    const bool has_it = what.empty() && (member(&owner, name.text(), Kind::Var) != nullptr ||
                                         member(&owner, name.text(), Kind::Function) != nullptr);
    if (has_it && &owner != cx_->node)
      hint = fmt::format("; did you mean '{}{}.{}'?", owner.name(), owner.index == nullptr ? "" : "[...]", name.text());
    if (&owner != cx_->node || !hint.empty()) continue;
    for (const syntax::DeclPtr& each : decl->members) names.emplace_back(each->name.text());
    hint = did_you_mean(name.text(), names);
  }
  reject(name, "there is no {}{}'{}'{}{}", what, what.empty() ? "" : " ", name.text(), what.empty() ? " here" : "",
         hint);
}

Lvalue Lowering::rvalue(Operand operand, std::string fixed) {
  const Type* const type = &type_of(operand);
  return {.root = std::move(operand), .type = type, .fixed = std::move(fixed)};
}

Lvalue Lowering::lvalue(const Expr& expr, Hint hint) {
  const ScopedValue at(code().here, expr.span);
  Lvalue target;
  if (expr.kind == Form::Word) {
    target = name_lvalue(expr, hint);
  } else if (expr.kind == Form::Field) {
    target = field_lvalue(expr, hint);
  } else if (expr.kind == Form::Index) {
    target = element_lvalue(expr);
  } else if (expr.kind == Form::Unwrap) {
    target = lvalue(expr[0]);
    if (!is_optional(*target.type))
      reject(expr.span, "'!' takes the value out of an optional, but this is {}", spell(*target.type));
    target.steps.push_back({.kind = Lvalue::Step::Kind::Unwrap, .span = expr[0].span});
    target.type = &element_of(*target.type);
  } else {
    target = rvalue(value(expr, hint));
  }
  target.span = expr.span;
  return target;
}

Lvalue Lowering::name_lvalue(const Expr& expr, Hint hint) {
  const std::string_view name = expr.word();
  if (Local* const known = cx_->local(name)) {
    log_.refer(expr.span, known->name);
    if (known->has_error) throw ErrorReported{};
    used_.insert(known->name.text().data());
    const char* const why_fixed = member(cx_->node, name, Kind::Var) == nullptr
                                      ? "is not declared with 'var'"
                                      : "is a value here, which hides the node's variable; give it another name";
    Lvalue target = rvalue(known->operand, known->is_variable || known->is_lock ? "" : why_fixed);
    target.local = known;
    target.in_state = known->is_lock;
    if (known->is_lock && cx_->thread != nullptr)
      target.atomic = globals_.find(place_of(known->operand).root->name)->atomic;
    return target;
  }
  for (const Context* outer = cx_->around; outer != nullptr; outer = outer->around) {
    if (is_variable_in(*outer, name)) reject(expr.span, "expected a constant, but '{}' is a variable here", name);
  }
  const Actor* const own = cx_->node;
  if (own != nullptr && cx_->me && name == own->decl->parameters.front().name.text()) {
    log_.refer(expr.span, own->decl->parameters.front().name);
    return rvalue(cx_->me);
  }
  if (member(own, name, Kind::Var) != nullptr) return member_lvalue(*cx_->node, cx_->me, expr.span, true);
  const Decl* const decl = globals_.find(name);
  if (decl != nullptr) log_.refer(expr.span, decl->name);
  if (decl == nullptr || decl->kind == Kind::Message || decl->kind == Kind::Struct) return rvalue(call(expr, hint));
  if (decl->kind <= Kind::Const) return rvalue(constant_value(*decl), "is a constant");
  if (decl->kind == Kind::Var) {
    Lvalue target = rvalue(ir::place_of(variable(*decl), expr.span), "");
    target.in_state = true;
    target.ghost = decl->ghost;
    target.atomic = decl->atomic;
    return target;
  }
  if (globals_.cases().contains(name)) return rvalue(call(expr, hint));
  if (decl->kind == Kind::Spec) reject(expr.span, "'{}' is a spec, which is no part of the model's state", name);
  if (decl->kind == Kind::Function) reject(expr.span, "'{0}' is a function; call it as '{0}(...)'", name);
  reject(expr.span, "'{}' is {}, not a value", name, decl->kind < Kind::Var ? "a type" : "a node or a thread");
}

Lvalue Lowering::field_lvalue(const Expr& expr, Hint hint) {
  const syntax::Name name = expr.name_span();
  if (const auto owner = instance(expr[0])) {
    const auto [actor, who] = *owner;
    const bool is_me =
        actor == cx_->node &&
        (!who || (expr[0][1].kind == Form::Word && expr[0][1].word() == actor->decl->parameters.front().name.text() &&
                  cx_->local(expr[0][1].word()) == nullptr));
    if (!actor->is_thread()) return member_lvalue(node(*actor->decl), who, name, is_me);
    if (name.text() == "done") return rvalue(threads_.query(*actor, who, std::nullopt));
    throw InputError(
        name, "of a thread, only 'at label' and '.done' can be seen; keep what a property needs in a 'ghost var'");
  }
  if (const Type* const qualifier = type_named_by(expr[0])) {
    const std::optional<std::size_t> alternative = case_named(*qualifier, name.text());
    if (alternative) return rvalue(build(expr, *qualifier, alternative));
    refuse_case(*qualifier, name);
  }
  if (name.text() == "size" && network_.is_all_in_flight(expr[0])) return rvalue(network_.count_in_flight(expr[0]));
  // The members of a set that is written out are compared when they are counted.
  const bool counts_literal = expr[0].kind == Form::Set || expr[0].kind == Form::Binary;
  Lvalue target = lvalue(expr[0], counts_literal ? hint.with(nullptr) : Hint{});
  const Type& type = *target.type;
  if (name.text() == "size" && is_collection(type)) {
    if (is_either_set(type)) cx_->note_comparison(type, expr.span);
    return rvalue(size(code(), place_of(read(target))));
  }
  if ((name.text() == "front" || name.text() == "back") && is_queue(type)) {
    using End = Lvalue::Step::Kind;
    target.steps.push_back({.kind = name.text() == "front" ? End::Front : End::Back, .span = expr[0].span});
    target.type = &element_of(type);
    return target;
  }
  std::vector<std::string> names;
  if (is_product(type)) std::ranges::transform(type.fields, std::back_inserter(names), &ir::Field::name);
  if (const auto found = std::ranges::find(names, name.text()); found != names.end()) {
    log_.refer_to_field(name, log_.refer_to_shape({}, type, {}));
    const auto field = static_cast<std::size_t>(found - names.begin());
    target.steps.push_back({.kind = Lvalue::Step::Kind::Field, .field = field, .span = expr.span});
    target.type = type.fields[field].type;
    if (!target.ghost) target.plain_steps = target.steps.size();
    target.ghost = target.ghost || type.fields[field].role == ir::Role::Ghost;
    return target;
  }
  refuse_field(type, name, std::move(names));
}

Lvalue Lowering::member_lvalue(Actor& node, const ExprPtr& who, syntax::Name name, bool own) {
  std::vector<std::string> names;
  const Place record = state_of(code(), node, who);
  std::ranges::transform(record.type->fields, std::back_inserter(names), &ir::Field::name);
  const auto field = static_cast<std::size_t>(std::ranges::find(names, name.text()) - names.begin());
  if (field == names.size()) {
    reject(name, "{} has no variable '{}'{}", node.name(), name.text(),
           name.text() == "crashed" ? "; it is not declared with 'crashes'" : did_you_mean(name.text(), names));
  }
  const bool declared = field < node.variables.size();
  if (declared) log_.refer(name, node.variables[field]->name);
  Lvalue target = rvalue(code().field(record, field), declared ? "" : "changes only by a crash or a restart");
  target.in_state = true;
  target.ghost = declared && node.variables[field]->ghost;
  // Anyone may read `crashed`, and without a race.
  target.foreign = own || !declared ? nullptr : &node;
  target.atomic = !declared;
  return target;
}

Lvalue Lowering::element_lvalue(const Expr& expr) {
  if (instance(expr)) reject(expr.span, "'{}' is a node or a thread, not a value", expr.span.quote());
  Lvalue target = lvalue(expr[0]);
  // What is in no variable is a value, and is taken apart before the index is evaluated.
  if (!target.in_state && target.local == nullptr && !target.steps.empty()) target = rvalue(read(target));
  if (expr[1].kind == Form::Range) {
    // A call's result may stand for a part of the state, which the bounds must not change under it.
    if (!target.in_state && target.local == nullptr) target.root = keep(target.root);
    take_slice(target, expr);
    return target;
  }
  const std::size_t changes = cx_->changes;
  ir::Block indexing = code().capture([&] { add_element_step(target, expr); });
  // What a call yields may stand for a part of the state, which the index must not change under it.
  if (cx_->changes != changes && !target.in_state && target.local == nullptr) target.root = code().keep(target.root);
  code().append(std::move(indexing));
  return target;
}

void Lowering::add_element_step(Lvalue& target, const Expr& expr) {
  const Type& type = *target.type;
  if (is_queue(type)) {
    target.steps.push_back({Lvalue::Step::Kind::Position, 0, code().keep(number(expr[1])), expr[0].span});
  } else if (is_array(type)) {
    const std::optional<Taint> read_before = std::exchange(cx_->last_ghost_read, std::nullopt);
    const Operand key = value(expr[1], {&index_of(type)});
    if (cx_->last_ghost_read) target.ghost_key = cx_->last_ghost_read;
    if (!cx_->last_ghost_read) cx_->last_ghost_read = read_before;
    cx_->note_comparison(index_of(type), expr[1].span);
    if (!converts(type_of(key), index_of(type))) {
      reject(expr[1].span, "'{}' is indexed by {}, but this is {}", expr[0].span.quote(), spell(index_of(type)),
             spell(type_of(key)));
    }
    target.steps.push_back({Lvalue::Step::Kind::Key, 0,
                            code().keep(convert(code(), key, index_of(type), expr[0].span.quote(), Flaw::Index)),
                            expr.span});
  } else {
    reject(expr[0].span, "{} cannot be indexed{}", spell(type),
           is_collection(type) ? "; test for an element with 'in'" : "");
  }
  target.type = &element_of(type);
}

/// `Site[i]`, or `Home` if there is just one.
std::optional<std::pair<Actor*, ExprPtr>> Lowering::instance(const Expr& expr) {
  const Expr& name = expr.kind == Form::Index ? expr[0] : expr;
  const Decl* const decl =
      name.kind == Form::Word && !is_variable_in(*cx_, name.word()) ? globals_.find(name.word()) : nullptr;
  if (decl == nullptr || (decl->kind != Kind::Node && decl->kind != Kind::Thread)) return std::nullopt;
  log_.refer(name.span, decl->name);
  Actor& found = actor(*decl);
  return std::pair(&found, instance_index(found, expr));
}

/// The `i` of `Site[i]`; null for `Home`.
ExprPtr Lowering::instance_index(const Actor& actor, const Expr& expr) {
  const bool indexed = expr.kind == Form::Index;
  if (indexed != (actor.index != nullptr)) {
    throw InputError(expr.span, indexed ? fmt::format("there is just one {}, so it takes no index", actor.name())
                                        : fmt::format("say which, as in '{}[i]'", actor.name()));
  }
  if (!indexed) return nullptr;
  const Operand index = value(expr[1], {actor.index});
  if (!converts(type_of(index), *actor.index)) {
    reject(expr[1].span, "{} is indexed by {}, but this is {}", actor.name(), spell(*actor.index),
           spell(type_of(index)));
  }
  return value_of(code().keep(convert(code(), index, *actor.index, std::string(actor.name()), Flaw::Index)));
}

void Lowering::refuse_case(const Type& type, syntax::Name name) {
  reject(name, "{} has no case '{}'{}", spell(type), name.text(), field_hint(name.text(), case_names(type)));
}

}  // namespace weft::weftlang
