#include "lang/weft/memory/failed_try.h"

#include <algorithm>

#include "lang/ir/effects.h"
#include "lang/weft/memory/shadows.h"

namespace weft::language {

void FailedTry::note(const Place& part) {
  Code& code = who_.code;
  const bool is_lock = locks_.contains(*part.type);
  if (!is_lock && !memory_.may_race(*part.root)) return;
  has_read_ = has_read_ || !is_lock;
  auto log = std::ranges::find(logs_, part.root, &decltype(logs_)::value_type::first);
  if (log == logs_.end()) {
    const Type& flags = shadow_type(code.model().types, *part.root->type, Grain::Fields,
                                    [&](const Type& /*cell*/) -> const Type& { return code.types().boolean(); });
    log = logs_.emplace(log, part.root, &code.variable(part.root->name, flags, ir::Variable::Storage::Local));
  }
  for_each_cell(code, part, Grain::Fields, [&](const Place& cell) {
    code.store(shadow_of(code, ir::place_of(*log->second, code.here), cell), code.truth(true));
  });
}

ir::Break FailedTry::give_up() {
  may_fail_ = true;
  return {failed_};
}

void FailedTry::write(ir::Block stop, ir::Block body) const {
  Code& code = who_.code;
  const bool leaves_marks = may_fail_ && has_read_;
  const ir::Label done = code.label();
  ir::Block once = code.capture([&] {
    code.append(std::move(stop));
    for (const auto& [variable, log] : logs_) code.emit(ir::Declare{log});
    ir::Block undo;
    for (const ir::Variable* written : leaves_marks ? effects_of(body).writes : std::vector<const ir::Variable*>{}) {
      const Place place = ir::place_of(*written, code.here);
      if (std::ranges::count(logs_, written, &decltype(logs_)::value_type::second) == 0)
        undo.push_back({ir::Assign{place, code.copy(place)}, code.here});
    }
    body.push_back({ir::Break{done}, code.here});
    code.emit(ir::Scope{failed_, std::move(body)});
    if (!leaves_marks) {
      code.emit(ir::Abandon{});
      return;
    }
    code.append(std::move(undo));
    for_each_noted(true, [&](const Place& lock) { memory_.synchronise(who_, lock, MemoryOrder::Acquire); });
    // Any race with an earlier write was told of in the try itself.
    for_each_noted(false, [&](const Place& cell) { memory_.access_plainly(who_, cell, false, [](auto&&...) {}); });
    for_each_noted(true, [&](const Place& lock) { memory_.synchronise(who_, lock, MemoryOrder::Release); });
    code.emit(ir::Note{ir::Note::Kind::Remark, {"has to wait"}});
  });
  code.emit(ir::Scope{done, leaves_marks ? code.only(ir::While{code.truth(true), std::move(once)}) : std::move(once)});
}

void FailedTry::for_each_noted(bool is_lock, const WeakMemory::Action& action) const {
  Code& code = who_.code;
  for (const auto& each : logs_) {
    for_each_cell(code, ir::place_of(*each.first, code.here), Grain::Fields, [&](const Place& cell) {
      if (locks_.contains(*cell.type) != is_lock) return;
      code.when(value_of(shadow_of(code, ir::place_of(*each.second, code.here), cell)),
                code.capture([&] { action(cell); }));
    });
  }
}

}  // namespace weft::language
