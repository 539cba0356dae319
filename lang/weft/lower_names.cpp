#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lexer.h"
#include "lang/weft/lowering.h"

namespace weft::language {
namespace {

using Kind = syntax::Decl::Kind;
using Form = syntax::Expr::Kind;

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
  throw InputError(name, fmt::format("{} has no field '{}'{}", spell(type), name.text(), hint));
}

}  // namespace

Local* Lowering::local(std::string_view name) const {
  for (std::size_t depth = cx_->scopes.size(); depth-- > 0;) {
    if (const auto found = cx_->scopes[depth].find(name); found != cx_->scopes[depth].end()) return &found->second;
  }
  return nullptr;
}

void Lowering::declare(syntax::Name name, Local meaning) {
  meaning.name = name;
  if (references_ != nullptr) note_declared(name, meaning.poisoned ? nullptr : &type_of(meaning.operand));
  cx_->scopes.back().insert_or_assign(name.text(), std::move(meaning));
}

const syntax::Decl* Lowering::member(const Actor* node, std::string_view name, Kind kind) const {
  if (node == nullptr) return nullptr;
  const auto found = std::ranges::find_if(node->decl->members, [&](const syntax::DeclPtr& each) {
    return each->kind == kind && each->name.text() == name;
  });
  return found == node->decl->members.end() ? nullptr : found->get();
}

void Lowering::refuse_name(syntax::Name name, std::string_view what) const {
  std::vector<std::string> names{"bool", "mutex", "condvar", "semaphore", "symmetric", "set", "bag", "queue"};
  if (what.empty()) names = {"true", "false", "none", "some", "all", "any", "count", "sum", "min", "max", "in_flight"};
  const auto add = [&](const auto& table) {
    for (const auto& entry : table) names.emplace_back(entry.first);
  };
  add(globals_);
  if (what.empty()) add(cases_);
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
  throw InputError(name, fmt::format("there is no {}{}'{}'{}{}", what, what.empty() ? "" : " ", name.text(),
                                     what.empty() ? " here" : "", hint));
}

Lowering::Target Lowering::computed(Operand operand, std::string fixed) {
  const Type* const type = &type_of(operand);
  return {.root = std::move(operand), .type = type, .fixed = std::move(fixed)};
}

Lowering::Target Lowering::designate(const Expr& expr, const Type* hint) {
  const Temporarily at(code().here, expr.span);
  Target target;
  if (expr.kind == Form::Word) {
    target = designate_word(expr, hint);
  } else if (expr.kind == Form::Field) {
    target = designate_field(expr);
  } else if (expr.kind == Form::Index) {
    target = designate_element(expr);
  } else if (expr.kind == Form::Unwrap) {
    target = designate(expr[0]);
    if (!is_optional(*target.type))
      throw InputError(expr.span,
                       fmt::format("'!' takes the value out of an optional, but this is {}", spell(*target.type)));
    target.steps.push_back({.kind = Target::Step::Kind::Unwrap, .span = expr[0].span});
    target.type = &element_of(*target.type);
  } else {
    target = computed(value(expr, hint));
  }
  target.span = expr.span;
  return target;
}

Lowering::Target Lowering::designate_word(const Expr& expr, const Type* hint) {
  const std::string_view name = expr.word();
  if (Local* const known = local(name)) {
    refer(expr.span, known->name);
    if (known->poisoned) throw Poisoned{};
    Target target = computed(known->operand, known->is_variable || known->is_lock ? "" : "is not declared with 'var'");
    target.local = known;
    target.in_state = known->is_lock;
    return target;
  }
  const Actor* const own = cx_->node;
  if (own != nullptr && cx_->me && name == own->decl->parameters.front().name.text()) {
    refer(expr.span, own->decl->parameters.front().name);
    return computed(cx_->me);
  }
  if (member(own, name, Kind::Var) != nullptr) return designate_member(*cx_->node, cx_->me, expr.span, true);
  const Decl* const decl = global(name);
  if (decl != nullptr) refer(expr.span, decl->name);
  if (decl == nullptr || decl->kind == Kind::Message || decl->kind == Kind::Struct) return computed(call(expr, hint));
  if (decl->kind <= Kind::Const) return computed(constant_value(*decl), "is a constant");
  if (decl->kind == Kind::Var) {
    Target target = computed(ir::place_of(variable(*decl), expr.span), "");
    target.in_state = true;
    target.ghost = decl->ghost;
    target.atomic = decl->atomic;
    return target;
  }
  if (cases_.contains(name)) return computed(call(expr, hint));
  if (decl->kind == Kind::Function)
    throw InputError(expr.span, fmt::format("'{0}' is a function; call it as '{0}(...)'", name));
  throw InputError(expr.span, fmt::format("'{}' is {}, not a value", name,
                                          decl->kind < Kind::Var ? "a type" : "a node or a thread"));
}

Lowering::Target Lowering::designate_field(const Expr& expr) {
  const syntax::Name name = expr.name_span();
  if (const auto owner = instance(expr[0])) {
    const auto [actor, who] = *owner;
    const bool is_me =
        actor == cx_->node && (!who || (expr[0][1].word() == actor->decl->parameters.front().name.text() &&
                                        local(expr[0][1].word()) == nullptr));
    if (!actor->is_thread()) return designate_member(node(*actor->decl), who, name, is_me);
    if (name.text() == "done") return computed(query(*actor, who, std::nullopt));
    throw InputError(
        name, "of a thread, only 'at label' and '.done' can be seen; keep what a property needs in a 'ghost var'");
  }
  if (const Type* const qualifier = type_named_by(expr[0])) {
    const std::optional<std::size_t> alternative = case_named(*qualifier, name.text());
    if (alternative) return computed(build(expr, *qualifier, alternative));
    throw InputError(name, fmt::format("{} has no case '{}'{}", spell(*qualifier), name.text(),
                                       did_you_mean(name.text(), case_names(*qualifier))));
  }
  if (name.text() == "size" && is_all_in_flight(expr[0])) return computed(count_in_flight(expr[0]));
  Target target = designate(expr[0]);
  const Type& type = *target.type;
  if (name.text() == "size" && is_collection(type)) return computed(size(code(), place_of(read(target))));
  if ((name.text() == "front" || name.text() == "back") && is_queue(type)) {
    using End = Target::Step::Kind;
    target.steps.push_back({.kind = name.text() == "front" ? End::Front : End::Back, .span = expr[0].span});
    target.type = &element_of(type);
    return target;
  }
  std::vector<std::string> names;
  if (is_product(type)) std::ranges::transform(type.fields, std::back_inserter(names), &ir::Field::name);
  if (const auto found = std::ranges::find(names, name.text()); found != names.end()) {
    refer_to_field(name, refer_to_shape({}, type, {}));
    const auto field = static_cast<std::size_t>(found - names.begin());
    target.steps.push_back({.kind = Target::Step::Kind::Field, .field = field, .span = expr.span});
    target.type = type.fields[field].type;
    target.ghost = target.ghost || is_ghost_field(type, {}, field);
    return target;
  }
  refuse_field(type, name, std::move(names));
}

Lowering::Target Lowering::designate_member(Actor& node, const ExprPtr& who, syntax::Name name, bool own) {
  std::vector<std::string> names;
  const Place record = state_of(node, who);
  std::ranges::transform(record.type->fields, std::back_inserter(names), &ir::Field::name);
  const auto field = static_cast<std::size_t>(std::ranges::find(names, name.text()) - names.begin());
  if (field == names.size()) {
    throw InputError(name, fmt::format("{} has no variable '{}'{}", node.name(), name.text(),
                                       name.text() == "crashed" ? "; it is not declared with 'crashes'"
                                                                : did_you_mean(name.text(), names)));
  }
  const bool declared = field < node.variables.size();
  if (declared) refer(name, node.variables[field]->name);
  Target target = computed(code().field(record, field), declared ? "" : "changes only by a crash or a restart");
  target.in_state = true;
  target.ghost = declared && node.variables[field]->ghost;
  // Anyone may read `crashed`, and without a race.
  target.foreign = own || !declared ? nullptr : &node;
  target.atomic = !declared;
  return target;
}

Lowering::Target Lowering::designate_element(const Expr& expr) {
  if (instance(expr))
    throw InputError(expr.span, fmt::format("'{}' is a node or a thread, not a value", expr.span.quote()));
  Target target = designate(expr[0]);
  const Type& type = *target.type;
  if (is_queue(type)) {
    target.steps.push_back({Target::Step::Kind::Position, 0, code().keep(number(expr[1])), expr[0].span});
  } else if (is_array(type)) {
    const Operand key = value(expr[1], &index_of(type));
    if (!converts(type_of(key), index_of(type))) {
      throw InputError(expr[1].span, fmt::format("'{}' is indexed by {}, but this is {}", expr[0].span.quote(),
                                                 spell(index_of(type)), spell(type_of(key))));
    }
    target.steps.push_back({Target::Step::Kind::Key, 0,
                            code().keep(convert(code(), key, index_of(type), expr[0].span.quote(), ir::Flaw::Index)),
                            expr.span});
  } else {
    throw InputError(expr[0].span, fmt::format("{} cannot be indexed{}", spell(type),
                                               is_collection(type) ? "; test for an element with 'in'" : ""));
  }
  target.type = &element_of(type);
  return target;
}

/// `Site[i]`, or `Home` if there is just one.
std::optional<std::pair<Actor*, ExprPtr>> Lowering::instance(const Expr& expr) {
  const bool indexed = expr.kind == Form::Index;
  const Expr& name = indexed ? expr[0] : expr;
  const Decl* const decl = name.kind == Form::Word && local(name.word()) == nullptr ? global(name.word()) : nullptr;
  if (decl == nullptr || (decl->kind != Kind::Node && decl->kind != Kind::Thread)) return std::nullopt;
  refer(name.span, decl->name);
  Actor& found = actor(*decl);
  if (indexed != (found.index != nullptr)) {
    throw InputError(expr.span, indexed ? fmt::format("there is just one {}, so it takes no index", name.word())
                                        : fmt::format("say which, as in '{}[i]'", name.word()));
  }
  return std::pair(&found, indexed ? index_value(found, expr[1]) : nullptr);
}

ExprPtr Lowering::index_value(const Actor& actor, const Expr& expr) {
  const Operand index = value(expr, actor.index);
  if (!converts(type_of(index), *actor.index)) {
    throw InputError(expr.span, fmt::format("{} is indexed by {}, but this is {}", actor.name(), spell(*actor.index),
                                            spell(type_of(index))));
  }
  return value_of(code().keep(convert(code(), index, *actor.index, std::string(actor.name()), ir::Flaw::Index)));
}

Place Lowering::state_of(const Actor& actor, const ExprPtr& who) const {
  const Place all = ir::place_of(*actor.state, code().here);
  return who ? code().element(all, who) : all;
}

Operand Lowering::read(const Target& target) {
  if (has_lock(*target.type) && !cx_->sees_all) {
    throw InputError(target.span, "a lock has no value to read or copy, except in a property or an assertion");
  }
  note_read(target);
  if (const auto* value = std::get_if<ExprPtr>(&target.root)) return ir::Builder::spanning(*value, target.span);
  const auto has_cases = [](const Target::Step& step) {
    return step.kind == Target::Step::Kind::Key && branches_on(type_of(step.key));
  };
  const bool is_step = cx_->stepping && target.in_state && !target.ghost;
  const bool copied = is_step || std::ranges::any_of(target.steps, has_cases);
  Place result = copied ? code().temporary(*target.type, target.span.quote()) : Place{};
  with_place(target, place_of(target.root), 0, false, false, [&](const Place& found) {
    if (copied) code().store(result, found);
    if (is_step && !is_weakly_atomic(target))
      code().emit(ir::Note{ir::Note::Kind::Remark, {"reads ", ir::Where{found}, " = ", found}});
    if (!copied) result = found;
  });
  result.span = target.span;
  return result;
}

void Lowering::note_read(const Target& target) {
  if (target.local != nullptr && target.local->taint) taint(target.span, target.local->taint->complaint);
  if (target.in_state) cx_->effects |= Reads;
  if (target.ghost) {
    taint(target.span, fmt::format("'{}' is a ghost: only properties, assertions and other ghosts may depend on it",
                                   target.span.quote()));
  } else if (target.foreign != nullptr && (cx_->node != nullptr || cx_->thread != nullptr)) {
    taint(target.span, fmt::format("'{}' belongs to another node; ask for it with a message", target.span.quote()));
  } else if (target.foreign != nullptr) {
    cx_->effects |= ReadsNodes;
  }
}

void Lowering::modify(const Target& target, const Action& action) {
  if (!target.fixed.empty())
    throw InputError(target.span, fmt::format("cannot change '{}': it {}", target.span.quote(), target.fixed));
  if (target.in_state) cx_->effects |= Reads | Writes;
  if (target.in_state && !target.ghost) act();
  if (!target.in_state && !target.ghost && cx_->taint) target.local->taint = cx_->taint;
  if (target.foreign != nullptr && !target.ghost) {
    if (cx_->node != nullptr || cx_->thread != nullptr)
      throw InputError(target.span,
                       fmt::format("'{}' belongs to another node; send it a message", target.span.quote()));
    cx_->effects |= WritesNodes;
  }
  with_place(target, place_of(target.root), 0, true, false, action);
  ++cx_->changes;
}

/// A step that checks its container, such as `!`, accesses all of that.
void Lowering::with_place(const Target& target, const Place& here, std::size_t step, bool writes, bool accessed,
                          const Action& action) {
  using Step = Target::Step;
  const bool last = step == target.steps.size();
  const Temporarily at(code().here, last ? target.span : target.steps[step].span);
  if (!accessed && (last || target.steps[step].kind >= Step::Kind::Position)) {
    through_memory(target, access(target, here, writes), writes, last,
                   [&](const Place& cell) { with_place(target, cell, step, writes, true, action); });
    return;
  }
  if (last) {
    action(here);
    return;
  }
  const Step& next = target.steps[step];
  const auto go_on = [&](const Place& inner) { with_place(target, inner, step + 1, writes, accessed, action); };
  const std::string name = next.span.quote();
  if (next.kind == Step::Kind::Field) {
    go_on(code().field(here, next.field));
  } else if (next.kind == Step::Kind::Key) {
    with_entry(code(), here, next.key, go_on);
  } else if (next.kind == Step::Kind::Unwrap) {
    code().when(is_case(code(), here, 0),
                code().failure(ir::Flaw::Error, {name + " is none, and has no value to take"}));
    go_on(code().field(here, 1));
  } else {
    const bool at_end = next.kind != Step::Kind::Position;
    const bool back = next.kind == Step::Kind::Back;
    ExprPtr position = at_end ? code().number(0) : value_of(next.key);
    if (back) position = value_of(code().keep(arithmetic("-", size(code(), here), code().number(1))));
    const ExprPtr in_use = code().both(code().binary(ir::Operator::GreaterOrEqual, position, code().number(0)),
                                       code().binary(ir::Operator::Less, position, size(code(), here)));
    code().unless(
        in_use, at_end ? code().failure(ir::Flaw::Error, {name + " is empty, and has no " + (back ? "back" : "front")})
                       : code().failure(ir::Flaw::Index, {name + " is ", here, ", and has nothing at ", position}));
    go_on(code().element(code().field(here, 1), position));
  }
}

Place Lowering::access(const Target& target, const Place& place, bool writes) {
  if (!target.in_state || target.ghost) return place;
  cx_->effects |= Shares;
  if (cx_->thread == nullptr) return place;
  const Place pinned = code().pin(place);
  const bool plain = !target.atomic && !has_lock(*place.type) && target.foreign == nullptr;
  if (Point* const point = stop(target.span); point != nullptr && plain) point->access = {pinned, writes};
  if (!has_lock(*place.type)) note_sharing(pinned, writes);
  if (plain && !weak_memory_) observe({pinned}, writes, target.span);
  if (plain) check_ordered(pinned, writes, target.span);
  return pinned;
}

void Lowering::taint(Span span, std::string complaint) const {
  if (!cx_->taint) cx_->taint = {span, std::move(complaint)};
}

void Lowering::act() const {
  if (cx_->taint) throw InputError(cx_->taint->span, cx_->taint->complaint);
  cx_->effects |= Acts;
}

}  // namespace weft::language
