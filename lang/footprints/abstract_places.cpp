#include <algorithm>

#include "lang/footprints/abstract_interpreter.h"
#include "lang/ir/packed.h"

namespace weft::footprints {
namespace {

using ir::Type;
using Transfer = ir::Transfer::Kind;

bool is_container(const Type& type) { return type.kind == Type::Kind::Multiset || is_channel(type); }

ChannelUse use_of(const std::optional<ir::Transfer>& transfer) {
  if (!transfer) return ChannelUse::Other;
  return transfer->kind == Transfer::Send ? ChannelUse::OnlySends : ChannelUse::OnlyReceives;
}

bool is_laid_out_alike(const Type& a, const Type& b) {
  return &a == &b || std::ranges::equal(leaves_of(a), leaves_of(b), [](Leaf x, Leaf y) {
    return x.offset == y.offset && x.type->bits == y.type->bits && x.type->is_scalar() == y.type->is_scalar();
  });
}

}  // namespace

AbstractInterpreter::Address AbstractInterpreter::root(const ir::Variable& variable) const {
  if (variable.storage == ir::Variable::Storage::Global) return {0, {variable.offset}};
  if (variable.storage == ir::Variable::Storage::Local) return {frame_, {variable.offset}};
  const auto bound = references_.find(binding(variable));
  if (bound == references_.end()) throw TooHard{};
  return bound->second;
}

AbstractInterpreter::Address AbstractInterpreter::address(const ir::Place& place) {
  if (place.setup) run(*place.setup);
  if (!flow_.alive()) return {};
  Address at = root(*place.root);
  if (place.transfer) at.transfer = place.transfer;
  const auto arrive = [&](const Type& type) {
    if (at.container != nullptr || !is_container(type)) return;
    at.container = &type;
    await_message(at);
  };
  const Type* queue = nullptr;
  for (const ir::Selector& selector : place.path) {
    const Type& from = *selector.from;
    arrive(from);
    const Value position = selector.index ? value(*selector.index) : Value{};
    if (at.container != nullptr) {
      at.is_size = at.frame == 0 && &from == at.container && from.form == Type::Form::Queue && selector.field == 0;
      const Reads reads = flow_.bounded(flow_.simplified(position)).reads;
      at.within.insert(reads.begin(), reads.end());
      if (from.kind == Type::Kind::Multiset && !at.transfer) require(unknown(at, {0, 1}));  // the slot may be free
    } else if (selector.index) {
      const Value simple = flow_.simplified(position);
      if (at.frame == 0 && queue == nullptr && !summary_.index) summary_.index = simple.cell;
      index(at, from, simple);
    } else {
      for (ir::Bits& offset : at.offsets) offset += from.fields[selector.field].offset;
      queue = from.form == Type::Form::Queue ? &from : queue;
    }
  }
  arrive(*place.type);
  return at;
}

void AbstractInterpreter::index(Address& at, const Type& array, const Value& position) {
  const Value known = flow_.bounded(position);
  at.reads.insert(known.reads.begin(), known.reads.end());
  const ir::Interval indices = intersection(known.range, array.index->values);
  std::vector<ir::Bits> offsets;
  for (ir::Integer i = indices.lo; i <= indices.hi; ++i) {
    if (!known.may_be(i)) continue;
    for (const ir::Bits offset : at.offsets) {
      spend();
      offsets.push_back(offset + array.element_offset(static_cast<std::size_t>(i - array.index->values.lo)));
    }
  }
  at.offsets = std::move(offsets);
}

/// A step that receives is disabled without its message.
void AbstractInterpreter::await_message(const Address& at) {
  if (at.frame != 0 || at.offsets.size() != 1 || !at.transfer || at.transfer->kind != Transfer::Receive) return;
  const CellId channel = context_.cells.at({at.offsets.front(), at.container});
  if (channels_.contains(channel)) return;
  channels_.emplace(channel, ChannelUse::OnlyReceives);
  region([&] {
    abandon(flow_.split(flow_.initial(Cells::holds(channel, at.transfer->message))));
    abandon(flow_.split(flow_.initial(Cells::size_of(channel))));
  });
}

Location AbstractInterpreter::locate(const Address& at, ir::Bits offset, Leaf leaf) {
  spend();
  leaf = at.container != nullptr ? Leaf{offset, at.container} : Leaf{offset + leaf.offset, leaf.type};
  if (at.frame != 0) return {at.frame, leaf.offset};
  const CellId cell = context_.cells.at(leaf);
  if (context_.cells.channel_of(cell)) {
    const ChannelUse use = use_of(at.transfer);
    ChannelUse& so_far = channels_.emplace(cell, use).first->second;
    if (so_far != use) so_far = ChannelUse::Other;
  }
  return Location::of(at.is_size ? Cells::size_of(cell) : cell);
}

Value AbstractInterpreter::read(const Address& at, Leaf leaf) {
  if (leaf.type->bits == 0 || at.offsets.empty()) return Value::of(0);
  const bool is_hidden = at.container != nullptr && !at.is_size;
  const ir::Interval range = is_hidden ? Leaf{0, at.container}.codes() : leaf.codes();
  Value code = flow_.load(locate(at, at.offsets.front(), leaf), range);
  for (std::size_t i = 1; i < at.offsets.size(); ++i)
    code = flow_.either(code, flow_.load(locate(at, at.offsets[i], leaf), range), at.reads);
  if (!is_hidden) return code;
  code = flow_.either(code, code, at.within);
  return {leaf.codes(), any_code, code.reads};
}

/// Returns an unknown value in `range` that depends on the container at `at`.
Value AbstractInterpreter::unknown(const Address& at, ir::Interval range) {
  if (at.container == nullptr) return Value::of(0);  // no run gets here
  return {range, any_code, read(at, {0, at.container}).reads};
}

AbstractInterpreter::Contents AbstractInterpreter::read_as(const Address& at, const Type& own, const Type& type) {
  if (!is_laid_out_alike(own, type)) throw TooHard{};
  Contents all;
  for (const Leaf leaf : leaves_of(own)) all.push_back(read(at, leaf));
  return all;
}

AbstractInterpreter::Contents AbstractInterpreter::contents(const ir::Operand& operand, const Type& type) {
  if (const auto* place = std::get_if<ir::Place>(&operand)) return read_as(address(*place), *place->type, type);
  const Value number = value(*std::get<ir::ExprPtr>(operand));
  if (type.bits == 0) return {};
  return {type.base() == 0 ? number : apply(ir::Operator::Subtract, number, Value::of(type.base()))};
}

void AbstractInterpreter::put(const Address& at, Location location, const Value& value) {
  if (at.offsets.size() == 1) {
    flow_.store(location, value);
  } else {
    flow_.store_perhaps(location, value, at.reads);
  }
}

void AbstractInterpreter::write(const Address& at, Leaf leaf, const Value& code) {
  if (at.is_size) {
    for (const ir::Bits offset : at.offsets) put(at, locate(at, offset, leaf), code);
  }
  Address whole = at;
  whole.is_size = false;
  // A container changes in a way that depends on what was in it.
  const Value stored =
      at.container == nullptr ? code : flow_.either(code, unknown(whole, Leaf{0, at.container}.codes()), {});
  for (const ir::Bits offset : at.offsets) {
    const Location location = locate(whole, offset, leaf);
    put(at, location, stored);
    const auto cell = static_cast<CellId>(location.key);
    if (at.frame == 0 && context_.cells.channel_of(cell)) write_channel(at, cell);
  }
}

/// What follows from the contents is changed by whatever changes them, so it needs no reads of its own.
void AbstractInterpreter::write_channel(const Address& at, CellId channel) {
  const auto anything = [&](CellId cell) { put(at, Location::of(cell), {context_.cells.range(cell)}); };
  if (!at.transfer) {
    anything(Cells::size_of(channel));
    for (std::size_t i = 0; i < context_.cells.messages(channel); ++i) anything(Cells::holds(channel, i));
  } else if (at.transfer->kind == Transfer::Send) {
    put(at, Location::of(Cells::holds(channel, at.transfer->message)), Value::of(1));
  } else {
    anything(Cells::holds(channel, at.transfer->message));
  }
}

void AbstractInterpreter::write_all(const Address& at, const Type& type, const Contents& contents) {
  const std::vector<Leaf> leaves = leaves_of(type);
  for (std::size_t i = 0; i < leaves.size(); ++i) write(at, leaves[i], contents[i]);
}

}  // namespace weft::footprints
