#pragma once

// All that `weft pipeline` does, in one call.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hw/pipeline/hazards/analysis.h"
#include "hw/pipeline/hazards/verification.h"
#include "hw/pipeline/optimize/modulo.h"
#include "hw/pipeline/optimize/optimizer.h"
#include "hw/pipeline/optimize/unrolling.h"
#include "hw/pipeline/optimize/writer.h"

namespace weft::hw::pipeline {

struct Request {
  bool verify = false;
  bool optimize = false;
  bool modulo = false;
  std::optional<int> unroll;
  std::string loop;  ///< the label of the chosen loop
  std::optional<std::int64_t> trips;
  Nops nops = Nops::EveryEmptyCycle;
  std::string loop_option = "its label";        ///< what messages call the way to set `loop`
  std::string trips_option = "the trip count";  ///< what messages call the way to set `trips`

  bool concerns_a_loop() const { return modulo || unroll || trips || !loop.empty(); }
};

enum class Outcome : std::uint8_t {
  Analysed,
  HazardFree,
  Hazardous,
  Optimal,
  NearOptimal,  ///< each block is as short as can be, but some wait for others
  Incomplete,
};

struct Study {
  /// All the rounds of the chosen loop, as optimized if it was.
  struct LoopTotal {
    std::int64_t trips = 0;
    std::int64_t rounds = 0;  ///< the rounds after unrolling
    int round_cycles = 0;
    int peeled_cycles = 0;
    std::int64_t cycles = 0;
  };
  struct Modulo {
    ModuloSchedule renamed;
    ModuloSchedule unrenamed;
  };

  Outcome outcome = Outcome::Analysed;
  std::shared_ptr<const Program> program;  ///< the program after unrolling; what follows points into it
  Machine machine;
  Blocks blocks;  ///< the blocks that the figures are for: the chosen loop, or else all
  const Block* loop = nullptr;
  std::vector<const Instruction*> pseudo;  ///< each timed as one instruction

  Analysis analysis;
  std::optional<Unrolling> unrolling;
  std::optional<LoopTotal> total;
  std::optional<Verification> verification;  ///< the result, with each pair of instructions once
  std::optional<Optimized> optimized;
  std::optional<Modulo> modulo;
  Schedule schedule;     ///< the one verified, or the optimized one
  Run optimized_pass;    ///< a run of the new order, on a machine with interlocks
  std::string assembly;  ///< unrolled or optimized
};

/// Throws InputError.
Study study(const Program& program, const Machine& machine, const Request& request, const Stopped& stopped);

}  // namespace weft::hw::pipeline
