#pragma once

#include <map>
#include <string>
#include <vector>

#include "hw/pipeline/assembly/instruction.h"

namespace weft::hw::pipeline {

/// Instructions that are written and timed alike. A form has a letter for each operand:
///
///              written  read  both
///   integer       d      s     b       n  a number           m  an address     z  the zero register
///   single        F      f     B       i  any immediate      l  a label        a  any word
///   double        W      w     X       =  the first operand once more, read    -  (alone) no operands
///   flag          c      k
///
/// A `*` in a name stands for `s`, and for `d` with doubles in place of singles.
struct Opcode {
  std::string names;  ///< separated by blanks, as the forms are
  std::string forms;
  Class type = Class::Integer;
  Flow flow = Flow::Next;
  int bytes = 0;
  Registers reads;  ///< the registers read beside the operands
  Registers writes;
  bool pseudo = false;
};

std::vector<Opcode> mips_opcodes();
std::vector<Opcode> riscv_opcodes();

/// Returns the opcodes by mnemonic, each with one form, in the order in which they are tried.
const std::multimap<std::string, Opcode>& opcodes(Isa isa);

}  // namespace weft::hw::pipeline
