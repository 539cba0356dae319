#pragma once

#include <string>

#include "hw/pipeline/executor.h"

namespace weft::test {

/// Random assembly, inside a RapidCheck property, for `execute`. Few registers and few addresses, so that they meet.
class RandomCode {
 public:
  /// With `apart`, the two pointers never meet, as `--no-alias` promises.
  RandomCode(bool mips, bool delay_slots, bool apart) : mips_(mips), delay_slots_(delay_slots), apart_(apart) {}

  std::string straight(int instructions) const;
  /// With forward branches, system calls and calls of a function.
  std::string branching() const;
  /// A loop `top` that makes `trips` trips from `state`, in one of the many ways to write that.
  std::string loop(int trips, State& state) const;

  State initial_state() const;
  /// The general registers that this code may use.
  std::string reg(int number) const { return (mips_ ? "$" : "x") + std::to_string(number); }

 private:
  std::string instruction() const;
  std::string only_in_mips() const;
  std::string data() const;
  std::string single() const;
  std::string pointer() const;
  std::string address(int bytes) const;
  std::string add_immediate(const std::string& reg, int amount) const;
  std::string with_slot(const std::string& branch) const;
  std::string test(bool upwards, bool unequal_only, bool goes_on, const std::string& label) const;

  bool mips_;
  bool delay_slots_;
  bool apart_;
};

}  // namespace weft::test
