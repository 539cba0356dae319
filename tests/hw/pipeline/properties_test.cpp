// Random programs against oracles too simple to be wrong.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

#include "base/spelling.h"
#include "hw/pipeline/random_code.h"
#include "hw/pipeline/support.h"
#include "support/random.h"

namespace weft::hw::pipeline {
namespace {

using namespace test;

struct Setting {
  bool mips = !one_in(4);
  ReadOptions options{mips ? Isa::Mips : Isa::RiscV, mips&& one_in(2), one_in(3)};
  RandomCode code{mips, options.delay_slots, options.no_alias};
  Machine machine = random_machine();
  State state = code.initial_state();

  /// Without what is not the program's own, or what it never looks at.
  State outcome(const std::string& program, std::vector<std::string> ignored = {}) const {
    State result = execute(program, state, options.delay_slots);
    if (!reads_hi_lo(program)) ignored.insert(ignored.end(), {"hi", "lo"});
    ignored.emplace_back("$31");
    for (const std::string& name : ignored) result.registers.erase(lower_case(name));
    return result;
  }

  static bool reads_hi_lo(const std::string& program) {
    return std::ranges::any_of(std::array{"mfhi", "mflo", "madd $"},
                               [&](const char* name) { return program.find(name) != std::string::npos; });
  }

  bool verifies(const std::string& program) const {
    return study_of(program, machine, {.verify = true}, options).outcome == Outcome::HazardFree;
  }
};

TEST(PipelineProperties, ReorderingKeepsWhatAProgramComputes) {
  EXPECT_TRUE(rc::check([] {
    const Setting setting;
    const std::string program = one_in(3)
                                    ? setting.code.straight(between(0, 14)) + "li " + setting.code.reg(8) + ", 1\n"
                                    : setting.code.branching();
    const Study result = study_of(program, setting.machine, {.optimize = true}, setting.options);
    const std::string plain = write_assembly(*result.program, setting.machine, result.schedule, Nops::DelaySlotsOnly);
    RC_LOG() << program << "becomes\n" << result.assembly;
    RC_ASSERT(setting.outcome(result.assembly) == setting.outcome(program));
    RC_ASSERT(setting.outcome(plain) == setting.outcome(program));
    RC_ASSERT(setting.verifies(result.assembly));
    const Optimized& optimized = held(result.optimized);
    RC_ASSERT(optimized.lower_bound <= std::min(optimized.cycles, result.analysis.pass.cycles));
    RC_ASSERT(optimized.cycles <= optimized.greedy_cycles);
  }));
}

TEST(PipelineProperties, UnrollingKeepsWhatALoopComputes) {
  EXPECT_TRUE(rc::check([] {
    Setting setting;
    const int trips = between(1, 11);
    const std::string program = setting.code.loop(trips, setting.state);
    const bool optimize = one_in(2);
    Request request{.optimize = optimize, .unroll = between(1, optimize ? 3 : 6)};
    if (one_in(3)) request.trips = trips;
    RC_LOG() << program;
    Study result;
    const std::string error = error_of([&] { result = study_of(program, setting.machine, request, setting.options); });
    RC_PRE(error.find("HI and LO") == std::string::npos);
    if (trips < request.unroll) RC_PRE(error.find("makes only") == std::string::npos);
    RC_ASSERT(error == "no error");
    RC_LOG() << "becomes\n" << result.assembly;
    if (result.total) RC_ASSERT(held(result.total).trips == trips);
    const std::vector<std::string>& scratch = held(result.unrolling).scratch;
    RC_ASSERT(setting.outcome(result.assembly, scratch) == setting.outcome(program, scratch));
    if (request.optimize) RC_ASSERT(setting.verifies(result.assembly));
  }));
}

bool may_swap(const Instruction& a, const Instruction& b) {
  const bool memory = a.accesses_memory() && b.accesses_memory() && (a.is_store() || b.is_store());
  return !memory && (a.writes & (b.reads | b.writes)).empty() && (a.reads & b.writes).empty();
}

TEST(PipelineProperties, TheOptimumIsTheBestOfAllOrders) {
  EXPECT_TRUE(rc::check([] {
    const Machine machine = random_machine();
    std::string text;
    for (int i = between(1, 7); i > 0; --i) {
      const auto form =
          one_of<std::string>({"add ${0}, ${1}, ${2}", "lw ${0}, 0($30)", "sw ${0}, 0($30)", "mul ${0}, ${1}, ${2}",
                               "add.s $f{0}, $f{1}, $f{2}", "div.s $f{0}, $f{1}, $f{2}", "lwc1 $f{0}, 0($30)"});
      text += fmt::format(fmt::runtime(form + "\n"), between(2, 7), between(2, 7), between(2, 7));
    }
    RC_LOG() << text;
    const Study result = study_of(text, machine, {.optimize = true});
    std::vector path{PathStep::as_written(result.blocks.front())};
    std::vector<const Instruction*>& order = path.front().order;
    int least = std::numeric_limits<int>::max();
    do {
      bool legal = true;
      for (std::size_t j = 0; j < order.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) legal = legal && (order[i] < order[j] || may_swap(*order[i], *order[j]));
      }
      if (legal) least = std::min(least, simulate(*result.program, machine, path).cycles);
    } while (std::ranges::next_permutation(order).found);
    RC_ASSERT(result.outcome == Outcome::Optimal);
    // Only for a write port can it pay to hold back an instruction that could issue.
    const int cycles = held(result.optimized).cycles;
    RC_ASSERT(cycles <= least);
    if (!machine.limited_write_ports) RC_ASSERT(cycles == least);
  }));
}

/// A line of a schedule for the five-stage pipeline.
struct Line {
  char kind = 'n';  ///< a nop, an addition, a load or a branch
  int written = 0;
  int read = 0;
  int target = 0;
};

/// Follows every path for as long as a result can be under way. The table of stalls is the textbook's.
bool too_soon(const std::vector<Line>& lines, const Machine& machine, const Line& producer, std::size_t at,
              int distance) {
  if (at >= lines.size() || distance > 4) return false;
  const Line& line = lines[at];
  int needed = machine.split_register_file ? 3 : 4;
  if (machine.forwarding) needed = (producer.kind == 'l' ? 2 : 1) + (line.kind == 'b' && machine.branch == 1 ? 1 : 0);
  if (line.read == producer.written && distance < needed) return true;
  if (line.written == producer.written) return false;
  return too_soon(lines, machine, producer, at + 1, distance + 1) ||
         (line.kind == 'b' && too_soon(lines, machine, producer, line.target, distance + 1 + machine.branch));
}

TEST(PipelineProperties, VerificationAgreesWithTheTableOfStallsOnEveryPath) {
  EXPECT_TRUE(rc::check([] {
    Machine machine = machine_named("classic");
    machine.forwarding = one_in(2);
    machine.split_register_file = one_in(2);
    machine.predict_not_taken = !one_in(4);
    machine.branch = one_of({1, 1, 2, 3});
    std::vector<Line> lines(between(1, 9));
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const char kind = one_of({'n', 'a', 'l', 'b'});
      const Line line{kind, kind == 'a' || kind == 'l' ? between(1, 3) : 0, kind == 'n' ? 0 : between(1, 4),
                      between(0, static_cast<int>(lines.size()) - 1)};
      const std::map<char, std::string> forms{
          {'n', "nop"}, {'a', "add r{0}, r{1}, r0"}, {'l', "lw r{0}, 0(r{1})"}, {'b', "bnez r{1}, L{2}"}};
      text += fmt::format(fmt::runtime("L{3}: " + forms.at(kind) + "\n"), line.written, line.read, line.target, i);
      lines[i] = line;
    }
    bool hazard = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      hazard = hazard || (lines[i].written != 0 && too_soon(lines, machine, lines[i], i + 1, 1));
      for (std::size_t j = i + 1; j <= i + machine.branch && j < lines.size(); ++j)
        hazard = hazard || (lines[i].kind == 'b' && !machine.predict_not_taken && lines[j].kind != 'n');
    }
    RC_LOG() << text;
    RC_ASSERT(study_of(text, machine, {.verify = true}).outcome == (hazard ? Outcome::Hazardous : Outcome::HazardFree));
  }));
}

/// The rounds of a modulo schedule one over the other, without their branches, as a schedule to verify and run.
std::string overlapped(const ModuloSchedule& overlap, int rounds) {
  std::vector<std::tuple<int, int, const Instruction*>> issues;
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [instruction, time] : overlap.issues) {
      if (!instruction->transfers()) issues.emplace_back(time + (round * overlap.interval), round, instruction);
    }
  }
  std::ranges::sort(issues);
  std::string text;
  int cycle = 0;
  for (const auto& [time, round, instruction] : issues) {
    for (; cycle < time; ++cycle) text += fmt::format("nop # cycle {}\n", cycle);
    text += fmt::format("{} # cycle {}\n", instruction->text(), time);
    cycle = time + 1;
  }
  return text;
}

TEST(PipelineProperties, OverlappedRoundsComputeTheSameWithoutAHazard) {
  EXPECT_TRUE(rc::check([] {
    Setting setting;
    setting.options.delay_slots = false;
    const std::string body =
        setting.code.straight(between(1, 6)) + fmt::format("addi {0}, {0}, -1\n", setting.code.reg(18));
    const int rounds = 5;
    std::string start = fmt::format("li {}, {}\n", setting.code.reg(18), rounds);
    if (!setting.options.no_alias && one_in(2))
      start += fmt::format("addi {}, {}, {}\n", setting.code.reg(17), setting.code.reg(16), 4 * between(-4, 4));
    const std::string program = fmt::format("{}top:\n{}bnez {}, top\n", start, body, setting.code.reg(18));
    const Program loop = assemble(program, setting.options);
    const auto with = [&](Renaming renaming) {
      return modulo_schedule(loop, loop.blocks[1], setting.machine, renaming, [] { return false; });
    };
    const ModuloSchedule overlap = with(Renaming::None);
    const std::string flat = start + "nop\nnop\nnop\nnop\nnop\nnop\nnop\n" + overlapped(overlap, rounds);
    RC_LOG() << program << "becomes\n" << flat;
    RC_ASSERT(overlap.interval == overlap.lower_bound);
    RC_ASSERT(setting.outcome(flat) == setting.outcome(program));
    RC_ASSERT(setting.verifies(flat));
    RC_ASSERT(with(Renaming::Free).interval <= overlap.interval);
  }));
}

}  // namespace
}  // namespace weft::hw::pipeline
