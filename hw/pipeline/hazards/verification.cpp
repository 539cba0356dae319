#include "hw/pipeline/hazards/verification.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "hw/pipeline/assembly/program.h"
#include "hw/pipeline/hazards/scoreboard.h"

namespace weft::hw::pipeline {
namespace {

class Verifier {
 public:
  Verifier(const Program& program, const Machine& machine, const Schedule& schedule)
      : program_(program),
        machine_(machine),
        schedule_(schedule),
        aliasing_(program),
        flow_(program),
        reached_(schedule.size()) {}

  Verification run(const Stopped& stopped) {
    std::size_t next = 0;
    for (const Block& block : program_.blocks) {
      // Anything in flight only adds hazards, so a block that has been reached needs no start of its own.
      if (!reached_[block.index]) reach({.block = block.index, .jumped_to = true}, {});
      for (; next < visits_.size(); ++next) {
        if (stopped()) return {std::move(violations_), false};
        expand(next);
      }
    }
    return {std::move(violations_)};
  }

 private:
  struct Visit {
    std::size_t block = 0;
    bool jumped_to = false;
    int cycle = 1;  ///< at its label
    std::optional<std::size_t> parent;
    const Scoreboard* scoreboard = nullptr;
  };

  void reach(Visit visit, Scoreboard scoreboard) {
    scoreboard.enter(program_.blocks[visit.block]);
    const auto [state, is_new] = seen_.emplace(std::move(scoreboard), visit.jumped_to);
    if (!is_new) return;
    reached_[visit.block] = true;
    visit.scoreboard = &state->first;
    visits_.push_back(visit);
  }

  void expand(std::size_t index) {
    const Visit visit = visits_[index];
    const Block& block = program_.blocks[visit.block];
    const Timetable& timetable = schedule_[visit.block];
    Scoreboard scoreboard = *visit.scoreboard;
    scoreboard.advance(machine_, timetable.padding);
    int cycle = visit.cycle + timetable.padding;
    std::optional<Scoreboard> slot_annulled;
    for (const Bundle& bundle : timetable.cycles) {
      if (block.ending().flow == Flow::Likely && &bundle == &timetable.cycles.back())
        slot_annulled = after(scoreboard, 1);
      for (const Instruction* const instruction : bundle) {
        check(index, cycle, scoreboard, *instruction);
        scoreboard.issue(*instruction);
      }
      scoreboard.advance(machine_, 1);
      ++cycle;
    }
    check_shadow(index, cycle);
    if (const std::size_t next = block.index + 1; block.falls_through() && next < schedule_.size()) {
      go({next, false, cycle, index}, scoreboard, schedule_[next].lead_in);
      if (slot_annulled) go({next, false, cycle, index}, *slot_annulled, schedule_[next].lead_in);
    }
    const int bubbles = machine_.bubbles(block, true);
    scoreboard = after(scoreboard, bubbles);
    for (const std::size_t target : flow_.targets(block)) {
      // Any return leads to after any call, so this has to be quick.
      if (scoreboard.empty() && reached_[target]) continue;
      go({target, true, cycle + bubbles, index}, scoreboard, 0);
      // A return comes back ahead of the label. Later is not always safer: it may be into a write port that is taken.
      if (target > 0 && program_.blocks[target - 1].ending().flow == Flow::Call)
        go({target, true, cycle + bubbles, index}, scoreboard, schedule_[target].lead_in);
    }
  }

  Scoreboard after(Scoreboard scoreboard, int cycles) const {
    scoreboard.advance(machine_, cycles);
    scoreboard.forget_harmless(machine_);
    return scoreboard;
  }

  void go(Visit visit, const Scoreboard& scoreboard, int wait) {
    visit.cycle += wait;
    for (Scoreboard& part : after(scoreboard, wait).parts(machine_)) reach(visit, std::move(part));
  }

  void check(std::size_t visit, int cycle, const Scoreboard& scoreboard, const Instruction& next) {
    for (const Scoreboard::Obstacle& obstacle : scoreboard.dependences(machine_, aliasing_, next)) {
      if (obstacle.wait <= 0) continue;
      const std::string subject = subject_of(program_, obstacle.dependence, next);
      report(visit,
             {{obstacle.dependence.kind, obstacle.instruction, &next, subject, obstacle.wait}, obstacle.age, cycle});
    }
    for (const Use& use : machine_.uses(next)) {
      if (const auto holder = scoreboard.holder(machine_, use)) {
        const Hazard hazard{HazardKind::Structural, holder->instruction, &next, machine_.units[use.unit].name,
                            holder->wait};
        report(visit, {hazard, holder->age, cycle});
      }
    }
  }

  /// Unless the machine squashes them, the instructions fetched before a branch is resolved run whichever way it goes.
  void check_shadow(std::size_t visit, int cycle) {
    const Block& block = program_.blocks[visits_[visit].block];
    const int bubbles = machine_.predict_not_taken ? 0 : machine_.bubbles(block, true);
    int empty = 0;
    for (std::size_t next = block.index + 1; next < schedule_.size() && empty < bubbles; ++next) {
      empty += schedule_[next].lead_in + schedule_[next].padding;
      for (const Bundle& bundle : schedule_[next].cycles) {
        if (empty >= bubbles) return;
        if (!bundle.empty()) {
          const Hazard hazard{HazardKind::Control, &block.ending(), bundle.front(), "", bubbles - empty};
          report(visit, {hazard, empty + (block.delayed ? 2 : 1), cycle + empty});
          return;
        }
        ++empty;
      }
    }
  }

  void report(std::size_t index, Violation violation) {
    const Hazard& hazard = violation.hazard;
    violation.block = visits_[index].block;
    violation.jumped_to = visits_[index].jumped_to;
    const auto [entry, is_new] =
        reported_.try_emplace({hazard.kind, hazard.first, hazard.second, violation.jumped_to}, violations_.size());
    if (is_new) violations_.emplace_back();
    Violation& worst = violations_[entry->second];
    if (hazard.cost <= worst.hazard.cost) return;
    const Visit* visit = &visits_[index];
    while (visit->parent) {
      const Visit& parent = visits_[*visit->parent];
      const Instruction& ending = program_.blocks[parent.block].ending();
      if (ending.transfers()) violation.path.push_back({&ending, visit->jumped_to});
      visit = &parent;
    }
    std::ranges::reverse(violation.path);
    violation.start = &program_.blocks[visit->block];
    worst = std::move(violation);
  }

  const Program& program_;
  const Machine& machine_;
  const Schedule& schedule_;
  Aliasing aliasing_;
  ControlFlow flow_;

  std::set<std::pair<Scoreboard, bool>> seen_;
  std::vector<bool> reached_;
  std::deque<Visit> visits_;
  std::map<std::tuple<HazardKind, const Instruction*, const Instruction*, bool>, std::size_t> reported_;
  std::vector<Violation> violations_;
};

}  // namespace

Verification verify(const Program& program, const Machine& machine, const Schedule& schedule, const Stopped& stopped) {
  return Verifier(program, machine, schedule).run(stopped);
}

void pad(const Program& program, const Machine& machine, Schedule& schedule) {
  constexpr int longest_wait = 1000;
  for (std::size_t index = 1; index < schedule.size(); ++index)
    schedule[index].lead_in = machine.predict_not_taken ? 0 : machine.bubbles(program.blocks[index - 1]);
  while (true) {
    const std::vector<Violation> violations = verify(program, machine, schedule, [] { return false; }).violations;
    // Making the nearest instruction wait for a result often does for those after it too.
    std::map<const Instruction*, int> nearest;
    for (const Violation& violation : violations) {
      int& distance = nearest.try_emplace(violation.hazard.first, violation.distance).first->second;
      distance = std::min(distance, violation.distance);
    }
    std::map<std::pair<std::size_t, bool>, int> waits;
    for (const Violation& violation : violations) {
      if (violation.distance > nearest[violation.hazard.first]) continue;
      int& wait = waits[{violation.block, violation.jumped_to}];
      wait = std::max(wait, violation.hazard.cost);
    }
    if (waits.empty()) return;
    for (const auto& [entry, wait] : waits) {
      const auto [block, jumped_to] = entry;
      // Padding serves both ways in, so it comes first.
      if (!jumped_to && waits.contains({block, true})) continue;
      int& empty_cycles = jumped_to ? schedule[block].padding : schedule[block].lead_in;
      empty_cycles += wait;
      if (empty_cycles > longest_wait) throw std::logic_error("a scheduled block has a hazard within itself");
    }
  }
}

}  // namespace weft::hw::pipeline
