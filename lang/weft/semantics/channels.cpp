#include "lang/weft/semantics/channels.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "lang/builders/collections.h"
#include "lang/builders/values.h"
#include "lang/weft/semantics/context.h"

namespace weft::weftlang {

using Transfer = lts::Transfer::Kind;

const Type& Network::channel_type(TypeTable& types, const Type& message) const {
  if (kind == Kind::Fifo) return types.queue(message, capacity);
  if (kind == Kind::Unordered) return types.bag(message, capacity);
  return capacity == 0 ? types.set(message) : types.sparse_set(message, capacity);
}

TypeTable::Alternative case_for(const Type& message) {
  TypeTable::Alternative made{message.name};
  for (const ir::Field& field : message.fields) made.parts.push_back({field.name, field.type, field.role});
  return made;
}

Note transfer(const Operand& message, Note::Transit transit) {
  return {Note::Kind::Transfer, {message}, std::make_shared<const Note::Transit>(std::move(transit))};
}

Place channel(const Code& code, const Route& route, const ExprPtr& from, const ExprPtr& to) {
  Place place = ir::place_of(*route.channels, code.here);
  for (const ExprPtr& end : {from, to}) place = end ? code.element(place, end) : place;
  return place;
}

void send(Code& code, const Network& net, const Route& route, const Operand& message, const ExprPtr& from,
          const ExprPtr& to) {
  Place place = channel(code, route, from, to);
  if (net.blocking) {
    const std::size_t bound =
        step_property(code, ir::Property::Kind::Bound, {},
                      fmt::format("some steps waited for room in a channel of capacity {}", net.capacity), net.span);
    code.when(is_full(code, place), {{ir::Meet{bound}, code.here}, {ir::Abandon{}, code.here}});
  }
  // A message that is there already is not added, so a Transfer would promise too much.
  if (!is_sparse_set(*place.type))
    place.transfer = {ir::Transfer::Kind::Send, case_named(*route.message, type_of(message).name).value_or(0)};
  const ir::Text advice{fmt::format("raise the network's capacity ({}): the channel from ", code.line(net.span))};
  add(code, place, convert(code, message, *route.message, ""),
      advice + name_of(*route.from, from) + ir::Text{" to "} + name_of(*route.to, to));
  code.emit(Note{Note::Kind::Remark, ir::Text{"sends ", message, " to "} + name_of(*route.to, to)});
  code.emit(transfer(message, {Transfer::Send, name_of(*route.from, from), name_of(*route.to, to)}));
}

Place add_position(Code& code, RuleHeader& header, const Place& channel, ExprPtr& position) {
  if (position) {
    header.condition.push_back({{}, code.binary(Operator::Less, position, size(code, channel))});
    return item(code, channel, position);
  }
  const Branch each = elements(code, channel, Order::Any).front();
  add_clauses(code, header, each.clauses);
  const Place& message = place_of(each.element);
  position = message.path[message.path.size() - (is_bag(*channel.type) ? 2 : 1)].index;
  if (is_queue(*channel.type) || is_sparse_set(*channel.type)) return message;
  // Equal messages are one.
  const ExprPtr repeated = any_of(code, elements(code, channel, Order::Any), [&](const Operand& other) {
    const ExprPtr slot = place_of(other).path[message.path.size() - 2].index;
    return code.both(code.binary(Operator::Less, slot, position),
                     code.build().same(place_of(other), message, code.here));
  });
  header.condition.push_back({{}, code.negation(repeated)});
  return message;
}

void add_faults(const Code& outside, const Network& net, const Route& route) {
  for (const bool loses : {true, false}) {
    if (loses ? !net.lossy : !net.duplicating) continue;
    Context cx{outside.fresh(net.span)};
    Code& code = cx.code;
    RuleHeader header;
    const ExprPtr from = add_index(code, header, *route.from);
    const ExprPtr to = add_index(code, header, *route.to);
    const Place place = channel(code, route, from, to);
    ExprPtr position;
    const Place message = add_position(code, header, place, position);
    if (!loses) header.condition.push_back({{}, code.negation(is_full(code, place))});
    ir::Block body = code.capture([&] {
      if (loses) {
        remove_element(code, place, message);
      } else if (is_queue(*place.type)) {
        insert_at(code, place, position, code.copy(message));
      } else {
        add(code, place, code.copy(message), {});
      }
    });
    const ir::Text title = ir::Text{loses ? "loses " : "repeats ", message, " from "} + name_of(*route.from, from) +
                           ir::Text{" to "} + name_of(*route.to, to);
    ir::Rule& rule = add_rule(cx, loses ? "loss" : "repetition", net.span, header, title, std::move(body));
    rule.caption.push_back({Note{Note::Kind::Actor, {"network"}}, net.span});
    rule.caption.push_back({transfer(message, {loses ? Transfer::Lose : Transfer::Repeat, name_of(*route.from, from),
                                               name_of(*route.to, to), is_queue(*place.type) ? position : nullptr}),
                            net.span});
    rule.fairness.strength = Strength::Allowed;
  }
}

}  // namespace weft::weftlang
