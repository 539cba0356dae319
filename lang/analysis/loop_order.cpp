#include "lang/analysis/loop_order.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "lang/analysis/access_walker.h"

namespace weft::analysis {
namespace {

using Mode = Access::Mode;

bool commute(const Access& a, const Access& b, Key own) {
  return (a.mode == b.mode && a.mode != Mode::Write && a.constant == b.constant) || !may_overlap(a.path, b.path, own);
}

bool same_answer(const Access& a, const Access& b) {
  return a.exit == b.exit && a.path == b.path && a.constant == b.constant &&
         std::ranges::all_of(a.path.steps, [](Key step) { return step.kind == Key::Kind::Fixed; });
}

bool follows_names(const ir::Loop& loop) {
  return std::holds_alternative<ir::Slots>(loop.domain) || !scalarsets_of(*loop.variable->type).empty();
}

using Variables = std::unordered_set<const ir::Variable*>;

Variables declared_in(std::span<const Access> body) {
  Variables declared;
  for (const Access& access : body) {
    if (access.mode == Mode::Declare) declared.insert(access.path.root);
  }
  return declared;
}

/// Adds the scalarsets whose first member is in the least value of `type`.
void first_members(const ir::Type& type, std::vector<const ir::Type*>& found) {
  if (type.kind == ir::Type::Kind::Array) first_members(*type.element, found);
  for (const ir::Field& field : type.fields) first_members(*field.type, found);
  for (const ir::Member& member : members_of(type)) {
    if (member.first == 0 && member.type->kind == ir::Type::Kind::Scalarset) found.push_back(member.type);
  }
}

void add_scalarsets_within(const ir::Type& type, std::vector<const ir::Type*>& found) {
  if (type.kind == ir::Type::Kind::Scalarset && std::ranges::count(found, &type) == 0) found.push_back(&type);
  for (const ir::Type* part : {type.index, type.element}) {
    if (part != nullptr) add_scalarsets_within(*part, found);
  }
  for (const ir::Field& field : type.fields) add_scalarsets_within(*field.type, found);
}

/// Finds the functions that hold, or call one that holds, anything that could depend on names, or could
/// change which slots of a multiset are in use.
class RelevantFunctions : private ir::Visitor {
 public:
  explicit RelevantFunctions(const ir::Model& model) {
    // Again and again, since a function may call one that comes later.
    for (std::size_t known = ~std::size_t{0}; std::exchange(known, functions_.size()) != functions_.size();) {
      for (const ir::Function& function : model.all_functions()) {
        found_ = false;
        block(function.body);
        if (found_) functions_.insert(&function);
      }
    }
  }

  bool contains(const ir::Function& function) const { return functions_.contains(&function); }

 private:
  void loop(const ir::Loop& loop) override {
    found_ = found_ || follows_names(loop);
    Visitor::loop(loop);
  }
  void stmt(const ir::Stmt& stmt) override {
    if (const auto* fill = stmt.as<ir::Fill>())
      found_ = found_ || !fill->pattern.empty() || has_multiset(*fill->target.type);
    if (const auto* assign = stmt.as<ir::Assign>()) found_ = found_ || has_multiset(*assign->target.type);
    if (stmt.as<ir::Insert>() != nullptr) found_ = true;
    if (const auto* call = stmt.as<ir::Call>()) found_ = found_ || contains(*call->function);
    Visitor::stmt(stmt);
  }

  std::unordered_set<const ir::Function*> functions_;
  bool found_ = false;
};

class LoopAnalysis : private AccessWalker {
 public:
  explicit LoopAnalysis(const ir::Model& model) : relevant_(model) {
    for (const ir::Rule* unit : model.units()) {
      facts_.reached.emplace_back();
      walk(*unit);
    }
  }

  LoopFacts take() { return std::move(facts_); }

 private:
  bool wants(const ir::Loop& loop) const override { return follows_names(loop) && !loop.ignores_names; }
  bool wants(const ir::Function& function) override { return relevant_.contains(function); }

  void on_loop(const ir::Loop& loop, std::span<const Access> body, Trips trips) override {
    const Order order = order_of(body, Key::of(*loop.variable), trips);
    note(loop, order, order == Order::Watched ? filters_of(body, *loop.variable) : 0);
  }
  void on_stray_slot(const ir::Loop& loop) override { note(loop, Order::Watched); }
  void on_fill(const ir::Fill& fill, Span span) override {
    std::vector<const ir::Type*> scalarsets;
    if (!fill.pattern.empty()) first_members(*fill.target.type, scalarsets);
    for (const ir::Type* scalarset : scalarsets)
      facts_.cleared.emplace_back(scalarset, span, "'clear' picks its first member");
  }

  void note(const ir::Loop& loop, Order order, std::size_t filters = 0) {
    const auto [entry, is_new] = facts_.loops.try_emplace(loop.variable);
    LoopFact& fact = entry->second;
    fact = {std::max(fact.order, order), loop.span, scalarsets_of(*loop.variable->type),
            is_new ? filters : std::min(fact.filters, filters)};
    std::vector<const ir::Variable*>& reached = facts_.reached.back();
    if (std::ranges::count(reached, loop.variable) == 0) reached.push_back(loop.variable);
  }

  Order order_of(std::span<const Access> body, Key own, Trips trips) {
    if (std::ranges::count(body, Mode::Opaque, &Access::mode) > 0) return Order::Watched;
    const Variables private_to_trip = declared_in(body);
    const auto answer = std::ranges::find_if(body, [](const Access& access) { return access.exit.has_value(); });
    for (const Access& write : body) {
      if (write.mode == Mode::Read || (private_to_trip.contains(write.path.root) && !write.exit)) continue;
      if (trips.exit_early || (answer != body.end() && !same_answer(write, *answer))) return Order::Watched;
      spend(body.size());
      if (!std::ranges::all_of(body, [&](const Access& other) { return commute(write, other, own); }))
        return Order::Watched;
    }
    return trips.may_fail && (trips.exit_early || answer != body.end()) ? Order::Exhaustive : Order::Free;
  }

  /// See LoopFact::filters.
  std::size_t filters_of(std::span<const Access> body, const ir::Variable& loop) {
    if (std::ranges::any_of(body, [](const Access& each) { return each.mode == Mode::Opaque || each.exit; })) return 0;
    const Variables private_to_trip = declared_in(body);
    std::size_t filters = 0;
    for (const Access& access : body) {
      if (access.path.root == &loop) {
        ++filters;
      } else if (!private_to_trip.contains(access.path.root)) {
        const auto changes_it = [&](const Access& other) {
          return other.mode != Mode::Read && may_overlap(access.path, other.path, Key::of(loop));
        };
        spend(body.size());
        if (access.mode != Mode::Read || std::ranges::any_of(body, changes_it)) break;
      }
    }
    return filters;
  }

  RelevantFunctions relevant_;
  LoopFacts facts_;
};

}  // namespace

std::optional<LoopFacts> analyse_loops(const ir::Model& model) {
  try {
    return LoopAnalysis(model).take();
  } catch (const AccessWalker::TooLarge&) {
    return std::nullopt;
  }
}

std::vector<const ir::Type*> scalarsets_of(const ir::Type& type) {
  std::vector<const ir::Type*> found;
  if (type.ranked() != nullptr) add_scalarsets_within(*type.ranked(), found);
  for (const ir::Member& member : members_of(type)) {
    if (member.type->kind == ir::Type::Kind::Scalarset) found.push_back(member.type);
  }
  return found;
}

}  // namespace weft::analysis
