// The machines against the axiomatic definitions of their models, which try every reads-from and coherence order.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "support/random_litmus.h"

namespace weft::hw::memory {
namespace {

using test::Operation;
using Kind = Operation::Kind;
using Dependency = Operation::Dependency;

constexpr std::size_t most_events = 16;

struct Relation {
  std::array<unsigned, most_events> next{};

  void add(std::size_t a, std::size_t b) { next.at(a) |= 1U << b; }
  Relation operator|(const Relation& other) const { return zip(other, std::bit_or()); }
  Relation operator&(const Relation& other) const { return zip(other, std::bit_and()); }
  Relation operator-(const Relation& other) const {
    return zip(other, [](unsigned a, unsigned b) { return a & ~b; });
  }
  /// One, and then the other.
  Relation operator*(const Relation& other) const {
    Relation result;
    for (std::size_t a = 0; a < most_events; ++a) {
      for (unsigned rest = next[a]; rest != 0; rest &= rest - 1) result.next[a] |= other.next[std::countr_zero(rest)];
    }
    return result;
  }
  Relation closure() const {
    const Relation longer = *this | (*this * *this);
    return longer.next == next ? longer : longer.closure();
  }
  bool is_irreflexive() const {
    for (std::size_t a = 0; a < most_events; ++a) {
      if (((next[a] >> a) & 1U) != 0) return false;
    }
    return true;
  }
  bool is_acyclic() const { return closure().is_irreflexive(); }
  bool empty() const { return next == Relation().next; }

  template <class Join>
  Relation zip(const Relation& other, Join join) const {
    Relation result;
    std::ranges::transform(next, other.next, result.next.begin(), join);
    return result;
  }
};

/// A swap is two of these.
struct Event : Operation {
  std::size_t position = 0;  ///< of its operation
  bool is_read = false, is_write = false;
  int last_read = -1;  ///< the position of the operation that it may depend on
};

class Oracle {
 public:
  Oracle(const test::LitmusProgram& program, Model model) : model_(model) {
    int last_read = -1;
    for (std::size_t i = 0; i < program.size(); ++i) {
      const Operation& op = program[i];
      if (i > 0 && op.thread != program[i - 1].thread) last_read = -1;
      if (op.reads()) events_.push_back({op, i, true, false, last_read});
      if (op.kind != Kind::Load) events_.push_back({op, i, false, op.writes(), last_read});
      if (op.writes()) coherence_.at(op.location).push_back(events_.size() - 1);
      if (op.reads()) last_read = static_cast<int>(i);
    }
    sources_.resize(events_.size());
    ordered_ = model == Model::Armv8 ? arm_order() : buffer_order();
  }

  test::Behaviour behaviour() {
    do {
      do choose_sources(0);
      while (std::ranges::next_permutation(coherence_[1]).found);
    } while (std::ranges::next_permutation(coherence_[0]).found);
    return found_;
  }

 private:
  template <class Predicate>
  Relation pairs(Predicate related) const {
    Relation relation;
    for (std::size_t a = 0; a < events_.size(); ++a) {
      for (std::size_t b = 0; b < events_.size(); ++b) {
        if (related(events_[a], events_[b])) relation.add(a, b);
      }
    }
    return relation;
  }
  template <class Predicate>
  Relation only(Predicate fits) const {
    return pairs([&](const Event& a, const Event& b) { return &a == &b && std::invoke(fits, a); });
  }
  Relation internal() const {
    return pairs([](const Event& a, const Event& b) { return a.thread == b.thread; });
  }
  Relation po() const {
    return internal() & pairs([](const Event& a, const Event& b) { return &a < &b; });
  }
  Relation rmw() const {
    return po() & pairs([](const Event& a, const Event& b) { return a.position == b.position; });
  }
  Relation loc() const {
    return pairs([](const Event& a, const Event& b) {
      return a.kind != Kind::Fence && b.kind != Kind::Fence && a.location == b.location;
    });
  }
  Relation reads() const { return only(&Event::is_read); }
  Relation writes() const { return only(&Event::is_write); }
  Relation fences() const {
    return only([](const Event& e) { return e.kind == Kind::Fence; });
  }
  Relation with(Operation::Order order) const {
    return only([&](const Event& e) { return e.order == order; });
  }
  Relation acquiring() const { return only(&Event::acquires) - writes(); }
  Relation releasing() const { return only(&Event::releases) - reads(); }

  Relation buffer_order() const {
    const Relation po = this->po();
    if (model_ == Model::Sc) return po;
    const Relation sequential = with(Operation::Order::SeqCst);
    const Relation locked = only([](const Event& e) { return e.kind == Kind::Swap; });
    const Relation stores = model_ == Model::Tso
                                ? po
                                : (po & loc()) | (po * (releasing() & writes())) | (po * (releasing() & fences()) * po);
    return (reads() * po) | (stores * writes()) | (locked * po) | (po * locked) | ((sequential & writes()) * po) |
           (po * (sequential & fences()) * po);
  }

  Relation arm_order() const {
    const auto depends = [&](Dependency kind) {
      return pairs([&](const Event& a, const Event& b) {
        return a.is_read && b.kind != Kind::Fence && b.dependency == kind && std::cmp_equal(a.position, b.last_read);
      });
    };
    const Relation po = this->po();
    const Relation w = writes();
    const Relation po_or_same = po | reads() | w;
    const Relation lrs = (w * (po & loc()) * reads()) - ((po & loc()) * w * po);
    const Relation addr = depends(Dependency::Address);
    const Relation data = depends(Dependency::Data) * w;
    const Relation after_isb = only(
        [](const Event& e) { return e.dependency == Dependency::ControlIsb && (e.is_read || e.kind == Kind::Store); });
    const Relation ctrl = (depends(Dependency::Control) | depends(Dependency::ControlIsb)) * po_or_same;
    const Relation dob = addr | data | (ctrl * w) | (addr * po * w) | ((addr | data) * lrs) |
                         ((ctrl | (addr * po)) * after_isb * po_or_same);
    const Relation a_or_q = acquiring() & reads();
    const Relation a =
        a_or_q - only([](const Event& e) { return e.kind == Kind::Load && e.order == Operation::Order::Acquire; });
    const Relation l = releasing() & w;
    const Relation acquire_release = l & only([](const Event& e) { return e.kind == Kind::Swap && e.acquires(); });
    const Relation bob = (po * (fences() & acquiring() & releasing()) * po) |
                         (reads() * po * (fences() & acquiring()) * po) | (w * po * (fences() & releasing()) * po * w) |
                         (l * po * a) | (a_or_q * po) | (po * l) | (acquire_release * po);
    return ((po & loc()) * w) | dob | (rmw() * lrs * a_or_q) | bob;
  }

  /// A source is a rank in the location's coherence order; 0 is the initial value.
  void choose_sources(std::size_t from) {
    if (from == events_.size()) {
      judge();
      return;
    }
    const Event& event = events_[from];
    const std::vector<std::size_t>& order = coherence_.at(event.location);
    std::size_t first = 0;
    std::size_t last = event.is_read ? order.size() : 0;
    if (event.kind == Kind::Swap)
      first = last = std::ranges::find(order, from + (event.is_read ? 1 : 0)) - order.begin();
    for (sources_[from] = first; sources_[from] <= last; ++sources_[from]) choose_sources(from + 1);
  }

  void judge() {
    Relation rf;
    Relation co;
    Relation fr;
    test::LitmusOutcome outcome;
    const auto value = [&](const std::vector<std::size_t>& order, std::size_t rank) {
      return rank == 0 ? 0 : static_cast<std::int64_t>(events_[order[rank - 1]].position) + 1;
    };
    for (std::size_t read = 0; read < events_.size(); ++read) {
      if (!events_[read].is_read) continue;
      const std::vector<std::size_t>& order = coherence_.at(events_[read].location);
      if (sources_[read] > 0) rf.add(order[sources_[read] - 1], read);
      for (std::size_t later = sources_[read]; later < order.size(); ++later) fr.add(read, order[later]);
      outcome.push_back(value(order, sources_[read]));
    }
    for (const std::vector<std::size_t>& order : coherence_) {
      for (std::size_t i = 1; i < order.size(); ++i) co.add(order[i - 1], order[i]);
      outcome.push_back(value(order, order.size()));
    }
    co = co.closure();
    if (!((po() & loc()) | rf | co | fr).is_acyclic()) return;
    const Relation accesses = reads() | writes();
    const bool allowed = model_ == Model::Rc11
                             ? rc11_allows(rf, co, fr)
                             : ((accesses * ordered_ * accesses) | (rf - internal()) | co | fr).is_acyclic();
    if (allowed) found_.outcomes.insert(outcome);
  }

  bool rc11_allows(const Relation& rf, const Relation& mo, const Relation& rb) {
    const Relation sb = po();
    const Relation id = only([](const Event&) { return true; });
    const Relation atomic = id - with(Operation::Order::NonAtomic);
    const Relation eco = (rf | mo | rb).closure();
    const Relation rs = writes() * (id | (sb & loc())) * (writes() & atomic) * (id | (rf * rmw()).closure());
    const Relation sw = releasing() * (id | (fences() * sb)) * rs * rf * atomic * (id | (sb * fences())) * acquiring();
    const Relation hb = (sb | sw).closure();
    const Relation scb = sb | ((sb - loc()) * hb * (sb - loc())) | (hb & loc()) | mo | rb;
    const Relation sc = with(Operation::Order::SeqCst);
    const Relation fsc = sc & fences();
    const Relation psc = ((sc | (fsc * hb)) * scb * (sc | (hb * fsc))) | (fsc * (hb | (hb * eco * hb)) * fsc);
    if (!(hb * (id | eco)).is_irreflexive() || !psc.is_acyclic() || !(sb | rf).is_acyclic()) return false;
    const auto precedes = [&](const Event& a, const Event& b) {
      return ((hb.next.at(&a - events_.data()) >> (&b - events_.data())) & 1U) != 0;
    };
    const Relation unordered = pairs([&](const Event& a, const Event& b) {
      return a.order == Operation::Order::NonAtomic && (a.is_write || b.is_write) && !precedes(a, b) && !precedes(b, a);
    });
    found_.races = found_.races || !((unordered & loc()) - internal()).empty();
    return true;
  }

  Model model_;
  std::vector<Event> events_;
  Relation ordered_;
  std::array<std::vector<std::size_t>, test::litmus_locations> coherence_;
  std::vector<std::size_t> sources_;
  test::Behaviour found_;
};

void agree(Model model) {
  const test::LitmusProgram program = test::random_litmus_program(model == Model::Rc11);
  const std::string text = model == Model::Armv8 ? test::as_aarch64(program) : test::as_c(program);
  RC_LOG() << text;
  const test::Behaviour machine = test::behaviour_of(text, model);
  const test::Behaviour axioms = Oracle(program, model).behaviour();
  RC_ASSERT(machine.outcomes == axioms.outcomes);
  RC_ASSERT(machine.races == axioms.races);
}

RC_GTEST_PROP(Axioms, OfScGiveTheMachinesOutcomes, ()) { agree(Model::Sc); }
RC_GTEST_PROP(Axioms, OfTsoGiveTheMachinesOutcomes, ()) { agree(Model::Tso); }
RC_GTEST_PROP(Axioms, OfPsoGiveTheMachinesOutcomes, ()) { agree(Model::Pso); }
RC_GTEST_PROP(Axioms, OfArmv8GiveTheMachinesOutcomes, ()) { agree(Model::Armv8); }
RC_GTEST_PROP(Axioms, OfRc11GiveTheMachinesOutcomesAndRaces, ()) { agree(Model::Rc11); }

}  // namespace
}  // namespace weft::hw::memory
