#include "hw/memory/unfolding.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/diagnostic.h"

namespace weft::hw::memory {
namespace {

using Kind = Instruction::Kind;

constexpr std::size_t max_terms = 1'000'000;

struct Symbolic {
  TermId term{};
  Dependency dependency;
};

/// A thread part of the way along one path.
struct Path {
  NodeId tip = 0;
  std::size_t next = 0;  ///< instruction
  std::vector<Symbolic> registers;
  Dependency control;
  std::size_t reads = 0;
  NodeId reservation = 0;  ///< an exclusive load whose store is going to succeed
};

class Unfolder {
 public:
  Unfolder(const Test& test, std::size_t thread) : test_(test), thread_(thread), code_(test.threads[thread].code) {}

  Unfolding unfold() && {
    tree_.nodes.emplace_back();
    Path& start = open_.emplace_back();
    for (const Cell& cell : test_.threads[thread_].registers)
      start.registers.push_back({terms().constant(cell.initial)});
    while (!open_.empty()) {
      Path path = std::move(open_.back());
      open_.pop_back();
      if (path.next == code_.size()) {
        finish(path);
      } else {
        at_ = &code_[path.next++];
        execute(std::move(path));
      }
    }
    return std::move(tree_);
  }

 private:
  Terms& terms() { return tree_.terms; }

  /// Leaves each way to go on in open_.
  void execute(Path path) {
    if (at_->accesses_memory()) {
      locate(path);
      return;
    }
    if (at_->kind == Kind::Branch) {
      branch(std::move(path));
      return;
    }
    if (at_->kind == Kind::Compute) {
      set(path, at_->result, combine(at_->op, get(path, at_->left), get(path, at_->value)));
    } else if (at_->kind == Kind::Either) {
      open_.emplace_back(path).next = at_->target;
    } else if ((at_->order & ~Order{Atomic}) != 0) {
      add_event(path, {.kind = Node::Kind::Fence, .order = at_->order});
    }
    open_.push_back(std::move(path));
  }

  void branch(Path path) {
    const Symbolic condition = get(path, at_->value);
    path.control = path.control | condition.dependency;
    if (at_->target != path.next) {
      Path taken = path;
      taken.next = at_->target;
      if (assume(taken, condition.term)) open_.push_back(std::move(taken));
      if (!assume(path, terms().combine(Operator::Equal, Width::Bits64, condition.term, {}))) return;
    }
    open_.push_back(std::move(path));
  }

  /// Goes on with each location that the address could be.
  void locate(const Path& path) {
    const TermId address = get(path, at_->address).term;
    const std::optional<Location> base = terms().base(address);
    const auto compare = [&](Operator op, Location location) {
      return terms().combine(op, Width::Bits64, address, terms().constant(address_of(location)));
    };
    for (std::size_t index = 0; index < test_.locations.size(); ++index) {
      const auto location = static_cast<Location>(index);
      if (base && location != *base) continue;
      if (Path there = path; assume(there, compare(Operator::Equal, location))) access(std::move(there), location);
    }
    Path astray = path;
    if (assume(astray, base ? compare(Operator::Unequal, *base)
                            : terms().combine(Operator::IsNoAddress, Width::Bits64, {}, address)))
      add(astray, {.kind = Node::Kind::Fault});
  }

  void access(Path path, Location location) {
    const Symbolic value = get(path, at_->value);
    switch (at_->kind) {
      case Kind::LoadExclusive:
        if (path.reservation != 0) return;
        reserve(path, location);
        [[fallthrough]];
      case Kind::Load: set(path, at_->result, read(path, location, at_->order, false)); break;
      case Kind::Store: write(path, location, value, 0); break;
      case Kind::StoreExclusive:
        if (path.reservation != 0 && tree_.nodes[path.reservation].location != location) return;
        if (path.reservation != 0) write(path, location, value, path.reservation);
        set(path, at_->result, {terms().constant(std::exchange(path.reservation, 0) != 0 ? 0 : 1)});
        break;
      case Kind::Update: {
        const Symbolic old = read(path, location, at_->order, true);
        write(path, location, at_->op == Operator::Second ? value : combine(at_->op, old, value), path.tip);
        set(path, at_->result, old);
        break;
      }
      default: compare_exchange(path, location); return;
    }
    open_.push_back(std::move(path));
  }

  /// Whether the exclusive store will succeed is chosen at the load, since no other write may come between the two.
  void reserve(Path path, Location location) {
    set(path, at_->result, read(path, location, at_->order, true));
    path.reservation = path.tip;
    open_.push_back(std::move(path));
  }

  void compare_exchange(const Path& path, Location location) {
    const Symbolic expected = combine(Operator::Second, {}, get(path, at_->left));
    const auto conclude = [&](Path way, const Symbolic& result, Value succeeded) {
      set(way, at_->result, result);
      set(way, at_->succeeded, {terms().constant(succeeded)});
      open_.push_back(std::move(way));
    };
    Path fails = path;
    const Symbolic other = read(fails, location, at_->failure_order, false);
    if (at_->is_weak || assume(fails, combine(Operator::Unequal, other, expected).term)) conclude(fails, other, 0);

    Path succeeds = path;
    const Symbolic old = read(succeeds, location, at_->order, true);
    const NodeId paired = succeeds.tip;
    assume(succeeds, combine(Operator::Equal, old, expected).term);
    Symbolic desired = get(path, at_->value);
    desired.dependency.picks |= old.dependency.picks | expected.dependency.picks;
    write(succeeds, location, desired, paired);
    conclude(succeeds, old, 1);
    // The two values are equal, so an Arm core may as well leave the register as it is, and not wait for the read.
    if (test_.architecture == Architecture::AArch64 && at_->result)
      conclude(succeeds, {expected.term, expected.dependency | Dependency{0, old.dependency.picks}}, 1);
  }

  Symbolic read(Path& path, Location location, Order order, bool claims) {
    const bool is_discarded = is_atomic_instruction() && !at_->result;
    Node& node = add_access(path, Node::Kind::Read, location,
                            has(order, Acquire) && !is_discarded ? order & ~Order{Release} : order & Atomic);
    node.input = static_cast<std::uint8_t>(path.reads++);
    node.claims = claims;
    node.is_discarded = is_discarded;
    tree_.most_reads = std::max(tree_.most_reads, path.reads);
    const Node& stored = tree_.nodes[node.previous_write];
    // An initial value has been narrowed only if some access is sure to go to its location.
    const TermId input = terms().input(node.input, node.bit());
    return {node.is_guessed ? terms().combine(Operator::Second, at_->width, {}, input) : input,
            Dependency{node.bit(), node.bit()} | node.address | stored.address | stored.data};
  }

  void write(Path& path, Location location, const Symbolic& value, NodeId paired_read) {
    const Order order = has(at_->order, Release) ? at_->order & ~Order{Acquire} : at_->order & Atomic;
    Node& node = add_access(path, Node::Kind::Write, location, order);
    node.term = combine(Operator::Second, {}, value).term;
    node.data = value.dependency;
    node.paired_read = paired_read;
    node.is_locked = paired_read != 0;
  }

  bool is_atomic_instruction() const { return at_->kind == Kind::Update || at_->kind == Kind::CompareExchange; }

  Node& add_access(Path& path, Node::Kind kind, Location location, Order order) {
    const Symbolic address = get(path, at_->address);
    Node node{.kind = kind,
              .order = order,
              .location = location,
              .is_guessed = !terms().base(address.term),
              .is_locked = is_atomic_instruction(),
              .address = address.dependency};
    tree_.guesses |= node.is_guessed;
    for (const NodeId id : tree_.nodes[path.tip].events) {
      if (tree_.nodes[id].kind == Node::Kind::Write && tree_.nodes[id].location == location) node.previous_write = id;
    }
    return add_event(path, std::move(node));
  }

  Node& add_event(Path& path, Node event) {
    Node& node = add(path, std::move(event));
    if (node.events.size() == Unfolding::max_events)
      throw InputError(at_->span, fmt::format("a thread can make {} accesses and fences", Unfolding::max_events));
    node.position = static_cast<std::uint8_t>(node.events.size());
    node.control = path.control;
    node.events.push_back(path.tip);
    tree_.most_events = std::max(tree_.most_events, node.events.size());
    return node;
  }

  /// False if the condition never holds.
  bool assume(Path& path, TermId condition) {
    if (const std::optional<Value> value = terms().known(condition)) return *value != 0;
    Node& guard = add(path, {.kind = Node::Kind::Guard, .term = condition});
    guard.guards.push_back(path.tip);
    return true;
  }

  void finish(Path& path) {
    if (path.reservation != 0) return;
    Node& end = add(path, {.kind = Node::Kind::End});
    for (const Observable& observable : test_.observables)
      end.results.push_back(observable.thread == thread_ ? path.registers[observable.index].term : TermId{});
  }

  Node& add(Path& path, Node node) {
    if (terms().count() > max_terms)
      throw InputError(at_->span,
                       fmt::format("P{} has too many paths: together they can compute a million values", thread_));
    if (tree_.nodes.size() > std::numeric_limits<NodeId>::max())
      throw InputError(at_->span, fmt::format("P{} has too many paths: together they can have 65,535 steps", thread_));
    Node& parent = tree_.nodes[path.tip];
    path.tip = static_cast<NodeId>(tree_.nodes.size());
    parent.children.push_back(path.tip);
    node.instruction = at_;
    node.events = parent.events;
    node.guards = parent.guards;
    return tree_.nodes.emplace_back(std::move(node));
  }

  Symbolic get(const Path& path, const Operand& operand) {
    if (const auto* const value = std::get_if<Value>(&operand))
      return {*value == 0 ? TermId{} : terms().constant(*value)};
    return path.registers[static_cast<std::size_t>(std::get<Register>(operand))];
  }

  static void set(Path& path, std::optional<Register> result, const Symbolic& value) {
    if (result) path.registers[static_cast<std::size_t>(*result)] = value;
  }

  Symbolic combine(Operator op, const Symbolic& left, const Symbolic& right) {
    const TermId term = terms().combine(op, at_->width, left.term, right.term);
    if (terms().size(term) > 10'000) throw InputError(at_->span, "this value takes more than 10,000 operations");
    return {term, left.dependency | right.dependency};
  }

  const Test& test_;
  std::size_t thread_;
  const std::vector<Instruction>& code_;
  Unfolding tree_;
  std::vector<Path> open_;
  const Instruction* at_ = nullptr;
};

}  // namespace

std::vector<Unfolding> unfold(const Test& test) {
  std::vector<Unfolding> threads;
  threads.reserve(test.threads.size());
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread)
    threads.push_back(Unfolder(test, thread).unfold());
  return threads;
}

void Widths::add(const Node& access) {
  const Width width = access.instruction->width;
  const Cell& cell = test_.locations[access.location];
  const auto refuse = [&](std::string_view conflict) {
    throw InputError(access.instruction->span,
                     fmt::format("'{}' {} bits, and mixed sizes are not supported", cell.name, conflict));
  };
  if (const Width other = widths_[access.location].value_or(width); other != width)
    refuse(fmt::format("is accessed with {} and with {}", bits_of(std::min(width, other)),
                       bits_of(std::max(width, other))));
  // The low part of a location can stand for it while the rest is zero.
  if (const std::optional<Type> type = cell.type;
      type && (type->width < width || narrowed(cell.initial, type->width) != narrowed(cell.initial, width)))
    refuse(fmt::format("is declared with {} and accessed with {}", bits_of(type->width), bits_of(width)));
  widths_[access.location] = width;
}

std::vector<Value> Widths::initial_values() const {
  std::vector<Value> values;
  values.reserve(widths_.size());
  for (const Cell& cell : test_.locations)
    values.push_back(narrowed(cell.initial, widths_[values.size()].value_or(Width::Bits64)));
  return values;
}

}  // namespace weft::hw::memory
