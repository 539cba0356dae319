#include "hw/pipeline/optimize/unrolling.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "hw/pipeline/assembly/decoder.h"
#include "hw/pipeline/assembly/program.h"
#include "hw/pipeline/dataflow/counter.h"
#include "hw/pipeline/optimize/writer.h"

namespace weft::hw::pipeline {
namespace {

/// Runs the loop as it is until the rounds that are left are a multiple of the factor:
///
///     again:  the body, with its branch going to check
///             j done
///     check:  branch to again unless (distance to the limit) mod (factor * step) < step
class RemainderLoop {
 public:
  RemainderLoop(const Program& program, const Block& loop, const Counter& counter, const std::string& trips_option)
      : program_(program),
        loop_(loop),
        counter_(counter),
        trips_option_(trips_option),
        scratch_(program, loop),
        mips_(program.isa == Isa::Mips) {}

  std::string text(int factor, const std::string& done) {
    const std::string again = new_label(program_, loop_.labels.back() + "_single");
    const std::string check = new_label(program_, loop_.labels.back() + "_check");
    text_ = again + ":\n";
    for (const Instruction& instruction : loop_.instructions) text_ += line_of(retargeted(instruction, check));
    branch("j " + done);
    text_ += check + ":\n";

    const std::int64_t step = std::abs(counter_.step);
    const std::int64_t stride = step * factor;
    const std::string rest = spare();
    const std::string reg = name(counter_.reg);
    const std::string limit = name(counter_.limit);
    emit(arithmetic("sub"), rest, counter_.step > 0 ? limit : reg, counter_.step > 0 ? reg : limit);
    if (counter_.distance_offset() != 0) apply(arithmetic("addi"), arithmetic("add"), rest, counter_.distance_offset());
    if (std::has_single_bit(static_cast<std::uint64_t>(stride))) {
      apply("andi", "and", rest, stride - step);
      branch(fmt::format("bnez {}, {}", rest, again));
      return text_;
    }
    if (mips_ && !scratch_.take_hi_lo()) refuse("finding the rounds left over would overwrite HI and LO");
    emit(doublewords() ? "dremu" : "remu", rest, rest, constant(stride));
    apply("sltiu", "sltu", rest, step);
    branch(fmt::format("beqz {}, {}", rest, again));
    return text_;
  }

  Registers scratch() const { return scratch_.taken(); }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw InputError(loop_.ending().span, message + "; give " + trips_option_);
  }

  bool doublewords() const {
    return mips_ && std::ranges::any_of(loop_.instructions, [&](const Instruction& instruction) {
             return instruction.writes.has(counter_.reg) && instruction.mnemonic.starts_with('d');
           });
  }

  /// The form that does not trap.
  std::string arithmetic(const std::string& stem) const {
    return (doublewords() ? "d" : "") + stem + (mips_ ? "u" : "");
  }

  std::string name(Register reg) const { return spell_like(program_, reg); }

  std::string spare() {
    const std::optional<Register> reg = scratch_.take(false);
    if (!reg) refuse("there is no register to spare for counting the rounds left over");
    return name(*reg);
  }

  std::string constant(std::int64_t number) {
    if (holder_.empty()) holder_ = spare();
    text_ += fmt::format("\tli {}, {}\n", holder_, number);
    return holder_;
  }

  void emit(const std::string& mnemonic, const std::string& result, const std::string& a, const std::string& b) {
    text_ += fmt::format("\t{} {}, {}, {}\n", mnemonic, result, a, b);
  }

  void apply(const std::string& with_immediate, const std::string& with_register, const std::string& reg,
             std::int64_t number) {
    const bool fits = fits_immediate(program_.isa, number);
    emit(fits ? with_immediate : with_register, reg, reg, fits ? std::to_string(number) : constant(number));
  }

  void branch(const std::string& line) { text_ += fmt::format("\t{}\n{}", line, loop_.delayed ? line_of(nop()) : ""); }

  const Program& program_;
  const Block& loop_;
  Counter counter_;
  const std::string& trips_option_;
  Scratch scratch_;
  bool mips_;
  std::string holder_;
  std::string text_;
};

void require_copyable(const Block& loop) {
  for (const Instruction& instruction : loop.instructions) {
    if (instruction.anchored) throw InputError(instruction.span, "an instruction with a relocation cannot be copied");
    if (instruction.flow == Flow::Likely || instruction.flow == Flow::Barrier)
      throw InputError(instruction.span, "a loop with this instruction cannot be unrolled");
  }
}

}  // namespace

Unrolled unroll(const Loop& loop, int factor, std::optional<std::int64_t> trips, const std::string& trips_option,
                Stepping stepping) {
  const Program& program = loop.program;
  const Block& block = loop.block();
  require_copyable(block);
  const Span branch = block.ending().span;
  if (trips && *trips < factor)
    throw InputError(branch, fmt::format("the loop makes only {} of the {} rounds to be unrolled", *trips, factor));

  const Scratch spare(program, block);
  const Copies body(program, block, factor, spare, stepping);
  Unrolling how{.factor = factor, .peeled = trips ? static_cast<int>(*trips % factor) : 0};
  how.has_remainder_loop = !trips && factor > 1;
  how.short_of_registers = body.short_of_registers();
  Registers scratch = body.scratch();
  std::string before;
  std::string after;
  if (how.peeled > 0) {
    const Copies peeled(program, block, how.peeled, spare, stepping);
    before = peeled.text("");
    scratch = scratch | peeled.scratch();
  } else if (how.has_remainder_loop) {
    const std::optional<Counter> counter = find_counter(block);
    if (!counter) {
      throw InputError(branch,
                       "this does not test a counter against a fixed limit, so the number of rounds is not "
                       "known when the loop starts; give it with " +
                           trips_option);
    }
    const std::string done = new_label(program, block.labels.back() + "_done");
    RemainderLoop remainder(program, block, *counter, trips_option);
    before = remainder.text(factor, done);
    after = done + ":\n";
    scratch = scratch | remainder.scratch();
  }
  for (const Register reg : scratch.members()) how.scratch.push_back(spell_like(program, reg));

  const std::string target = block.ending().operands.back().text();
  const std::string label =
      before.empty() ? block.labels.back() : new_label(program, block.labels.back() + "_unrolled");
  const std::string code = before.empty() ? body.text(target) : before + label + ":\n" + body.text(label) + after;
  return {rewrite(program, block, code, label), how};
}

}  // namespace weft::hw::pipeline
