#include "lang/weft/threads/ghost_assertions.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "lang/ir/effects.h"
#include "lang/ir/visitor.h"

namespace weft::weftlang {
namespace {

/// A ghost, or a part of one. An index that is no constant may be any.
struct GhostPart {
  const ir::Variable* root = nullptr;
  std::vector<std::optional<ir::Integer>> path;
  bool is_in_queue = false;  ///< it is among the elements of one

  auto operator<=>(const GhostPart&) const = default;

  bool overlaps(const GhostPart& other) const {
    const auto may_equal = [](const auto& a, const auto& b) { return !a || !b || *a == *b; };
    const auto [mine, theirs] = std::ranges::mismatch(path, other.path, may_equal);
    return root == other.root && (mine == path.end() || theirs == other.path.end());
  }
};

std::optional<GhostPart> ghost_part(const ir::Place& place, bool is_written = false) {
  GhostPart part{place.root};
  bool is_ghost = place.root->role == ir::Role::Ghost ||
                  (is_written && place.root->role == ir::Role::Plain && ir::has_ghosts(*place.type));
  for (const ir::Selector& selector : place.path) {
    is_ghost = is_ghost || (!selector.index && selector.from->fields[selector.field].role == ir::Role::Ghost);
    const bool is_known = !selector.index || selector.index->as<ir::Constant>() != nullptr;
    const ir::Integer key = selector.index ? selector.index->range.lo : selector.field;
    part.path.push_back(is_known ? std::optional(key) : std::nullopt);
    part.is_in_queue = part.is_in_queue || (selector.from->form == ir::Type::Form::Queue && selector.field != 0);
  }
  return is_ghost && place.root->storage == ir::Variable::Storage::Global ? std::optional(part) : std::nullopt;
}

[[noreturn]] void refuse_assertion(Span assertion) {
  throw InputError(assertion,
                   "this asserts on a ghost between two writes of it in one step, so no other thread can run in "
                   "between; make the assertion a step of its own with a label, as in '@check assert ...'");
}

/// Follows the values of ghosts through one step, into its assertions.
class GhostFlow : public ir::Visitor {
 public:
  explicit GhostFlow(const std::set<const ir::Variable*>& backups) : backups_(backups) {}

  void block(const ir::Block& block) override {
    for (std::size_t i = 0; i < block.size() && now_.is_reached; ++i) stmt(block[i]);
  }

  void expr(const ir::Expr& expr) override {
    if (const auto* name = expr.as<ir::Name>()) use(*name->variable);
    if (const auto* logical = expr.as<ir::Logical>()) {
      decide(*logical->left, {logical->right.get()});
    } else if (const auto* choice = expr.as<ir::Conditional>()) {
      decide(*choice->condition, {choice->then.get(), choice->otherwise.get()});
    } else {
      Visitor::expr(expr);
    }
  }

  void place(const ir::Place& place) override {
    const std::optional<GhostPart> part = ghost_part(place);
    if (!part || !part->is_in_queue) Visitor::place(place);
    use(*place.root);
    const auto overlaps = [&](const auto& write) { return part && part->overlaps(write.first); };
    if (part && std::ranges::any_of(now_.written, overlaps)) used_.insert({*part});
  }

  void stmt(const ir::Stmt& stmt) override {
    Readings around = std::exchange(used_, control());
    std::visit([&](const auto& node) { this->follow(node, stmt.span); }, stmt.node);
    used_ = std::move(around);
  }

 private:
  /// A value depends on a ghost that the step had written.
  struct Reading {
    GhostPart part;
    bool is_overwritten = false;

    auto operator<=>(const Reading&) const = default;
  };
  using Readings = std::set<Reading>;

  /// What may have happened on the way to some point.
  struct Facts {
    bool is_reached = false;
    std::set<std::pair<GhostPart, const ir::Place*>> written;  ///< and where
    std::map<GhostPart, Span> asserted;
    std::map<const ir::Variable*, Readings> locals;

    /// It grows with each fact that a join adds.
    std::size_t size() const {
      std::size_t count = written.size() + asserted.size();
      for (const auto& [variable, readings] : locals) count += readings.size();
      return count;
    }

    void join(Facts other) {
      is_reached = is_reached || other.is_reached;
      written.merge(other.written);
      asserted.merge(other.asserted);
      for (auto& [variable, readings] : other.locals) locals[variable].merge(readings);
    }
  };

  /// What decides whether the current statement runs.
  Readings control() const {
    Readings all = control_;
    for (const auto& [label, readings] : skips_) all.insert(readings.begin(), readings.end());
    return all;
  }

  void use(const ir::Variable& variable) {
    if (const auto found = now_.locals.find(&variable); found != now_.locals.end())
      used_.insert(found->second.begin(), found->second.end());
  }

  void set(const ir::Variable& variable) {
    now_.locals.erase(&variable);
    if (!used_.empty()) now_.locals[&variable] = used_;
  }

  void write(const ir::Place& target) {
    Visitor::place(target);
    if (target.root->storage != ir::Variable::Storage::Global) {
      if (!target.path.empty()) use(*target.root);
      set(*target.root);
    }
    if (const std::optional<GhostPart> part = ghost_part(target, true)) write_ghost(*part, target);
  }

  void write_ghost(const GhostPart& part, const ir::Place& target) {
    // A loop may count up and check the count in each iteration.
    const auto is_another = [&](const auto& write) { return write.second != &target && part.overlaps(write.first); };
    if (is_repeated_ && std::ranges::none_of(now_.written, is_another)) return;
    for (const auto& [other, assertion] : now_.asserted) {
      if (part.overlaps(other)) refuse_assertion(assertion);
    }
    now_.written.emplace(part, &target);
    // To pop is to read and then write, so an assertion on what was popped is fine.
    for (auto& [variable, readings] : now_.locals) {
      for (const Reading& each : Readings(readings)) {
        if (!each.part.is_in_queue && part.overlaps(each.part)) readings.insert({each.part, true});
      }
    }
  }

  void scope(ir::Label label, const ir::Block& body) {
    Facts outer = std::exchange(exits_[label], {});
    Readings skipping = skips_[label];
    block(body);
    skips_[label] = std::move(skipping);
    now_.join(std::exchange(exits_[label], std::move(outer)));
  }

  /// Follows code that may run or not, depending on what has been used. Returns the facts after it.
  Facts branch(const ir::Block& body) {
    Facts before = now_;
    Readings around = std::exchange(control_, used_);
    block(body);
    control_ = std::move(around);
    return std::exchange(now_, std::move(before));
  }

  /// Follows expressions that are evaluated or not, depending on `condition`.
  void decide(const ir::Expr& condition, std::initializer_list<const ir::Expr*> dependent) {
    expr(condition);
    Readings around = std::exchange(control_, used_);
    for (const ir::Expr* each : dependent) expr(*each);
    control_ = std::move(around);
  }

  /// An assertion may see what any earlier iteration has written.
  void go_round(const ir::Block& body) {
    const bool was_repeated = is_repeated_;
    for (std::optional<std::size_t> before; std::exchange(before, now_.size()) != now_.size(); is_repeated_ = true)
      now_.join(branch(body));
    is_repeated_ = was_repeated;
  }

  void follow(const ir::Declare& declare, Span /*span*/) { now_.locals.erase(declare.variable); }
  void follow(const ir::Bind& bind, Span /*span*/) {
    operand(bind.source);
    set(*bind.variable);
  }
  void follow(const ir::Assign& assign, Span /*span*/) {
    const auto* const stored = std::get_if<ir::Place>(&assign.source);
    if (stored != nullptr && backups_.contains(stored->root)) return;
    operand(assign.source);
    write(assign.target);
  }
  void follow(const ir::Insert& insert, Span /*span*/) {
    operand(insert.source);
    write(insert.multiset);
  }
  void follow(const ir::Fill& fill, Span /*span*/) { write(fill.target); }
  void follow(const ir::Scope& inner, Span /*span*/) { scope(inner.label, inner.body); }
  void follow(const ir::Break& exit, Span /*span*/) {
    skips_[exit.label].insert(control_.begin(), control_.end());
    exits_[exit.label].join(std::exchange(now_, {}));
  }
  void follow(const ir::Return& /*exit*/, Span span) { follow(ir::Break{0}, span); }
  void follow(const ir::Abandon& /*abandon*/, Span /*span*/) { now_ = {}; }
  void follow(const ir::While& repeat, Span /*span*/) { go_round(repeat.body); }
  void follow(const ir::For& each, Span /*span*/) {
    loop(each.loop);
    go_round(each.body);
  }
  void follow(const ir::If& choice, Span /*span*/) {
    Facts after;
    for (const ir::If::Arm& arm : choice.arms) {
      expr(*arm.condition);
      after.join(branch(arm.body));
    }
    after.join(branch(choice.otherwise));
    now_ = std::move(after);
  }
  void follow(const ir::Fail& failure, Span span) {
    if (failure.flaw != ir::Flaw::Assertion) return;
    for (const Reading& reading : used_) {
      if (reading.is_overwritten) refuse_assertion(span);
      now_.asserted.emplace(reading.part, span);
    }
  }
  void follow(const ir::Call& call, Span span) {
    constexpr std::size_t most_calls = 100'000;
    const ir::Function& function = *call.function;
    Readings all;
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      used_ = control();
      operand(call.arguments[i]);
      set(*function.parameters[i]);
      all.merge(used_);
    }
    if (matters(function) && std::ranges::count(open_, &function) < 2) {
      if (++calls_ > most_calls)
        throw InputError(span, fmt::format("this step has more than the limit of {} calls on ghosts", most_calls));
      open_.push_back(&function);
      scope(0, function.body);
      open_.pop_back();
    }
    if (!function.has_result) return;
    used_ = std::move(all);
    use(*function.parameters.back());
    write(std::get<ir::Place>(call.arguments.back()));
  }
  template <class Other>
  void follow(const Other& /*node*/, Span /*span*/) {}

  bool matters(const ir::Function& function) {
    const auto [known, is_new] = matters_.try_emplace(&function);
    if (!is_new) return known->second;
    const ir::Effects effects = effects_of(function.body);
    return known->second = effects.asserts || std::ranges::any_of(effects.reads, &ir::Variable::may_hold_ghosts);
  }

  const std::set<const ir::Variable*>& backups_;
  Facts now_{true};
  Readings used_;                        ///< by the current statement
  Readings control_;                     ///< by the conditions around it
  std::map<ir::Label, Readings> skips_;  ///< by the conditions of earlier jumps to the ends of the scopes around it
  std::map<ir::Label, Facts> exits_;
  bool is_repeated_ = false;  ///< the current code is in an iteration after the first
  std::vector<const ir::Function*> open_;
  std::map<const ir::Function*, bool> matters_;
  std::size_t calls_ = 0;
};

}  // namespace

void check_ghost_assertions(const ir::Block& step, const std::set<const ir::Variable*>& backups) {
  const ir::Effects effects = effects_of(step);
  if (effects.asserts && std::ranges::any_of(effects.writes, &ir::Variable::may_hold_ghosts))
    GhostFlow(backups).block(step);
}

}  // namespace weft::weftlang
