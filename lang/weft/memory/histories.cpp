// Release/acquire. Each atomic cell keeps, in modification order, the values that some thread could still read. Ranks
// are positions in that list, so they are renumbered when a value goes in or out, and equal situations are equal
// states.

#include <algorithm>

#include "lang/builders/domains.h"
#include "lang/builders/values.h"
#include "lang/weft/memory/shadows.h"
#include "lang/weft/memory/weak_memory.h"

namespace weft::weftlang {
namespace {

ExprPtr plus(const Code& code, const ExprPtr& number, ir::Integer more) {
  return code.binary(Operator::Add, number, code.number(more));
}

void set(Code& code, const Place& rank, const ExprPtr& value) { assign(code, rank, value, "a rank"); }

}  // namespace

Place WeakMemory::rank(const Code& code, const Place& ranks, const Place& cell) const {
  return shadow_of(code, code.field(ranks, std::ranges::find(atomics_, cell.root) - atomics_.begin()), cell);
}

Place WeakMemory::own_rank(const Who& who, const Place& cell) const {
  return rank(who.code, who.code.field(own(who, Current), Ranks), cell);
}

Place WeakMemory::message(const Code& code, const Place& cell, const ExprPtr& rank, MessageField field) const {
  return code.field(code.element(code.field(hidden(code, cell), Messages), rank), field);
}

void WeakMemory::for_each_rank(Code& code, const Place& cell, const Action& action) const {
  for_each_view(code, [&](const Place& view) { action(rank(code, code.field(view, Ranks), cell)); });
  action(rank(code, ir::place_of(*sequential_, code.here), cell));
}

ExprPtr WeakMemory::choose_message(const Who& who, const Place& cell) const {
  Code& code = who.code;
  const auto [loop, chosen] = code.loop_over(types_.range({0, model().bound - 1}));
  code.emit(ir::Choose{loop.variable, value_of(own_rank(who, cell)), value_of(code.field(hidden(code, cell), Newest))});
  return chosen;
}

void WeakMemory::require_coherence(const Who& who, const Place& cell, const ExprPtr& rank, MemoryOrder order,
                                   bool writes) const {
  Code& code = who.code;
  if (writes) code.when(value_of(message(code, cell, plus(code, rank, 1), IsUpdate)), code.only(ir::Abandon{}));
  if (order != MemoryOrder::SeqCst) return;
  const Place shared = this->rank(code, ir::place_of(*sequential_, code.here), cell);
  code.when(code.binary(Operator::Less, rank, value_of(shared)), code.only(ir::Abandon{}));
}

/// `value` holds the newest to begin with.
void WeakMemory::read_message(const Who& who, const Place& cell, const ExprPtr& rank, const Place& value) const {
  Code& code = who.code;
  const ir::Text text{"reads ", ir::Where{cell}, " = ", value};
  code.when(code.binary(Operator::Less, rank, value_of(code.field(hidden(code, cell), Newest))), code.capture([&] {
    code.store(value, message(code, cell, rank, Value));
    code.emit(Note{Note::Kind::Remark, text + ir::Text{", though the newest value is ", cell}});
  }),
            code.remark(text));
  set(code, own_rank(who, cell), rank);
}

void WeakMemory::insert_message(const Who& who, const Place& cell, const ExprPtr& after, const Place& value,
                                MemoryOrder order, bool is_update) const {
  Code& code = who.code;
  const Place newest = code.field(hidden(code, cell), Newest);
  const Place messages = code.field(hidden(code, cell), Messages);
  const ExprPtr position = plus(code, after, 1);
  code.store(message(code, cell, value_of(newest), Value), cell);
  code.when(code.binary(Operator::Less, after, value_of(newest)), code.capture([&] {
    code.emit(
        Note{Note::Kind::Remark, {"writes ", ir::Where{cell}, " = ", value, ", ordered before the newest value"}});
    for_each_rank(code, cell, [&](const Place& each) {
      code.when(code.binary(Operator::Greater, value_of(each), after),
                code.capture([&] { set(code, each, plus(code, value_of(each), 1)); }));
    });
    for_each(code, every(code, types_.range({1, model().bound})), [&](const Operand& back) {
      const ExprPtr from = code.binary(Operator::Subtract, code.number(model().bound), value_of(back));
      code.when(code.binary(Operator::Greater, from, after),
                code.only(ir::Assign{code.element(messages, plus(code, from, 1)), code.element(messages, from)}));
    });
  }));
  set(code, newest, plus(code, value_of(newest), 1));
  set(code, own_rank(who, cell), position);
  if (order == MemoryOrder::SeqCst) set(code, rank(code, ir::place_of(*sequential_, code.here), cell), position);
  code.store(message(code, cell, position, Value), value);
  code.store(message(code, cell, position, IsUpdate), code.truth(is_update));
  release(who, message(code, cell, position, MessageView), order);
  if (is_update) join(code, message(code, cell, position, MessageView), message(code, cell, after, MessageView));
  code.store(cell, message(code, cell, value_of(newest), Value));
  code.emit(ir::Fill{message(code, cell, value_of(newest), Value)});
}

/// Drops the messages that every thread which uses the variable has passed, and then those beyond the bound.
void WeakMemory::define_garbage_collection() {
  collection_ = &define("collect", nullptr, [&](Code& code, const ExprPtr& /*me*/) {
    const auto collect_one = [&](const Place& cell) {
      const ExprPtr newest = value_of(code.field(hidden(code, cell), Newest));
      const Place is_needed = code.temporary(types_.boolean());
      for (const Actor* thread : setting_.threads) {
        if (!uses(*thread, *cell.root, false) && !uses(*thread, *cell.root, true)) continue;
        for_each_instance(code, *thread, [&](const Who& who) {
          code.when(code.both(code.negation(value_of(own(who, Ended))),
                              code.binary(Operator::Equal, value_of(own_rank(who, cell)), code.number(0))),
                    code.only(ir::Assign{is_needed, code.truth(true)}));
        });
      }
      const ExprPtr overflows = code.binary(Operator::Equal, newest, code.number(model().bound));
      code.when(code.both(overflows, value_of(is_needed)), code.only(ir::Meet{setting_.bound}));
      code.when(code.either(overflows, code.negation(value_of(is_needed))),
                code.capture([&] { drop_oldest(code, cell); }));
    };
    for (const ir::Variable* variable : atomics_) {
      for_each_cell(code, ir::place_of(*variable, code.here), Grain::Elements, [&](const Place& cell) {
        for_each(code, every(code, types_.range({1, model().bound})), [&](const Operand& /*trip*/) {
          code.when(code.binary(Operator::Greater, value_of(code.field(hidden(code, cell), Newest)), code.number(0)),
                    code.capture([&] { collect_one(cell); }));
        });
      });
    }
  });
}

void WeakMemory::collect(Code& code) const {
  if (collection_ != nullptr) code.emit(ir::Call{collection_});
}

void WeakMemory::drop_oldest(Code& code, const Place& cell) const {
  const Place newest = code.field(hidden(code, cell), Newest);
  const Place messages = code.field(hidden(code, cell), Messages);
  for_each(code, every(code, types_.range({1, model().bound})), [&](const Operand& from) {
    code.store(code.element(messages, plus(code, value_of(from), -1)), code.element(messages, value_of(from)));
  });
  code.emit(ir::Fill{code.element(messages, code.number(model().bound))});
  code.store(message(code, cell, code.number(0), IsUpdate), code.truth(false));
  set(code, newest, plus(code, value_of(newest), -1));
  for_each_rank(code, cell, [&](const Place& each) {
    code.when(code.binary(Operator::Greater, value_of(each), code.number(0)),
              code.capture([&] { set(code, each, plus(code, value_of(each), -1)); }));
  });
}

std::vector<const ir::Variable*> WeakMemory::used_by(const Actor& thread, bool writes_too) const {
  std::vector<const ir::Variable*> used;
  std::ranges::copy_if(atomics_, std::back_inserter(used), [&](const ir::Variable* variable) {
    return uses(thread, *variable, false) || (writes_too && uses(thread, *variable, true));
  });
  return used;
}

ExprPtr WeakMemory::lags(const Who& who, const Place& cell) const {
  const Code& code = who.code;
  return code.both(
      code.negation(value_of(own(who, Ended))),
      code.binary(Operator::Less, value_of(own_rank(who, cell)), value_of(code.field(hidden(code, cell), Newest))));
}

void WeakMemory::catch_up(const Who& who, const Place& cell) const {
  set(who.code, own_rank(who, cell), plus(who.code, value_of(own_rank(who, cell)), 1));
  collect(who.code);
}

}  // namespace weft::weftlang
