#include "lang/weft/threads/races.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "lang/builders/collections.h"
#include "lang/builders/rules.h"
#include "lang/builders/values.h"

namespace weft::weftlang {
namespace {

using Observation = RaceChecks::Observation;
using Threads = std::span<Actor* const>;

/// A pinned place of a thread's code, with its indices taken from the state of one that stands at `point`.
Place seen_from_outside(const Code& code, Place place, const Actor& thread, const ExprPtr& who, std::size_t point) {
  const std::vector<const ir::Variable*>& saved = thread.points[point].saved;
  for (ir::Selector& selector : place.path) {
    const auto* name = selector.index ? selector.index->as<ir::Name>() : nullptr;
    if (name == nullptr) continue;
    const auto slot = std::ranges::find(saved, name->variable);
    const ExprPtr index =
        slot == saved.end() ? who : value_of(unpack(code, state_of(code, thread, who), point)[slot - saved.begin()]);
    selector.index = Builder::convert(index, *selector.from->index, Flaw::Index, "");
  }
  return place;
}

/// Is one a part of the other?
ExprPtr overlap(const Code& code, const Place& a, const Place& b) {
  ExprPtr result = code.truth(a.root == b.root);
  for (std::size_t i = 0; i < std::min(a.path.size(), b.path.size()) && known(result) != 0; ++i) {
    const ir::Selector& x = a.path[i];
    const ir::Selector& y = b.path[i];
    const ExprPtr same = x.index ? code.binary(Operator::Equal, x.index, y.index) : code.truth(x.field == y.field);
    result = known(same) == 0 ? same : code.both(result, same);
  }
  return result;
}

/// For each other thread, if it stands at a `relevant` point.
void for_each_other_thread(Code& code, Threads threads, const Observation& observation, const ExprPtr& me,
                           const std::function<bool(const Point&)>& relevant,
                           const std::function<void(const Actor&, const ExprPtr&, std::size_t)>& body) {
  for (const Actor* other : threads) {
    const bool same_kind = other == observation.thread;
    if ((same_kind && !me) || std::ranges::none_of(other->points, relevant)) continue;
    for_each_instance(code, *other, [&](const ExprPtr& who) {
      code.when(same_kind ? code.binary(Operator::NotEqual, who, me) : code.truth(true), code.capture([&] {
        for (std::size_t i = 0; i < other->points.size(); ++i) {
          if (other->points[i].is_used && relevant(other->points[i]))
            code.when(is_at(code, *other, who, i), code.capture([&] { body(*other, who, i); }));
        }
      }));
    });
  }
}

/// One of two racing accesses is outside `atomic` and `await`, so it is known from where its thread stands. The other
/// may depend on what an atomic block reads, so it is compared with the first as it happens.
void check_access(Code& code, Threads threads, const Observation& observation, const ExprPtr& me) {
  const Actor& thread = *observation.thread;
  const Place& own = observation.places.front();
  const auto conflicts = [&](const Point& point) {
    return point.access && (point.access->writes || observation.writes) && point.access->place.root == own.root;
  };
  const std::size_t property =
      step_property(code, ir::Property::Kind::OfSteps, Flaw::DataRace, "data_race", observation.span);
  const auto about_to = [&](bool writes, const Place& place, Span span) {
    return ir::Text{writes ? " is about to write " : " is about to read ", ir::Where{place},
                    fmt::format(" at {}", code.line(span))};
  };
  const auto compare = [&](const Actor& other, const ExprPtr& who, std::size_t at) {
    const Point::Access access = other.points[at].access.value_or(Point::Access{});
    const Place theirs = seen_from_outside(code, access.place, other, who, at);
    const ir::Text message = name_of(thread, me) + about_to(observation.writes, own, observation.span) +
                             ir::Text{"\nwhile "} + name_of(other, who) +
                             about_to(access.writes, theirs, other.points[at].span);
    code.when(overlap(code, own, theirs), code.only(ir::Fail{Flaw::DataRace, "data_race", message, property, true}));
  };
  for_each_other_thread(code, threads, observation, me, conflicts, compare);
}

void check_wait(Code& code, Threads threads, const Type& thread_id, const Observation& observation, const ExprPtr& me) {
  const Place& own = observation.places.front();
  const Place& held = observation.places.back();
  const auto waits_too = [&](const Point& point) { return point.condvar && point.condvar->root == own.root; };
  const auto compare = [&](const Actor& other, const ExprPtr& who, std::size_t at) {
    const Place condvar = seen_from_outside(code, other.points[at].condvar.value_or(own), other, who, at);
    const Place mutex = seen_from_outside(code, other.points[at].mutex.value_or(own), other, who, at);
    const ExprPtr clash = code.both(overlap(code, own, condvar), code.negation(overlap(code, held, mutex)));
    code.when(code.both(clash, contains(code, own, identity_of(code, thread_id, other, who))),
              code.failure(Flaw::Misuse,
                           ir::Text{"the thread waits for ", ir::Where{own}, " under ", ir::Where{held}, ", while "} +
                               name_of(other, who) + ir::Text{" waits for it under ", ir::Where{mutex}}));
  };
  for_each_other_thread(code, threads, observation, me, waits_too, compare);
}

/// From a thread to the one that holds the mutex that it waits for, if any.
const ir::Function& blocker(const Code& outside, Threads threads, const Type& thread_id) {
  Code code = outside.fresh(outside.here);
  ir::Function& function = code.model().functions.emplace_back();
  const Place id = code.parameter(function, thread_id);
  const Place result = code.parameter(function, code.types().optional(thread_id));
  function.body = code.capture([&] {
    for (const Actor* thread : threads) {
      code.when(is_case(code, id, thread->number), code.capture([&] {
        const ExprPtr who = thread->index == nullptr ? nullptr : value_of(unpack(code, id, thread->number).front());
        for (std::size_t i = 0; i < thread->points.size(); ++i) {
          const Point& point = thread->points[i];
          if (!point.is_used || !point.mutex) continue;
          code.when(is_at(code, *thread, who, i), code.capture([&, mutex = *point.mutex] {
            const ExprPtr asleep = point.condvar
                                       ? contains(code, seen_from_outside(code, *point.condvar, *thread, who, i), id)
                                       : code.truth(false);
            code.unless(asleep, code.only(ir::Assign{result, seen_from_outside(code, mutex, *thread, who, i)}));
          }));
        }
      }));
    }
  });
  function.frame = code.frame();
  return function;
}

}  // namespace

void RaceChecks::observe(Context& cx, std::vector<Place> places, bool writes, Span span) {
  ir::Function& check = cx.code.model().functions.emplace_back();
  ir::Call call{&check, as_operands(cx.me)};
  for (const Place& place : places) {
    for (const ir::Selector& selector : place.path) {
      if (selector.index && !known(selector.index)) call.arguments.emplace_back(selector.index);
    }
  }
  observations_.push_back({&check, cx.thread, std::move(places), writes, span});
  cx.code.emit(std::move(call));
}

void RaceChecks::define_checks(const Code& outside, Threads threads, const Type& thread_id) const {
  for (Observation observation : observations_) {
    Code code = outside.fresh(observation.span);
    ir::Function& check = *observation.check;
    check.body = code.capture([&] {
      const Type* const index = observation.thread->index;
      const ExprPtr me = index == nullptr ? nullptr : code.scalar_parameter(check, *index);
      for (Place& place : observation.places) {
        for (ir::Selector& selector : place.path) {
          if (selector.index && !known(selector.index))
            selector.index = code.scalar_parameter(check, *selector.from->index);
        }
      }
      if (observation.places.size() == 1) {
        check_access(code, threads, observation, me);
      } else {
        check_wait(code, threads, thread_id, observation, me);
      }
    });
    check.frame = code.frame();
  }
}

void add_mutex_cycles(const Code& outside, Threads threads, const Type& thread_id) {
  ir::Integer count = 0;
  const Place* first = nullptr;
  bool several_mutexes = false;
  for (const Actor* thread : threads) {
    count += thread->index == nullptr ? 1 : thread->index->values.size();
    for (const Point& point : thread->points) {
      if (!point.mutex) continue;
      first = first == nullptr ? &*point.mutex : first;
      several_mutexes = several_mutexes || first->root != point.mutex->root || !point.mutex->path.empty();
    }
  }
  if (!several_mutexes) return;

  Code code = outside.fresh(threads.front()->decl->name);
  const ir::Function& next_of = blocker(code, threads, thread_id);
  const Type& maybe = code.types().optional(thread_id);
  // Whoever still waits for somebody after as many links as there are threads has gone round a cycle. A thread that
  // locks its own mutex again is not waiting but misusing it.
  const ExprPtr cycle = any_of(code, every(code, thread_id), [&](const Operand& start) {
    const Place current = place_of(convert(code, start, maybe, ""));
    const auto [links, unused] = code.loop_over(code.number(1), code.number(count));
    code.append(nested(code, {{links, {}, is_case(code, current, 1)}}, code.capture([&] {
      const Place next = code.temporary(maybe);
      code.emit(ir::Call{&next_of, {code.field(current, 1), next}});
      code.when(equal(code, next, current), code.only(ir::Fill{current}), code.only(ir::Assign{current, next}));
    })));
    return is_case(code, current, 1);
  });
  add_property(code, ir::Property::Kind::Invariant, Flaw::Deadlock, "deadlock", code.here, {}, cycle,
               {"threads wait for each other's mutexes"});
  code.model().properties.back().stable = true;
}

}  // namespace weft::weftlang
