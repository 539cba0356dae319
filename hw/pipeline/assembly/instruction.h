#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "hw/pipeline/assembly/registers.h"

namespace weft::hw::pipeline {

/// What a machine gives a latency and units to.
enum class Class : std::uint8_t {
  Integer,
  Multiply,
  Divide,
  Load,
  Store,
  Branch,
  FpLoad,
  FpStore,
  FpAdd,
  FpMultiply,
  FpMultiplyAdd,
  FpDivide,
  FpSquareRoot,
  Nop,
};

enum class Flow : std::uint8_t {
  Next,
  Barrier,  ///< goes on to the next, but nothing may be moved past it: a system call, a fence, a trap
  Branch,
  Likely,  ///< a branch whose delay slot runs only if it is taken
  Jump,
  Call,
};

/// `symbol + number`, or something that only the assembler can work out.
struct Expression {
  std::string symbol;
  std::int64_t number = 0;
  bool known = true;

  bool is_number() const { return known && symbol.empty(); }
};

struct Operand {
  enum class Kind : std::uint8_t { Register, Immediate, Address, Target };

  Kind kind = Kind::Immediate;
  std::optional<Register> reg;    ///< the register, or the base of an address
  std::optional<Register> index;  ///< the index register, in `$2($3)`
  Expression value;
  std::string reg_text;  ///< the register as written
  std::string value_text;
  bool read = false;
  bool written = false;
  bool is_double = false;

  std::string text() const;
};

struct Instruction {
  std::size_t index = 0;  ///< the position in its program
  Span span;
  std::string written_mnemonic;
  std::string mnemonic;  ///< the mnemonic in lower case
  std::vector<Operand> operands;
  Class type = Class::Nop;
  Flow flow = Flow::Next;
  int bytes = 0;        ///< the bytes of memory that it loads or stores
  bool pseudo = false;  ///< an assembler makes several instructions of it

  Registers reads;  ///< implicit ones and both halves of a double too
  Registers writes;
  Registers implicit;  ///< the registers that no operand names
  Registers stored;    ///< the registers that it reads only to store them

  std::vector<std::string> labels;  ///< the labels that nothing jumps to, and that move with it
  bool anchored = false;            ///< a relocation names one of them
  std::string comment;
  bool shares_cycle = false;  ///< it issues with the one before, in a schedule

  bool is_store() const { return type == Class::Store || type == Class::FpStore; }
  bool accesses_memory() const { return bytes > 0; }
  bool transfers() const { return flow != Flow::Next && flow != Flow::Barrier; }
  const Operand* find(Operand::Kind kind) const;
  std::string text() const;
};

/// Returns what fills a delay slot that has nothing better.
const Instruction& nop();

/// Returns the instruction, going to `label`.
Instruction retargeted(Instruction branch, const std::string& label);

}  // namespace weft::hw::pipeline
