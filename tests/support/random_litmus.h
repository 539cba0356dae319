#pragma once

// Small straight-line programs, and their text in each language that has a memory model.

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "hw/memory/outcomes.h"

namespace weft::test {

struct Operation {
  enum class Kind : std::uint8_t { Load, Store, Swap, Fence };
  enum class Order : std::uint8_t { NonAtomic, Relaxed, Acquire, Release, AcqRel, SeqCst };
  /// On the thread's last read before it. Only AArch64 has these.
  enum class Dependency : std::uint8_t { None, Address, Data, Control, ControlIsb };

  int thread = 0;
  Kind kind{};
  Order order{};
  Dependency dependency{};
  int location = 0;

  bool reads() const { return kind == Kind::Load || kind == Kind::Swap; }
  bool writes() const { return kind == Kind::Store || kind == Kind::Swap; }
  bool acquires() const { return order == Order::Acquire || order >= Order::AcqRel; }
  bool releases() const { return order >= Order::Release; }
};

/// Thread by thread. The operation at position i reads into register i, and writes i + 1.
using LitmusProgram = std::vector<Operation>;
constexpr int litmus_locations = 2;

/// What the reads return, in order, and then what the locations hold.
using LitmusOutcome = std::vector<std::int64_t>;

struct Behaviour {
  std::set<LitmusOutcome> outcomes;
  bool races = false;
};

/// Inside a RapidCheck property.
LitmusProgram random_litmus_program(bool has_plain_accesses);

/// Each shows all registers and locations, and has no condition.
std::string as_c(const LitmusProgram& program);
std::string as_aarch64(const LitmusProgram& program);

hw::memory::Test read_litmus(const std::string& text);
hw::memory::Outcomes outcomes_of(const hw::memory::Test& test, hw::memory::Model model, bool explains = false);
Behaviour behaviour_of(const std::string& text, hw::memory::Model model);

/// `acq_rel`
std::string name_of(Operation::Order order);

}  // namespace weft::test
