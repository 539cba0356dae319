#include "hw/pipeline/hazards/simulation.h"

#include <algorithm>
#include <map>
#include <utility>

#include "hw/pipeline/hazards/scoreboard.h"

namespace weft::hw::pipeline {
namespace {

using Resolution = ResolvedHazard::Resolution;

class Simulator {
 public:
  Simulator(const Program& program, const Machine& machine)
      : program_(program), machine_(machine), aliasing_(program) {}

  Run run(std::span<const PathStep> path) {
    const PathStep* before = nullptr;
    for (const PathStep& step : path) {
      if (step.order.empty()) continue;
      // What is written after a jump or a call does not run right after it.
      if (before != nullptr && !before->taken && !before->block->falls_through()) scoreboard_ = {};
      scoreboard_.enter(*step.block);
      for (std::size_t i = 0; i < step.order.size(); ++i) {
        const bool in_slot = step.block->delayed && i + 1 == step.order.size();
        add({step.order[i], static_cast<std::size_t>(&step - path.data())}, i == 0 ? before : nullptr, in_slot);
      }
      before = &step;
    }
    return std::move(run_);
  }

 private:
  /// `before` is the step that ends just ahead of this instruction, if one does.
  void add(Row row, const PathStep* before, bool in_slot) {
    const Instruction& instruction = *row.instruction;
    const bool slots_left = !scoreboard_.holder(machine_, {Machine::issue_slots});
    const int unhindered =
        run_.rows.empty() ? machine_.execute + 1 : now_ + (before != nullptr || in_slot || !slots_left ? 1 : 0);
    const int last_issue = run_.rows.empty() ? machine_.execute : now_;
    fetch(row, before, unhindered);
    advance_to(unhindered);
    wait_for_operands(instruction, std::max(unhindered, row.enters.back()));
    wait_for_units(instruction);
    note_resolutions(instruction);
    run_.stalls += std::max(0, now_ - last_issue - 1);
    finish(std::move(row));
  }

  void advance_to(int cycle) {
    scoreboard_.advance(machine_, cycle - now_);
    now_ = cycle;
  }

  /// The first cycle in which a stage has room, in program order.
  int room_in(int stage) const {
    const std::vector<Row>& rows = run_.rows;
    const auto width = static_cast<std::size_t>(machine_.width());
    if (stage == machine_.execute) return 1;
    const int behind = rows.empty() ? 1 : rows.back().enters[stage];
    return std::max(behind, rows.size() < width ? 1 : rows[rows.size() - width].enters[stage + 1]);
  }

  /// The cycles in which an instruction enters the stages up to execute, if nothing but those ahead holds it up.
  std::vector<int> front_end(int fetched) const {
    std::vector<int> enters{fetched};
    for (int stage = 1; stage <= machine_.execute; ++stage)
      enters.push_back(std::max(enters.back() + 1, room_in(stage)));
    return enters;
  }

  void fetch(Row& row, const PathStep* before, int unhindered) {
    row.due = machine_.execute == 0 ? unhindered : room_in(0);
    int cycle = row.due;
    int issue = unhindered;
    const auto charge = [&] {
      const int cost = std::max(0, front_end(cycle).back() - issue);
      issue += cost;
      return cost;
    };
    if (before != nullptr && before->block->ending().transfers() && machine_.branch > 0) {
      const int bubbles = machine_.bubbles(*before->block, before->taken || !before->block->falls_through());
      if (bubbles > 0) cycle = std::max(cycle, now_ + 1 + bubbles - machine_.execute);
      const int cost = charge();
      const Resolution without_stall = before->block->delayed ? Resolution::DelaySlot : Resolution::Prediction;
      record({HazardKind::Control, &before->block->ending(), row.instruction, "", cost},
             cost > 0 ? Resolution::Stall : without_stall);
    }
    while (port_users_.contains(cycle)) {
      const Instruction* const user = port_users_[cycle++];
      const int cost = charge();
      record({HazardKind::Structural, user, row.instruction, machine_.units[Machine::memory_port].name, cost},
             cost > 0 ? Resolution::Stall : Resolution::OtherStall);
    }
    row.enters = front_end(cycle);
  }

  /// The dependence that lasts longest is charged with the whole wait.
  void wait_for_operands(const Instruction& instruction, int arrival) {
    pending_.clear();
    std::vector<Scoreboard::Obstacle> obstacles = scoreboard_.dependences(machine_, aliasing_, instruction);
    std::ranges::stable_sort(obstacles, std::greater{}, &Scoreboard::Obstacle::wait);
    int issue = arrival;
    for (const Scoreboard::Obstacle& obstacle : obstacles) {
      const Dependence& dependence = obstacle.dependence;
      const bool operand = dependence.kind == HazardKind::Raw && dependence.reg;
      const bool unwritten = operand && machine_.read < machine_.last_stage() &&
                             obstacle.age < machine_.through_register_file(*obstacle.instruction, false);
      const int cost = std::max(0, now_ + obstacle.wait - issue);
      const bool worth_naming = dependence.kind == HazardKind::Raw ? obstacle.wait > 0 || unwritten : cost > 0;
      if (!worth_naming) continue;
      issue += cost;
      if (operand) pending_.emplace_back(run_.hazards.size(), dependence.reg.value_or(Register::Zero));
      record({dependence.kind, obstacle.instruction, &instruction, subject_of(program_, dependence, instruction), cost},
             cost > 0 ? Resolution::Stall : Resolution::OtherStall);
    }
    advance_to(issue);
  }

  void wait_for_units(const Instruction& instruction) {
    const std::vector<Use> uses = machine_.uses(instruction);
    for (auto use = uses.begin(); use != uses.end();) {
      const auto holder = use->unit == Machine::memory_port ? std::nullopt : scoreboard_.holder(machine_, *use);
      if (!holder) {
        ++use;
        continue;
      }
      record({HazardKind::Structural, holder->instruction, &instruction, machine_.units[use->unit].name, holder->wait},
             Resolution::Stall);
      advance_to(now_ + holder->wait);
      use = uses.begin();
    }
  }

  /// Once it is known when `consumer` issues: how each operand reaches it.
  void note_resolutions(const Instruction& consumer) {
    for (const auto& [place, reg] : pending_) {
      ResolvedHazard& resolved = run_.hazards[place];
      const Instruction& producer = *resolved.hazard.first;
      const std::vector<int>& enters = run_.rows[resolved.first_row].enters;
      const int issued = enters[machine_.execute];
      const int gap = machine_.read_after_write(producer, consumer, reg);
      resolved.saved_by_forwarding =
          std::min(resolved.hazard.cost, gap - machine_.with_forwarding(producer, consumer, reg));
      if (now_ - issued < machine_.through_register_file(producer, machine_.split_register_file)) {
        const int cycle =
            std::max(now_ + std::min(0, machine_.needs(consumer, reg)), issued + machine_.timing(producer).latency);
        const int from = static_cast<int>(std::ranges::upper_bound(enters, cycle - 1) - enters.begin()) - 1;
        resolved.bypass = {std::min(from, machine_.last_stage()), machine_.execute + cycle - now_, cycle};
      }
      if (resolved.hazard.cost > 0) continue;
      if (resolved.bypass) {
        resolved.resolution = Resolution::Forwarding;
      } else if (machine_.read < machine_.last_stage() &&
                 now_ - issued < machine_.through_register_file(producer, false)) {
        resolved.resolution = Resolution::SplitRegisterFile;
      }
    }
  }

  void finish(Row row) {
    const Instruction& instruction = *row.instruction;
    // It waits where it reads its registers, and from there on never.
    row.enters.resize(std::min(machine_.read + 1, machine_.execute));
    for (auto stage = static_cast<int>(row.enters.size()); stage <= machine_.last_stage() + 1; ++stage)
      row.enters.push_back(now_ + machine_.enters(instruction, stage));
    if (machine_.one_memory_port && instruction.accesses_memory())
      port_users_[row.enters[machine_.memory]] = &instruction;
    run_.cycles = std::max(run_.cycles, machine_.counts_issue_only ? now_ - machine_.execute : row.enters.back() - 1);
    scoreboard_.issue(instruction);
    last_row_[&instruction] = run_.rows.size();
    run_.rows.push_back(std::move(row));
  }

  void record(Hazard hazard, Resolution resolution) {
    const std::size_t first_row = last_row_.at(hazard.first);
    run_.hazards.push_back({std::move(hazard), first_row, run_.rows.size(), resolution});
  }

  const Program& program_;
  const Machine& machine_;
  Aliasing aliasing_;
  Run run_;
  Scoreboard scoreboard_;
  int now_ = 0;  ///< the cycle to which the scoreboard has advanced
  std::map<const Instruction*, std::size_t> last_row_;
  std::map<int, const Instruction*> port_users_;           ///< by cycle
  std::vector<std::pair<std::size_t, Register>> pending_;  ///< the hazards on the present instruction's operands
};

}  // namespace

PathStep PathStep::as_written(const Block& block, bool taken) {
  PathStep step{.block = &block, .taken = taken};
  for (const Instruction& instruction : block.instructions) step.order.push_back(&instruction);
  return step;
}

Run simulate(const Program& program, const Machine& machine, std::span<const PathStep> path) {
  return Simulator(program, machine).run(path);
}

}  // namespace weft::hw::pipeline
