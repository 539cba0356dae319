#include "lang/analysis/access_walker.h"

#include <algorithm>
#include <array>

namespace weft::analysis {
namespace {

using Mode = Access::Mode;

const ir::Expr& unconverted(const ir::Expr& expr) {
  const auto* convert = expr.as<ir::Convert>();
  return convert == nullptr ? expr : unconverted(*convert->operand);
}

/// To name a slot is to test that it is in use. That is no part of its element.
Path occupancy_of(Path slot) {
  slot.steps.push_back({Key::Kind::Fixed, -1});
  return slot;
}

/// Returns the Insert, if all that this does is to add a value to a sparse set unless it is there.
const ir::Stmt* addition_to_set(const ir::If& choice) {
  if (choice.arms.size() != 1 || choice.arms.front().body.size() != 1 || !choice.otherwise.empty()) return nullptr;
  const ir::Stmt& only = choice.arms.front().body.front();
  const auto* insert = only.as<ir::Insert>();
  return insert != nullptr && insert->multiset.type->form == ir::Type::Form::SparseSet ? &only : nullptr;
}

}  // namespace

std::vector<const ir::Block*> filtered_blocks(const ir::Block& body) {
  std::vector<const ir::Block*> blocks;
  for (const ir::Block* block = &body; !block->empty();) {
    const auto* choice = block->back().as<ir::If>();
    if (const auto* scope = block->back().as<ir::Scope>()) {
      block = &scope->body;
    } else if (choice != nullptr && choice->arms.size() == 1 && choice->otherwise.empty()) {
      block = blocks.emplace_back(&choice->arms.front().body);
    } else {
      break;
    }
  }
  return blocks;
}

void AccessWalker::walk(const ir::Rule& rule) {
  accesses_.clear();
  contents_.clear();
  held_ = {};
  addressed_.clear();
  for (const ir::Binder& binder : rule.binders) {
    std::visit(ir::Overloaded{[&](const ir::Loop& parameter) {
                                bind_loop(parameter);
                                hold(parameter);
                              },
                              [&](const ir::Bind& alias) { meanings_[alias.variable] = meaning(alias.source); }},
               binder);
  }
  expr(*rule.guard);
  block(rule.body);
}

void AccessWalker::spend(std::size_t effort) {
  constexpr std::size_t limit = 50'000'000;
  effort_ += effort;
  if (effort_ > limit || call_depth_ > 1000) throw TooLarge{};
}

void AccessWalker::record(Mode mode, Path path, ir::Integer constant) {
  if (mode != Mode::Read) contents_.erase(path.root);
  held_.note(mode, path);
  if (mode != Mode::Declare && path.root != nullptr && path.root->is_extreme) mode = Mode::Read;
  if (open_loops_ > 0) accesses_.push_back({mode, std::move(path), constant});
}

void AccessWalker::expr(const ir::Expr& expr) {
  spend(1);
  if (const auto* quantifier = expr.as<ir::Quantifier>()) {
    const Trips trips{quantifier->kind != ir::Quantifier::Kind::Sum,
                      wants(quantifier->loop) && failures_.are_possible_in(*quantifier->body)};
    iterate(quantifier->loop, trips, [&] { this->expr(*quantifier->body); });
  } else if (const auto* after = expr.as<ir::After>()) {
    set_up(*after->setup);
    this->expr(*after->value);
  } else {
    if (const auto* binary = expr.as<ir::Binary>()) compare_slots(*binary);
    Visitor::expr(expr);
  }
}

/// Whether two slots are the same can only be independent of names if both still stand for elements of one multiset.
void AccessWalker::compare_slots(const ir::Binary& comparison) {
  const auto* left = comparison.left->as<ir::Name>();
  const auto* right = comparison.right->as<ir::Name>();
  if (left == nullptr || right == nullptr) return;
  const std::array slots{meanings_[left->variable], meanings_[right->variable]};
  if (slots[0].slots == nullptr || slots[1].slots == nullptr) return;
  for (Meaning slot : slots) {
    if (slots[0].path != slots[1].path) on_stray_slot(*slot.slots);
    slot.path.steps.push_back(slot.key);
    check_slots(slot.path);
  }
}

void AccessWalker::place(const ir::Place& place) {
  if (Path path = resolve(place).path; path.root != nullptr) record(Mode::Read, std::move(path));
}

/// Walks the expression too. A conversion changes the number, but not which value is meant.
Key AccessWalker::key(const ir::Expr& expr) {
  const ir::Expr& inner = unconverted(expr);
  if (const auto* name = inner.as<ir::Name>()) return meanings_[name->variable].key;
  if (const auto* load = inner.as<ir::Load>()) {
    const Meaning from = resolve(load->place);
    if (from.path.root == nullptr) return from.key;
    record(Mode::Read, from.path);
    return content(from.path);
  }
  this->expr(inner);
  return fresh();
}

Key AccessWalker::content(const Path& path) {
  auto& known = contents_[path.root];
  spend(known.size());
  const auto found = std::ranges::find(known, path, &std::pair<Path, Key>::first);
  return found != known.end() ? found->second : known.emplace_back(path, fresh()).second;
}

/// A call within a statement may refill a slot whose address the statement has taken and not yet used.
void AccessWalker::set_up(const ir::Block& setup) {
  block(setup);
  spend(addressed_.size());
  for (const Path& path : addressed_) check_slots(path);
}

void AccessWalker::check_slots(const Path& path) {
  for (const ir::Loop* loop : held_.refilled_on(path)) on_stray_slot(*loop);
}

AccessWalker::Meaning AccessWalker::resolve(const ir::Place& place) {
  spend(10);
  if (place.setup) set_up(*place.setup);
  Meaning result =
      place.root->storage == ir::Variable::Storage::Reference ? meanings_[place.root] : Meaning{{place.root}};
  for (const ir::Selector& selector : place.path) {
    if (!selector.index || selector.index->as<ir::Constant>() != nullptr) {
      result.path.steps.push_back({Key::Kind::Fixed, selector.index ? selector.index->range.lo : selector.field});
      continue;
    }
    const bool is_slot = selector.from->kind == ir::Type::Kind::Multiset;
    if (is_slot) {
      const Meaning& slot = meanings_[selector.index->as<ir::Name>()->variable];
      if (slot.path != result.path) on_stray_slot(*slot.slots);
    }
    result.path.steps.push_back(key(*selector.index));
    if (is_slot) record(Mode::Read, occupancy_of(result.path));
  }
  check_slots(result.path);
  if (!held_.empty()) addressed_.push_back(result.path);
  return result;
}

AccessWalker::Meaning AccessWalker::meaning(const ir::Operand& operand) {
  if (const auto* stored = std::get_if<ir::Place>(&operand)) return resolve(*stored);
  return {.key = key(*std::get<ir::ExprPtr>(operand))};
}

void AccessWalker::block(const ir::Block& block) {
  if (const auto loop = filtered_.find(&block); loop != filtered_.end()) record(Mode::Read, {loop->second});
  bool just_set = false;
  for (const ir::Stmt& each : block) {
    const auto* jump = each.as<ir::Break>();
    if ((jump != nullptr || each.as<ir::Return>() != nullptr) && open_loops_ > 0) {
      if (!just_set) record(Mode::Set, {});
      accesses_.back().exit = jump == nullptr ? 0 : jump->label;
      return;
    }
    stmt(each);
    just_set = each.as<ir::Assign>() != nullptr && open_loops_ > 0 && accesses_.back().mode == Mode::Set;
  }
}

void AccessWalker::stmt(const ir::Stmt& stmt) {
  std::vector<Path> outer = std::exchange(addressed_, {});
  std::visit(ir::Overloaded{
                 [&](const ir::Declare& declare) { record(Mode::Declare, {declare.variable}); },
                 [&](const ir::Bind& bind) { meanings_[bind.variable] = meaning(bind.source); },
                 [&](const ir::Assign& assignment) { assign(assignment); },
                 [&](const ir::Fill& fill) {
                   on_fill(fill, stmt.span);
                   record(fill.pattern.empty() ? Mode::Zero : Mode::Write, resolve(fill.target).path);
                 },
                 [&](const ir::Insert& insert) {
                   operand(insert.source);
                   record(Mode::Insert, resolve(insert.multiset).path);
                 },
                 [&](const ir::Call& invocation) { call(invocation); },
                 [&](const ir::If& choice) { branch(choice); },
                 [&](const ir::For& each) { for_loop(each); },
                 [&](const ir::While&) {
                   contents_.clear();
                   repeat([&] { Visitor::stmt(stmt); });
                 },
                 [&](const ir::Scope& scope) {
                   const std::size_t first = accesses_.size();
                   block(scope.body);
                   land(scope.label, first);
                 },
                 [&](const ir::Previously& before) {
                   // A place holds something else in the other state.
                   contents_.clear();
                   block(before.body);
                   contents_.clear();
                 },
                 [&](const ir::Choose& choose) {
                   Visitor::stmt(stmt);
                   meanings_[choose.variable] = {.key = fresh()};
                   record(Mode::Opaque, {});
                 },
                 [&](const ir::Fail& failure) {
                   if (failure.property) record(Mode::Zero, {});
                 },
                 [&](const ir::Abandon&) { record(Mode::Opaque, {}); },
                 [&](const ir::Meet&) { record(Mode::Zero, {}); },
                 [&](const auto&) { Visitor::stmt(stmt); },
             },
             stmt.node);
  addressed_ = std::move(outer);
}

void AccessWalker::assign(const ir::Assign& assign) {
  const auto* computed = std::get_if<ir::ExprPtr>(&assign.source);
  if (computed != nullptr && (*computed)->as<ir::Constant>() != nullptr) {
    record(Mode::Set, resolve(assign.target).path, (*computed)->range.lo);
    return;
  }
  const auto* sum = computed == nullptr ? nullptr : unconverted(**computed).as<ir::Binary>();
  const bool counts = sum != nullptr && (sum->op == ir::Operator::Add || sum->op == ir::Operator::Subtract) &&
                      sum->left->as<ir::Load>() != nullptr && sum->right->range.lo >= 0;
  if (!counts) {
    operand(assign.source);
    record(Mode::Write, resolve(assign.target).path);
    return;
  }
  Path old = resolve(sum->left->as<ir::Load>()->place).path;
  const std::size_t first = accesses_.size();
  expr(*sum->right);
  Path target = resolve(assign.target).path;
  // The store would undo what a call in between has done to the counter.
  const auto changes_it = [&](const Access& each) { return each.mode != Mode::Read && may_overlap(each.path, old); };
  if (old == target && std::ranges::none_of(std::span(accesses_).subspan(first), changes_it)) {
    record(sum->op == ir::Operator::Add ? Mode::Increase : Mode::Decrease, std::move(target));
    return;
  }
  if (old.root != nullptr) record(Mode::Read, std::move(old));
  record(Mode::Write, std::move(target));
}

void AccessWalker::for_loop(const ir::For& each) {
  const auto* slots = std::get_if<ir::Slots>(&each.loop.domain);
  if (slots != nullptr && each.loop.variable->type->ranked() != nullptr) {
    // It only fills a new list, whose order is judged in the loop that goes over that.
    place(slots->multiset);
  } else {
    for (const ir::Block* filtered : filtered_blocks(each.body)) filtered_[filtered] = each.loop.variable;
    iterate(each.loop, {.may_fail = wants(each.loop) && failures_.are_possible_in(each.body)},
            [&] { block(each.body); });
  }
}

void AccessWalker::branch(const ir::If& choice) {
  // Additions to a set commute, although each looks at the set first.
  if (const ir::Stmt* const addition = addition_to_set(choice)) {
    stmt(*addition);
    return;
  }
  HeldSlots after = held_;
  for (const ir::If::Arm& arm : choice.arms) {
    expr(*arm.condition);
    HeldSlots untaken = held_;
    block(arm.body);
    after.join(std::exchange(held_, std::move(untaken)));
  }
  block(choice.otherwise);
  held_.join(after);
}

void AccessWalker::call(const ir::Call& call) {
  const ir::Function& function = *call.function;
  std::vector<Meaning> arguments;
  arguments.reserve(call.arguments.size());
  for (const ir::Operand& argument : call.arguments) arguments.push_back(meaning(argument));
  if (function.recursive) record(Mode::Opaque, {});
  if (std::ranges::count(recursing_, &function) > 0 || (open_loops_ == 0 && !wants(function))) {
    contents_.clear();
    return;
  }

  if (function.recursive) held_.assume_refilled();
  for (std::size_t i = 0; i < arguments.size(); ++i) meanings_[function.parameters[i]] = std::move(arguments[i]);
  const std::size_t first = accesses_.size();
  if (function.recursive) recursing_.push_back(&function);
  ++call_depth_;
  block(function.body);
  --call_depth_;
  if (function.recursive) recursing_.pop_back();

  land(0, first);
}

/// The jumps to `label`, among the accesses from `first` on, leave nothing that is around it.
void AccessWalker::land(ir::Label label, std::size_t first) {
  spend(accesses_.size() - first);
  const auto is_bare = [&](const Access& access) { return access.exit == label && access.path.root == nullptr; };
  accesses_.erase(std::remove_if(accesses_.begin() + static_cast<std::ptrdiff_t>(first), accesses_.end(), is_bare),
                  accesses_.end());
  for (Access& access : std::span(accesses_).subspan(first)) {
    if (access.exit == label) access.exit.reset();
  }
}

void AccessWalker::bind_loop(const ir::Loop& loop) {
  Meaning variable{.key = Key::of(*loop.variable)};
  if (const auto* slots = std::get_if<ir::Slots>(&loop.domain)) {
    variable.path = resolve(slots->multiset).path;
    variable.slots = &loop;
  } else {
    Visitor::loop(loop);
  }
  meanings_[loop.variable] = std::move(variable);
}

/// Returns false unless it is a loop over slots.
bool AccessWalker::hold(const ir::Loop& loop) {
  const Meaning& variable = meanings_[loop.variable];
  if (variable.slots != nullptr) held_.hold(loop, variable.path);
  return variable.slots != nullptr;
}

/// Walks the body of a loop again for as long as a further trip may find the held slots in a worse way.
template <class Body>
void AccessWalker::repeat(const Body& body) {
  for (std::optional<HeldSlots> before; before != held_;) {
    before = held_;
    body();
  }
}

template <class Body>
void AccessWalker::iterate(const ir::Loop& loop, Trips trips, const Body& body) {
  // From the second trip on, places may hold something else. Only a predicate runs over slots.
  if (!std::holds_alternative<ir::Slots>(loop.domain)) contents_.clear();
  bind_loop(loop);
  const bool wanted = wants(loop);
  const std::size_t first = accesses_.size();
  open_loops_ += wanted ? 1 : 0;
  // Only the outermost call of a recursive function is followed, and the others may get other arguments.
  if (!recursing_.empty()) record(Mode::Opaque, {});
  if (Meaning variable = meanings_[loop.variable]; variable.slots != nullptr) {
    variable.path.steps.push_back(variable.key);
    record(Mode::Read, std::move(variable.path));
  }
  repeat([&] {
    const bool is_slot = hold(loop);
    body();
    if (is_slot) held_.release();
  });
  if (!wanted) return;
  on_loop(loop, std::span(accesses_).subspan(first), trips);
  if (--open_loops_ == 0) accesses_.clear();
}

}  // namespace weft::analysis
