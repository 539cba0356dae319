#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "hw/pipeline/hazards/hazard.h"

namespace weft::hw::pipeline {

/// The instructions in a pipeline that can still be in the way of the next one.
class Scoreboard {
 public:
  struct Member {
    const Instruction* instruction = nullptr;
    int age = 0;     ///< cycles since it issued
    Registers live;  ///< what it wrote last
    BlockPath path;  ///< the blocks from its block to the present one; only while its access to memory matters

    auto operator<=>(const Member&) const = default;
  };
  /// The next instruction must wait for `wait` more cycles, if that is positive.
  struct Obstacle {
    const Instruction* instruction = nullptr;
    int age = 0;
    Dependence dependence;
    int wait = 0;
    std::size_t unit = 0;  ///< the unit, for a structural hazard
  };

  void enter(const Block& block);
  void issue(const Instruction& instruction);
  void advance(const Machine& machine, int cycles);
  /// Keeps only what can still make an instruction wait, so that scoreboards which differ in nothing else are equal.
  void forget_harmless(const Machine& machine);
  bool empty() const { return members_.empty(); }

  /// Returns all that `next` depends on, the youngest first.
  std::vector<Obstacle> dependences(const Machine& machine, Aliasing& aliasing, const Instruction& next) const;
  /// Returns what holds a unit that `use` would need if it issued now.
  std::optional<Obstacle> holder(const Machine& machine, const Use& use) const;

  /// Returns parts that together meet every hazard that the whole would: each member alone, and the members that hold a
  /// unit of which there are several. There are far fewer different parts than wholes.
  std::vector<Scoreboard> parts(const Machine& machine) const;

  auto operator<=>(const Scoreboard&) const = default;

 private:
  std::size_t block_ = 0;
  std::vector<Member> members_;
};

}  // namespace weft::hw::pipeline
