#include "hw/pipeline/optimize/block_problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::hw::pipeline {

BlockProblem::BlockProblem(const Block& block, const Machine& machine, std::vector<Arc> arcs, bool to_completion)
    : block_(&block), machine_(&machine), arcs_(std::move(arcs)), to_completion_(to_completion) {
  if (block.ending().flow != Flow::Next) ending_ = block.instructions.size() - (block.delayed ? 2 : 1);
  const std::size_t last = block.instructions.size() - 1;
  const Instruction& in_slot = block.instructions[last];
  const bool stays = block.delayed && in_slot.type != Class::Nop &&
                     (block.ending().flow == Flow::Likely || !fits_slot(last) || has_successor(last - 1));
  for (const Arc& arc : arcs_) {
    if (stays && arc.from == last - 1 && arc.dependence.gap > 1)
      throw InputError(in_slot.span, "this delay slot comes too soon after its branch, on which it depends");
  }
  build(stays ? std::optional(last) : std::nullopt);
}

bool BlockProblem::fits_slot(std::size_t place) const {
  const Instruction& instruction = block_->instructions[place];
  return block_->delayed && block_->ending().flow != Flow::Likely && instruction.flow == Flow::Next &&
         !instruction.pseudo && instruction.type != Class::Nop;
}

bool BlockProblem::has_successor(std::size_t place) const { return std::ranges::count(arcs_, place, &Arc::from) > 0; }

void BlockProblem::build(std::optional<std::size_t> slot) {
  slot_ = slot;
  problem_ = {machine_->units};
  operation_refs_.assign(block_->instructions.size(), {});
  std::vector<std::size_t> free_places;
  for (std::size_t place = 0; place < operation_refs_.size(); ++place) {
    if (block_->instructions[place].type == Class::Nop || place == ending_ || place == slot) continue;
    free_places.push_back(place);
    add_operation(place, 0);
  }
  if (ending_) {
    add_operation(*ending_, 0);
    if (slot) add_operation(*slot, 1);
    const std::size_t last = problem_.operations.size() - 1;
    Operation& ending = problem_.operations[last];
    if (block_->delayed) ending.tail = std::max(ending.tail, 2);
    if (block_->delayed && !slot && machine_->width() > 1)
      ending.uses.push_back({Machine::issue_slots, 1, 1, machine_->width() - 1});
    for (const std::size_t place : free_places)
      problem_.edges.push_back({operation_refs_[place].operation, last, !slot && fits_slot(place) ? -1 : 0});
  }
  for (const Arc& arc : arcs_) {
    if (const Edge each = edge(arc); each.from != each.to) problem_.edges.push_back(each);
  }
}

/// At an offset, the instruction joins the last operation.
void BlockProblem::add_operation(std::size_t place, int offset) {
  const Instruction& instruction = block_->instructions[place];
  if (offset == 0) problem_.operations.emplace_back();
  operation_refs_[place] = {problem_.operations.size() - 1, offset};
  Operation& operation = problem_.operations.back();
  operation.tail = std::max(operation.tail, offset + (to_completion_ ? machine_->executing(instruction) : 1));
  for (Use use : machine_->uses(instruction)) {
    use.offset += offset;
    operation.uses.push_back(use);
  }
}

Edge BlockProblem::edge(const Arc& arc) const {
  const OperationRef from = operation_refs_[arc.from];
  const OperationRef to = operation_refs_[arc.to];
  return {from.operation, to.operation, arc.dependence.gap + from.offset - to.offset};
}

Times BlockProblem::with_slot(std::size_t place, Times (*schedule)(const Problem&)) const {
  BlockProblem tied = *this;
  tied.build(place);
  const Times tied_times = schedule(tied.problem_);
  Times times(problem_.operations.size());
  for (std::size_t each = 0; each < operation_refs_.size(); ++each) {
    if (block_->instructions[each].type != Class::Nop)
      times[operation_refs_[each].operation] =
          tied_times[tied.operation_refs_[each].operation] + tied.operation_refs_[each].offset;
  }
  return times;
}

Times BlockProblem::list_schedule() const {
  Times times = pipeline::list_schedule(problem_);
  for (std::size_t place = operation_refs_.size(); !slot_ && place-- > 0;) {
    if (!fits_slot(place) || has_successor(place)) continue;
    const Times filled = with_slot(place, pipeline::list_schedule);
    return length_of(problem_, filled) < length_of(problem_, times) ? filled : times;
  }
  return times;
}

Times BlockProblem::as_written() const {
  const std::size_t last = operation_refs_.size() - 1;
  return !slot_ && fits_slot(last) ? with_slot(last, in_order_schedule) : in_order_schedule(problem_);
}

Timetable BlockProblem::timetable(const Times& times) const {
  Timetable timetable;
  const auto enter = [&](std::size_t place, int extra_cycles) {
    const int cycle = times[operation_refs_[place].operation] + operation_refs_[place].offset;
    timetable.cycles.resize(std::max(timetable.length(), cycle + 1 + extra_cycles));
    timetable.cycles[cycle].push_back(&block_->instructions[place]);
  };
  for (std::size_t place = 0; place < operation_refs_.size(); ++place) {
    if (block_->instructions[place].type != Class::Nop && place != ending_) enter(place, 0);
  }
  if (ending_) enter(*ending_, block_->delayed ? 1 : 0);
  return timetable;
}

void require_movable(const Program& program, const Machine& machine) {
  if (machine.one_memory_port) {
    throw InputError({.message = "code cannot be optimized for one memory port: there, the best order depends on "
                                 "fetching ahead during stalls, which a schedule does not express"});
  }
  require_labels(program);
  bool only_nops = true;
  for (const Block& block : program.blocks) {
    for (const Instruction& instruction : block.instructions) {
      only_nops &= instruction.type == Class::Nop;
      if (instruction.text().find("_gp_disp") == std::string::npos) continue;
      throw InputError(instruction.span,
                       "this works only at the very start of its function, so the code cannot be "
                       "moved; use .cpload, or compile with -fno-pic");
    }
    if (block.instructions.size() <= max_block) continue;
    throw InputError(block.instructions.front().span,
                     fmt::format("this block has {} instructions; the limit for optimizing is {}",
                                 block.instructions.size(), max_block));
  }
  if (only_nops) throw InputError({.file = program.source->path(), .message = "there is nothing but nops"});
}

}  // namespace weft::hw::pipeline
