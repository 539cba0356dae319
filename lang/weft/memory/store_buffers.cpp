// TSO and PSO. What would have to wait for an empty buffer empties it, within its own step.

#include <algorithm>

#include "lang/builders/collections.h"
#include "lang/builders/domains.h"
#include "lang/builders/values.h"
#include "lang/weft/memory/shadows.h"
#include "lang/weft/memory/weak_memory.h"

namespace weft::weftlang {
namespace {

Note cell_remark(const char* verb, const Place& cell, const Place& value, const char* rest = "") {
  return {Note::Kind::Remark, {verb, ir::Where{cell}, " = ", value, rest}};
}

Place entry_at(const Code& code, const Place& buffer, const ExprPtr& position) {
  return code.element(code.field(buffer, 1), position);
}

/// Of one variable.
ExprPtr is_same_cell(const Code& code, const Place& a, const Place& b) {
  ExprPtr same = code.truth(true);
  for (std::size_t i = 0; i < a.path.size(); ++i)
    same = code.both(same, code.binary(Operator::Equal, a.path[i].index, b.path[i].index));
  return same;
}

}  // namespace

const Type& WeakMemory::buffer_type() {
  std::vector<TypeTable::Alternative> cases;
  for (const ir::Variable* variable : atomics_) {
    std::vector<TypeTable::Part>& parts = cases.emplace_back(TypeTable::Alternative{variable->name}).parts;
    const Type* type = variable->type;
    for (; !is_cell(*type, Grain::Elements); type = type->element)
      parts.push_back({"index" + std::to_string(parts.size()), type->index});
    parts.push_back({"value", type});
  }
  buffered_store_ = &types_.tagged("store", cases);
  const Type* const flag = model().kind == MemoryModel::Kind::Pso ? &types_.boolean() : nothing_;
  return types_.queue(
      types_.structure("buffered",
                       {{"store", buffered_store_}, {"view", view_}, {"waits", flag}, {"holds_back", flag}}),
      model().bound);
}

void WeakMemory::with_store(Code& code, const Place& entry,
                            const std::function<void(const Place&, const Place&)>& action) const {
  const Place stored = code.field(entry, Store);
  for (std::size_t i = 0; i < atomics_.size(); ++i) {
    code.when(is_case(code, stored, i), code.capture([&] {
      const std::vector<Operand> parts = unpack(code, stored, i);
      Place cell = ir::place_of(*atomics_[i], code.here);
      for (std::size_t part = 0; part + 1 < parts.size(); ++part) cell = code.element(cell, value_of(parts[part]));
      action(cell, place_of(parts.back()));
    }));
  }
}

void WeakMemory::define_flushes() {
  for (const Actor* thread : setting_.threads) {
    flushes_[thread] = &define("flush", thread, [&](Code& code, const ExprPtr& me) {
      const Who who{code, *thread, me};
      for_each(code, every(code, types_.range({1, model().bound})), [&](const Operand& /*trip*/) {
        code.when(may_drain(who, code.number(0)), code.capture([&] { drain(who, code.number(0)); }));
      });
    });
  }
}

void WeakMemory::flush(const Who& who) const {
  if (has_buffers()) who.code.emit(ir::Call{flushes_.at(&who.thread), as_operands(who.me)});
}

ExprPtr WeakMemory::may_drain(const Who& who, const ExprPtr& position) const {
  Code& code = who.code;
  const Place buffer = own(who, Buffer);
  ExprPtr is_there = code.binary(Operator::Less, position, size(code, buffer));
  if (known(position) == 0) return is_there;
  const Place entry = entry_at(code, buffer, position);
  const ExprPtr is_held = any_of(code, every(code, types_.range({0, model().bound - 1})), [&](const Operand& index) {
    const Place earlier = entry_at(code, buffer, value_of(index));
    const Place held = code.temporary(types_.boolean());
    code.when(code.binary(Operator::Less, value_of(index), position), code.capture([&] {
      code.store(held, code.field(earlier, HoldsBack));
      with_store(code, entry, [&](const Place& cell, const Place& /*value*/) {
        with_store(code, earlier, [&](const Place& other, const Place& /*value*/) {
          if (other.root == cell.root)
            code.when(is_same_cell(code, cell, other), code.only(ir::Assign{held, code.truth(true)}));
        });
      });
    }));
    return value_of(held);
  });
  return code.both(is_there, code.negation(code.either(value_of(code.field(entry, WaitsForAll)), is_held)));
}

void WeakMemory::drain(const Who& who, const ExprPtr& position) const {
  Code& code = who.code;
  const Place buffer = own(who, Buffer);
  const Place entry = entry_at(code, buffer, position);
  with_store(code, entry, [&](const Place& cell, const Place& value) {
    code.emit(cell_remark("drains ", cell, value));
    code.store(cell, value);
    copy(code, hidden(code, cell), code.field(entry, EntryView));
  });
  if (known(position) != 0) {
    const Place before = entry_at(code, buffer, code.binary(Operator::Subtract, position, code.number(1)));
    code.when(value_of(code.field(entry, HoldsBack)),
              code.only(ir::Assign{code.field(before, HoldsBack), code.truth(true)}));
  }
  remove_at(code, buffer, position);
}

void WeakMemory::hold_back(const Who& who) const {
  if (!has_buffers() || model().kind != MemoryModel::Kind::Pso) return;
  Code& code = who.code;
  const Place buffer = own(who, Buffer);
  const Place last = entry_at(code, buffer, code.binary(Operator::Subtract, size(code, buffer), code.number(1)));
  code.when(may_drain(who, code.number(0)), code.only(ir::Assign{code.field(last, HoldsBack), code.truth(true)}));
}

void WeakMemory::load_through_buffer(const Who& who, const Place& cell, MemoryOrder order, const Place& value) const {
  Code& code = who.code;
  const Place is_own = code.temporary(types_.boolean());
  for_each(code, elements(code, own(who, Buffer), Order::Ascending), [&](const Operand& entry) {
    with_store(code, place_of(entry), [&](const Place& other, const Place& buffered) {
      if (other.root != cell.root) return;
      code.when(is_same_cell(code, cell, other),
                {{ir::Assign{value, buffered}, code.here}, {ir::Assign{is_own, code.truth(true)}, code.here}});
    });
  });
  code.when(value_of(is_own), code.only(cell_remark("reads ", cell, value, " from its buffer")), code.capture([&] {
    code.emit(cell_remark("reads ", cell, value));
    acquire(who, hidden(code, cell), order);
  }));
}

void WeakMemory::store_in_buffer(const Who& who, const Place& cell, MemoryOrder order, const Place& value) const {
  Code& code = who.code;
  const Place buffer = own(who, Buffer);
  code.when(is_full(code, buffer), code.capture([&] {
    code.emit(ir::Meet{setting_.bound});
    drain(who, code.number(0));
  }));
  std::vector<Operand> parts;
  parts.reserve(cell.path.size() + 1);
  for (const ir::Selector& selector : cell.path) parts.emplace_back(selector.index);
  parts.emplace_back(value);
  const Place entry = code.temporary(element_of(*buffer.type));
  code.store(code.field(entry, Store),
             construct(code, *buffered_store_, std::ranges::find(atomics_, cell.root) - atomics_.begin(), parts));
  release(who, code.field(entry, EntryView), order);
  if (model().kind == MemoryModel::Kind::Pso) code.store(code.field(entry, WaitsForAll), code.truth(releases(order)));
  add(code, buffer, entry, {"the store buffer"});
  code.emit(cell_remark("buffers ", cell, value));
}

}  // namespace weft::weftlang
