#include "lang/system/actor_status.h"

#include <algorithm>

#include "lang/interpreter/evaluator.h"
#include "lang/ir/describe.h"

namespace weft::lang {
namespace {

using lts::ActorStatus;
using lts::Datum;

ActorStatus status_of(const ir::Actor& actor, std::string name, const ir::Type& type, ir::ConstAddress own) {
  const auto value = [&](const ir::Field& field) { return (own + field.offset).read(field.type->bits); };
  ActorStatus standing{std::move(name), !actor.stops.empty()};
  if (actor.crashes && value(type.fields.back()) != 0) standing.status = ActorStatus::Status::Crashed;
  if (!standing.is_thread) return standing;
  const ir::Actor::Stop& stop = actor.stops[value(type.fields.front())];
  if (&stop == &actor.stops.back()) {
    standing.status = ActorStatus::Status::Done;
  } else {
    standing.next = interpreter::origin_of(stop.span);
    standing.code = stop.code;
  }
  return standing;
}

void assign_locks(const std::string& path, const Datum& datum, std::vector<ActorStatus>& actors) {
  if (datum.is_mutex) {
    const auto holder = std::ranges::find(actors, to_string(datum), &ActorStatus::actor);
    if (holder != actors.end()) holder->locks.push_back(path);
  }
  for (const Datum& part : datum.parts) assign_locks(path_to(path, datum, part), part, actors);
}

}  // namespace

std::vector<ActorStatus> actor_statuses(const ir::Model& model, lts::StateView state) {
  const ir::ConstAddress start{state.data()};
  std::vector<ActorStatus> actors;
  for (const ir::Actor& actor : model.actors) {
    const ir::Variable& all = *actor.state;
    if (actor.index == nullptr) actors.push_back(status_of(actor, all.name, *all.type, start + all.offset));
    for (std::size_t i = 0; actor.index != nullptr && i < all.type->length(); ++i) {
      const std::string index = to_string(describe(*actor.index, actor.index->values.lo + i));
      actors.push_back(status_of(actor, all.name + "[" + index + "]", *all.type->element,
                                 start + all.offset + all.type->element_offset(i)));
    }
  }
  if (std::ranges::any_of(actors, &ActorStatus::is_thread)) assign_locks("", describe(*model.state, start), actors);
  return actors;
}

}  // namespace weft::lang
