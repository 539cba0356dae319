#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "hw/pipeline/assembly/instruction.h"
#include "hw/pipeline/assembly/statements.h"

namespace weft::hw::pipeline {

/// Instructions that are entered only at the first and left only after the last.
struct Block {
  std::size_t index = 0;  ///< the position in its program
  std::vector<Instruction> instructions;
  std::vector<std::string> labels;
  unsigned mentions = 0;              ///< the number of uses of its labels
  bool address_taken = false;         ///< a jump through a register may come here
  bool delayed = false;               ///< its last instruction is in the delay slot of the one before
  std::optional<std::size_t> target;  ///< the block that its branch names, if the file has it
  bool leaves_file = false;           ///< its branch names a label that the file does not define
  Span span;                          ///< the text from its first instruction to the comment on its last
  std::vector<Span> asides;           ///< comments and debugging directives within the span

  /// Returns its branch or barrier, or else just its last instruction.
  const Instruction& ending() const { return instructions[instructions.size() - (delayed ? 2 : 1)]; }
  /// Returns whether the next block may run right after it.
  bool falls_through() const { return ending().flow != Flow::Jump && ending().flow != Flow::Call; }
  /// Returns whether it ends with a jump or a call through a register.
  bool ends_indirectly() const { return ending().transfers() && ending().find(Operand::Kind::Target) == nullptr; }
  bool loops() const { return target == index && ending().flow != Flow::Call; }
};

struct ReadOptions {
  std::optional<Isa> isa;    ///< the instruction set; if not given, the names of the registers tell
  bool delay_slots = false;  ///< everywhere, and not only under `.set noreorder`
  bool no_alias = false;     ///< addresses made from different registers or labels never overlap
  std::string isa_option = "the instruction set";  ///< what messages call the way to set `isa`
};

struct Program {
  static constexpr std::size_t max_instructions = 100'000;

  std::shared_ptr<const Source> source;
  Isa isa = Isa::Mips;
  ReadOptions options;
  bool paired_doubles = false;  ///< a double takes an even register and the next
  std::vector<Block> blocks;
  std::map<std::string, std::int64_t> data_sizes;  ///< at least so many bytes belong to a label alone
  std::vector<Diagnostic> warnings;
};

/// Some blocks that follow each other in a program.
using Blocks = std::span<const Block>;

/// Throws InputError.
Program read_program(std::shared_ptr<const Source> source, const ReadOptions& options);

/// Reads what was made of `original`, in the same way.
Program read_rewritten(const Program& original, std::string path, std::string text);

/// Throws InputError unless all that refers to a place in the code does so by a label, as moving or checking it needs.
void require_labels(const Program& program);

/// Returns a register as `instruction` spells it.
std::string name_in(const Program& program, const Instruction& instruction, Register reg);

/// Where control may go. A jump through a register may go to the instruction after any call, and to any label whose
/// address is taken. A return does only the first, as long as just calls and loads set the return address. Code in
/// other files returns at once.
class ControlFlow {
 public:
  explicit ControlFlow(const Program& program);

  /// Returns the blocks to which the branch, jump or call that ends `block` may lead.
  std::vector<std::size_t> targets(const Block& block) const;
  bool returns(const Block& block) const;

 private:
  const Program& program_;
  std::vector<std::size_t> entry_points_;
  std::vector<std::size_t> return_points_;
  bool computes_return_address_ = false;
};

// What only the whole of a file shows.

/// Returns the instruction set, judging by how the registers are spelt.
Isa guess_isa(std::span<const Statement> statements);

/// Adds to what each instruction reads and writes: its operands, the other halves of pairs, and what an assembler
/// overwrites unasked.
void complete_registers(Program& program);

/// Returns all that any instruction reads or writes.
Registers registers_used(const Program& program);

/// Returns a register in the style of the program's others.
std::string spell_like(const Program& program, Register reg);

}  // namespace weft::hw::pipeline
