// What threads do wrong together: data races, one condvar under two mutexes, and cycles of mutexes.

#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"

namespace weft::language {
using ir::Operator;

/// One of two racing accesses is outside `atomic` and `await`, so it is known from where its thread stands. The other
/// may depend on what an atomic block reads, so it is compared with the first as it happens.
void Lowering::check_observation(const Observation& observation) {
  Context context = fresh_context(observation.span);
  const Temporarily switched(cx_, &context);
  ir::Function& check = *observation.check;
  const Actor& thread = *observation.thread;
  check.body = code().capture([&] {
    const ExprPtr me = thread.index == nullptr ? nullptr : parameter(check, *thread.index);
    std::vector<Place> places = observation.places;
    for (Place& place : places) {
      for (ir::Selector& selector : place.path) {
        if (selector.index && !known(selector.index)) selector.index = parameter(check, *selector.from->index);
      }
    }
    const Place& own = places.front();
    if (places.size() > 1) {
      for_each_rival(
          observation, me, [&](const Point& point) { return point.condvar && point.condvar->root == own.root; },
          [&](const Actor& rival, const ExprPtr& who, std::size_t at) {
            const Place condvar = seen_from_outside(rival.points[at].condvar.value_or(own), rival, who, at);
            const Place mutex = seen_from_outside(rival.points[at].mutex.value_or(own), rival, who, at);
            const ExprPtr clash = code().both(overlap(own, condvar), code().negation(overlap(places[1], mutex)));
            code().when(code().both(clash, contains(code(), own, identity_of(rival, who))),
                        code().failure(ir::Flaw::Misuse, ir::Text{"the thread waits for ", ir::Where{own}, " under ",
                                                                  ir::Where{places[1]}, ", while "} +
                                                             name_of(rival, who) +
                                                             ir::Text{" waits for it under ", ir::Where{mutex}}));
          });
      return;
    }
    const auto conflicts = [&](const Point& point) {
      return point.access && (point.access->writes || observation.writes) && point.access->place.root == own.root;
    };
    const std::size_t property = mark(ir::Property::Kind::OfSteps, ir::Flaw::DataRace, "data_race", observation.span);
    for_each_rival(observation, me, conflicts, [&](const Actor& rival, const ExprPtr& who, std::size_t at) {
      const Point::Access access = rival.points[at].access.value_or(Point::Access{});
      const Place other = seen_from_outside(access.place, rival, who, at);
      const auto about_to = [](bool writes, const Place& place, Span span) {
        return ir::Text{writes ? " is about to write " : " is about to read ", ir::Where{place},
                        fmt::format(" at line {}", span.line())};
      };
      const ir::Text message = name_of(thread, me) + about_to(observation.writes, own, observation.span) +
                               ir::Text{"\nwhile "} + name_of(rival, who) +
                               about_to(access.writes, other, rival.points[at].span);
      code().when(overlap(own, other), code().only(ir::Fail{ir::Flaw::DataRace, "data_race", message, property, true}));
    });
  });
  check.frame = code().frame();
}

/// For each other thread, if it stands at a `relevant` point.
void Lowering::for_each_rival(const Observation& observation, const ExprPtr& me,
                              const std::function<bool(const Point&)>& relevant,
                              const std::function<void(const Actor&, const ExprPtr&, std::size_t)>& body) {
  for (const Actor* rival : threads_) {
    const bool same_kind = rival == observation.thread;
    if ((same_kind && !me) || std::ranges::none_of(rival->points, relevant)) continue;
    for_each_instance(*rival, [&](const ExprPtr& who) {
      code().when(same_kind ? code().binary(Operator::NotEqual, who, me) : code().truth(true), code().capture([&] {
        for (std::size_t i = 0; i < rival->points.size(); ++i) {
          if (rival->saved[i] && relevant(rival->points[i]))
            code().when(is_at(*rival, who, i), code().capture([&] { body(*rival, who, i); }));
        }
      }));
    });
  }
}

/// A pinned place of a thread's code, with its indices taken from the state of one that stands at `point`.
Place Lowering::seen_from_outside(Place place, const Actor& thread, const ExprPtr& who, std::size_t point) const {
  const auto saved = thread.saved[point].value_or(std::vector<const ir::Variable*>{});
  for (ir::Selector& selector : place.path) {
    const auto* name = selector.index ? selector.index->as<ir::Name>() : nullptr;
    if (name == nullptr) continue;
    const auto slot = std::ranges::find(saved, name->variable);
    const ExprPtr index =
        slot == saved.end() ? who : value_of(unpack(code(), state_of(thread, who), point)[slot - saved.begin()]);
    selector.index = ir::Builder::convert(index, *selector.from->index, ir::Flaw::Index, "");
  }
  return place;
}

/// Is one a part of the other?
ExprPtr Lowering::overlap(const Place& a, const Place& b) const {
  ExprPtr result = code().truth(a.root == b.root);
  for (std::size_t i = 0; i < std::min(a.path.size(), b.path.size()) && known(result) != 0; ++i) {
    const ir::Selector& x = a.path[i];
    const ir::Selector& y = b.path[i];
    const ExprPtr same = x.index ? code().binary(Operator::Equal, x.index, y.index) : code().truth(x.field == y.field);
    result = known(same) == 0 ? same : code().both(result, same);
  }
  return result;
}

Operand Lowering::identity_of(const Actor& thread, const ExprPtr& who) {
  return construct(code(), thread_id(), thread.number, who ? std::vector<Operand>{who} : std::vector<Operand>{});
}

/// From a thread to the one that holds the mutex that it waits for, if any.
const ir::Function& Lowering::blocker() {
  Context context = fresh_context(code().here);
  const Temporarily switched(cx_, &context);
  ir::Function& function = model_.functions.emplace_back();
  const auto add_parameter = [&](const Type& type) {
    return ir::place_of(*function.parameters.emplace_back(&code().variable("", type, Storage::Reference)), code().here);
  };
  const Place id = add_parameter(thread_id());
  const Place result = add_parameter(types_.optional(thread_id()));
  function.body = code().capture([&] {
    for (const Actor* thread : threads_) {
      code().when(is_case(code(), id, thread->number), code().capture([&] {
        const ExprPtr who = thread->index == nullptr ? nullptr : value_of(unpack(code(), id, thread->number).front());
        for (std::size_t i = 0; i < thread->points.size(); ++i) {
          const Point& point = thread->points[i];
          if (!thread->saved[i] || !point.mutex) continue;
          code().when(is_at(*thread, who, i), code().capture([&, mutex = *point.mutex] {
            const ExprPtr asleep = point.condvar
                                       ? contains(code(), seen_from_outside(*point.condvar, *thread, who, i), id)
                                       : code().truth(false);
            code().unless(asleep, code().only(ir::Assign{result, seen_from_outside(mutex, *thread, who, i)}));
          }));
        }
      }));
    }
  });
  function.frame = code().frame();
  return function;
}

void Lowering::add_mutex_cycles() {
  ir::Integer threads = 0;
  const Place* first = nullptr;
  bool several_mutexes = false;
  for (const Actor* thread : threads_) {
    threads += thread->index == nullptr ? 1 : thread->index->values.size();
    for (const Point& point : thread->points) {
      if (!point.mutex) continue;
      first = first == nullptr ? &*point.mutex : first;
      several_mutexes = several_mutexes || first->root != point.mutex->root || !point.mutex->path.empty();
    }
  }
  if (!several_mutexes) return;

  Context context = fresh_context(threads_.front()->decl->name);
  const Temporarily switched(cx_, &context);
  const ir::Function& next_of = blocker();
  const Type& maybe = types_.optional(thread_id());
  // Whoever still waits for somebody after as many links as there are threads has gone round a cycle. A thread that
  // locks its own mutex again is not waiting but misusing it.
  const ExprPtr cycle = any_of(code(), every(code(), thread_id()), [&](const Operand& start) {
    const Place current = place_of(convert(code(), start, maybe, ""));
    const auto [links, unused] = code().loop_over(code().number(1), code().number(threads));
    code().append(nested(code(), {{links, {}, is_case(code(), current, 1)}}, code().capture([&] {
      const Place next = code().temporary(maybe);
      code().emit(ir::Call{&next_of, {code().field(current, 1), next}});
      code().when(equal(code(), next, current), code().only(ir::Fill{current}), code().only(ir::Assign{current, next}));
    })));
    return is_case(code(), current, 1);
  });
  add_property(ir::Property::Kind::Invariant, ir::Flaw::Deadlock, "deadlock", code().here, {}, cycle,
               {"threads wait for each other's mutexes"});
  model_.properties.back().stable = true;
}

}  // namespace weft::language
