// Happens-before, and the data races that it shows.

#include <algorithm>

#include "lang/builders/domains.h"
#include "lang/weft/memory/shadows.h"
#include "lang/weft/memory/weak_memory.h"

namespace weft::weftlang {
namespace {

/// `part` has only arrays and records, around ranks and marks.
void for_each_scalar(Code& code, const Place& part, const WeakMemory::Action& action) {
  if (part.type->bits > 0) for_each_cell(code, part, Grain::Fields, action);
}

}  // namespace

/// The later of two ranks; and an access is missed only if both miss it.
void WeakMemory::join(Code& code, const Place& into, const Place& from) {
  for_each_scalar(code, into, [&](const Place& mine) {
    Place within = mine;
    within.path.erase(within.path.begin(), within.path.begin() + std::ssize(into.path));
    const Place theirs = shadow_of(code, from, within);
    if (mine.type->kind == Type::Kind::Boolean) {
      code.store(mine, code.both(value_of(mine), value_of(theirs)));
    } else {
      code.when(code.binary(Operator::Less, value_of(mine), value_of(theirs)), code.only(ir::Assign{mine, theirs}));
    }
  });
}

void WeakMemory::copy(Code& code, const Place& into, const Place& from) {
  if (into.type->bits > 0) code.store(into, from);
}

void WeakMemory::acquire(const Who& who, const Place& view, MemoryOrder order) const {
  if (acquires(order) || setting_.sharing.has_fences)
    join(who.code, own(who, acquires(order) ? Current : Acquired), view);
}

void WeakMemory::release(const Who& who, const Place& view, MemoryOrder order) const {
  Code& code = who.code;
  if (releases(order) || setting_.sharing.has_fences) {
    copy(code, view, own(who, releases(order) ? Current : Released));
  } else if (view_->bits > 0) {
    code.emit(ir::Fill{view});
    for_each_scalar(code, code.field(view, Marks), [&](const Place& mark) { code.store(mark, code.truth(true)); });
  }
}

void WeakMemory::for_each_view(Code& code, const Action& action) const {
  for (const Actor* thread : setting_.threads) {
    for_each_instance(code, *thread, [&](const Who& who) {
      code.unless(value_of(own(who, Ended)), code.capture([&] {
        action(own(who, Current));
        if (setting_.sharing.has_fences) {
          action(own(who, Released));
          action(own(who, Acquired));
        }
      }));
      if (!has_buffers()) return;
      for_each(code, elements(code, own(who, Buffer), Order::Any),
               [&](const Operand& entry) { action(code.field(place_of(entry), EntryView)); });
    });
  }
  for (const ir::Variable* variable : atomics_) {
    for_each_cell(code, ir::place_of(*variable, code.here), Grain::Elements, [&](const Place& cell) {
      if (!model().has_histories()) {
        action(hidden(code, cell));
        return;
      }
      for_each(code, every(code, types_.range({0, model().bound})), [&](const Operand& rank) {
        code.when(code.binary(Operator::LessOrEqual, value_of(rank), value_of(code.field(hidden(code, cell), Newest))),
                  code.capture([&] { action(message(code, cell, value_of(rank), MessageView)); }));
      });
    });
  }
  for (const ir::Variable* variable : with_locks_) {
    for_each_cell(code, ir::place_of(*variable, code.here), Grain::Fields, [&](const Place& cell) {
      if (setting_.locks.contains(*cell.type)) action(hidden(code, cell));
    });
  }
}

void WeakMemory::access_plainly(const Who& who, const Place& part, bool writes,
                                const std::function<void(const Place&, const ir::Text&)>& race) const {
  Code& code = who.code;
  const auto position = static_cast<std::size_t>(std::ranges::find(plains_, part.root) - plains_.begin());
  if (position == plains_.size()) return;
  for_each_cell(code, part, Grain::Fields, [&](const Place& cell) {
    if (setting_.locks.contains(*cell.type)) return;
    const auto marks = [&](const Place& view) {
      return shadow_of(code, code.field(code.field(view, Marks), position), cell);
    };
    const auto read_mark = [&](const Place& view, const Who& reader) {
      const Place all = code.field(marks(view), 1 + reader.thread.number);
      return reader.me ? code.element(all, reader.me) : all;
    };
    const auto own_mark = [&](const Place& view) { return writes ? code.field(marks(view), 0) : read_mark(view, who); };
    const Place current = own(who, Current);
    code.when(value_of(code.field(marks(current), 0)), code.capture([&] { race(cell, {"the last write"}); }));
    for (const Actor* thread : setting_.threads) {
      if (!writes || !uses(*thread, *part.root, false)) continue;
      const ExprPtr missed = any_instance(
          code, *thread, [&](const ExprPtr& reader) { return value_of(read_mark(current, {code, *thread, reader})); });
      code.when(missed, code.capture([&] { race(cell, {"a read by " + std::string(thread->name())}); }));
    }
    for_each_view(code, [&](const Place& view) {
      // What is ordered after this write is ordered after those reads too.
      if (writes) code.emit(ir::Fill{marks(view)});
      code.store(own_mark(view), code.truth(true));
    });
    code.store(own_mark(current), code.truth(false));
  });
}

}  // namespace weft::weftlang
