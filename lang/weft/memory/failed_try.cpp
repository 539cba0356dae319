#include "lang/weft/memory/failed_try.h"

#include <algorithm>

#include "lang/ir/effects.h"
#include "lang/weft/memory/shadows.h"

namespace weft::weftlang {

namespace {

Place undeclared_flag(Code& code) {
  return ir::place_of(code.variable("", code.types().boolean(), ir::Variable::Storage::Local), code.here);
}

}  // namespace

FailedTry::FailedTry(const WeakMemory& memory, WeakMemory::Who who, const LockTypes& locks)
    : memory_(memory),
      who_(std::move(who)),
      locks_(locks),
      failed_(who_.code.label()),
      has_released_(undeclared_flag(who_.code)),
      has_read_since_(undeclared_flag(who_.code)) {}

void FailedTry::note_release() const { who_.code.store(has_released_, who_.code.truth(true)); }

void FailedTry::note(const Place& part) {
  Code& code = who_.code;
  const bool is_lock = locks_.contains(*part.type);
  if (!is_lock && !memory_.may_race(*part.root)) return;
  has_read_ = has_read_ || !is_lock;
  if (!is_lock) code.store(has_read_since_, has_released_);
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

ir::Break FailedTry::abandon() {
  may_fail_ = true;
  return {failed_};
}

std::set<const ir::Variable*> FailedTry::write(ir::Block stop, ir::Block body) const {
  Code& code = who_.code;
  std::set<const ir::Variable*> backups;
  const bool leaves_marks = may_fail_ && has_read_;
  const ir::Label done = code.label();
  ir::Block once = code.capture([&] {
    code.append(std::move(stop));
    code.emit(ir::Declare{has_released_.root});
    code.emit(ir::Declare{has_read_since_.root});
    for (const auto& [variable, log] : logs_) code.emit(ir::Declare{log});
    ir::Block undo;
    for (const ir::Variable* written : leaves_marks ? effects_of(body).writes : std::vector<const ir::Variable*>{}) {
      if (is_note(*written)) continue;
      const Place place = ir::place_of(*written, code.here);
      const Place backup = code.copy(place);
      backups.insert(backup.root);
      undo.push_back({ir::Assign{place, backup}, code.here});
    }
    body.push_back({ir::Break{done}, code.here});
    code.emit(ir::Scope{failed_, std::move(body)});
    if (!leaves_marks) {
      code.emit(ir::Abandon{});
      return;
    }
    code.append(std::move(undo));
    const auto synchronise = [&](MemoryOrder order) {
      code.unless(value_of(has_read_since_), code.capture([&] {
        for_each_noted(true, [&](const Place& lock) { memory_.synchronise(who_, lock, order); });
      }));
    };
    synchronise(MemoryOrder::Acquire);
    // Any race with an earlier write was told of in the try itself.
    for_each_noted(false, [&](const Place& cell) { memory_.access_plainly(who_, cell, false, [](auto&&...) {}); });
    synchronise(MemoryOrder::Release);
    code.emit(Note{Note::Kind::Remark, {"has to wait"}});
  });
  code.emit(ir::Scope{done, leaves_marks ? code.only(ir::While{code.truth(true), std::move(once)}) : std::move(once)});
  return backups;
}

bool FailedTry::is_note(const ir::Variable& variable) const {
  return &variable == has_released_.root || &variable == has_read_since_.root ||
         std::ranges::count(logs_, &variable, &decltype(logs_)::value_type::second) > 0;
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

}  // namespace weft::weftlang
