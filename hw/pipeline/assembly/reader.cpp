// From statements to blocks.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "hw/pipeline/assembly/decoder.h"
#include "hw/pipeline/assembly/opcodes.h"
#include "hw/pipeline/assembly/program.h"

namespace weft::hw::pipeline {
namespace {

constexpr std::size_t max_errors = 20;

/// The `cycle 5` of a comment `# cycle 5: the rest`.
std::string_view cycle_named(std::string_view comment) {
  constexpr std::string_view mark = "cycle ";
  comment = trimmed(comment, "#;/ \t");
  const std::string_view name = comment.substr(0, comment.find_first_not_of("0123456789", mark.size()));
  return lower_case(name).starts_with(mark) && name.size() > mark.size() ? name : "";
}

/// No more than a data directive lays down.
std::int64_t bytes_of(std::string_view directive, std::string_view arguments) {
  const std::vector<std::string> items = split_operands(arguments);
  if (items.empty()) return 0;
  if (among(directive, ".space .zero .skip")) return parse_number(items.front()).value_or(0);
  const auto count = std::ranges::count(trimmed(arguments, ", \t"), ',') + 1;
  if (arguments.find_first_of("'\":") != std::string_view::npos) return 0;
  if (among(directive, ".double .dword .quad .8byte")) return 8 * count;
  if (among(directive, ".word .float .long .4byte")) return 4 * count;
  if (among(directive, ".half .short .2byte")) return 2 * count;
  return directive == ".byte" ? count : 0;
}

class Reader {
 public:
  explicit Reader(Program& program)
      : program_(program), statements_(split_statements(*program.source, program.warnings)), symbols_(statements_) {
    program.isa = program.options.isa ? *program.options.isa : guess_isa(statements_);
  }

  void read() {
    for (at_ = 0; at_ < statements_.size() && errors_.size() < max_errors; ++at_) {
      try {
        read(statements_[at_]);
      } catch (const InputError& error) {
        errors_.push_back(error.errors().front());
      }
    }
    if (!errors_.empty()) throw InputError(errors_);
    if (program_.blocks.empty())
      throw InputError({.file = program_.source->path(), .message = "there are no instructions"});
    if (slot_follows_)
      throw InputError(program_.blocks.back().ending().span, "this has no delay slot; put a nop after it");
    link();
  }

 private:
  void read(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::Comment: asides_.push_back(statement.whole); break;
      case Statement::Kind::Label: read_label(statement); break;
      case Statement::Kind::Directive: read_directive(statement); break;
      case Statement::Kind::Instruction: read_instruction(statement); break;
      case Statement::Kind::Assignment: symbols_.define(statement.word.text(), statement.rest.text()); open_ = false;
    }
  }

  void read_label(const Statement& statement) {
    if (!in_text_) {
      datum_ = statement.word.text();
      return;
    }
    labels_.push_back(at_);
    if (symbols_.label(at_).mentions > 0) open_ = false;
  }

  void read_directive(const Statement& statement) {
    const std::string name = lower_case(statement.word.text());
    const std::string_view rest = statement.rest.text();
    if (among(name, ".macro .include .rept .irp .irpc .insn") || name.starts_with(".if")) {
      errors_.push_back(Diagnostic::at(statement.word, fmt::format("'{}' is not supported; write the code out", name)));
      at_ = statements_.size();
      return;
    }
    if (among(name, ".loc .reloc .file") || name.starts_with(".cfi_")) {
      asides_.push_back(statement.whole);
      return;
    }
    open_ = false;
    const std::size_t name_end = std::min(rest.size(), rest.find_first_of(", \t"));
    if (among(name, ".eqv .equ .equiv .set") && name_end < rest.size())
      symbols_.define(rest.substr(0, name_end), trimmed(rest.substr(name_end), ", \t"));
    if (name == ".set" || name == ".option") set_option(rest);
    if (switch_section(name, rest)) datum_.clear();
    const std::int64_t bytes = bytes_of(name, symbols_.expand(rest));
    if (!datum_.empty()) program_.data_sizes[datum_] += bytes;
    if (in_text_ && (bytes > 0 || among(name, ".cpload .cprestore .cpsetup")) && !std::exchange(warned_, true))
      program_.warnings.push_back(
          Diagnostic::at(statement.word, "what directives like this put among the instructions is not timed"));
  }

  void set_option(std::string_view option) {
    if (option == "reorder" || option == "noreorder") noreorder_.back() = option == "noreorder";
    if (option == "push") noreorder_.push_back(noreorder_.back());
    if (option == "pop" && noreorder_.size() > 1) noreorder_.pop_back();
  }

  bool switch_section(const std::string& name, std::string_view rest) {
    const bool before = in_text_;
    if (among(name, ".text .ktext .code")) {
      in_text_ = true;
    } else if (among(name, ".data .kdata .rdata .sdata .rodata .bss .sbss")) {
      in_text_ = false;
    } else if (among(name, ".section .pushsection")) {
      in_text_ = trimmed(rest, "\"").starts_with(".text") || rest.find("\"ax") != std::string_view::npos;
    } else if (among(name, ".previous .popsection")) {
      in_text_ = was_in_text_;
    } else {
      return false;
    }
    was_in_text_ = before;
    return true;
  }

  void read_instruction(const Statement& statement) {
    if (!in_text_) {
      const bool code = opcodes(program_.isa).contains(lower_case(statement.word.text())) &&
                        !symbols_.find(statement.word.text(), at_);
      if (!code) return;  // a list of data that goes on
      in_text_ = true;
      throw InputError(statement.word, "this instruction is in a data section; put '.text' before it");
    }
    const bool in_slot = std::exchange(slot_follows_, false);
    Instruction instruction = decode(program_, statement, at_, symbols_);
    instruction.index = count_++;
    if (count_ > Program::max_instructions) {
      at_ = statements_.size();
      throw InputError(statement.whole, fmt::format("the limit is {} instructions", Program::max_instructions));
    }
    if (in_slot && (!open_ || instruction.transfers())) {
      throw InputError(statement.whole,
                       "this is in a delay slot, which cannot hold a branch or follow a label or a directive; put a "
                       "nop right after the branch");
    }
    if (!open_) program_.blocks.push_back({.index = program_.blocks.size(), .span = statement.whole});
    annotate(instruction, statement);
    place_labels(instruction);
    Block& block = program_.blocks.back();
    if (open_) block.asides.insert(block.asides.end(), asides_.begin(), asides_.end());
    asides_.clear();
    block.span = block.span.through(statement.comment.source != nullptr ? statement.comment : statement.whole);
    block.delayed = in_slot;
    if (instruction.flow != Flow::Next) endings_.emplace(block.index, at_);
    slot_follows_ = instruction.transfers() &&
                    (program_.options.delay_slots || noreorder_.back() || instruction.flow == Flow::Likely);
    open_ = slot_follows_ || (!in_slot && instruction.flow == Flow::Next);
    block.instructions.push_back(std::move(instruction));
  }

  void annotate(Instruction& instruction, const Statement& statement) {
    const std::string_view comment = statement.comment.source != nullptr ? statement.comment.text() : "";
    const std::string_view cycle = cycle_named(comment);
    instruction.comment = trimmed(trimmed(comment, "#;/ \t").substr(cycle.size()), ": \t");
    const unsigned line = statement.whole.line();
    instruction.shares_cycle =
        line == last_line_ || (open_ && !cycle.empty() && lower_case(cycle) == lower_case(last_cycle_));
    last_line_ = line;
    last_cycle_ = cycle;
  }

  void place_labels(Instruction& instruction) {
    Block& block = program_.blocks.back();
    for (const std::size_t label : std::exchange(labels_, {})) {
      const Symbols::Label use = symbols_.label(label);
      const Span name = statements_[label].word;
      if (use.anchored && (use.mentions > 0 || (label + 1 < at_ && !open_ && !directly_before(label))))
        throw InputError(name, "a relocation needs a label of its own, right before its instruction");
      instruction.anchored |= use.anchored;
      (open_ || use.anchored ? instruction.labels : block.labels).emplace_back(name.text());
      if (use.anchored && !open_) block.span.begin = std::min(block.span.begin, name.begin);
      block.mentions += use.mentions;
      block_of_[label] = block.index;
    }
  }

  bool directly_before(std::size_t label) const {
    return std::all_of(&statements_[label + 1], &statements_[at_], [&](const Statement& between) {
      return between.kind == Statement::Kind::Comment || between.word.text() == ".loc";
    });
  }

  void link() {
    std::vector<unsigned> branches_to(program_.blocks.size());
    for (const auto& [index, statement] : endings_) {
      Block& block = program_.blocks[index];
      const Operand* const target = block.ending().find(Operand::Kind::Target);
      if (target == nullptr || target->value.symbol.empty() || target->value.number != 0) continue;
      const std::optional<std::size_t> label = symbols_.find(target->value.symbol, statement);
      block.leaves_file = !label;
      if (label && block_of_.contains(*label)) {
        block.target = block_of_[*label];
        ++branches_to[block_of_[*label]];
      } else if (!label && block.ending().flow != Flow::Call && block.ending().mnemonic != "tail") {
        warn_of_missing(target->value.symbol, block.ending());
      }
    }
    for (Block& block : program_.blocks) block.address_taken = block.mentions > branches_to[block.index];
  }

  void warn_of_missing(const std::string& label, const Instruction& branch) {
    // Each hint is a search through all labels.
    const std::string hint = program_.warnings.size() < max_errors ? did_you_mean(label, symbols_.names()) : "";
    program_.warnings.push_back(Diagnostic::at(
        branch.span, fmt::format("there is no label '{}', so this is taken to leave the file{}", label, hint)));
  }

  Program& program_;
  std::vector<Statement> statements_;
  Symbols symbols_;
  std::vector<Diagnostic> errors_;
  std::size_t at_ = 0;
  std::size_t count_ = 0;

  bool warned_ = false;
  bool in_text_ = true;
  bool was_in_text_ = true;
  std::vector<bool> noreorder_{false};
  std::string datum_;  ///< the label whose data is being laid down

  bool open_ = false;  ///< the next instruction joins the last block
  bool slot_follows_ = false;
  std::vector<std::size_t> labels_;  ///< since the last instruction
  std::vector<Span> asides_;
  unsigned last_line_ = 0;
  std::string_view last_cycle_;

  std::map<std::size_t, std::size_t> block_of_;  ///< by the statement of a label
  std::map<std::size_t, std::size_t> endings_;   ///< statements, by block
};

}  // namespace

Program read_program(std::shared_ptr<const Source> source, const ReadOptions& options) {
  Program program{.source = std::move(source), .options = options};
  Reader(program).read();
  complete_registers(program);
  return program;
}

Program read_rewritten(const Program& original, std::string path, std::string text) {
  ReadOptions options = original.options;
  options.isa = original.isa;
  return read_program(std::make_shared<const Source>(std::move(path), std::move(text)), options);
}

}  // namespace weft::hw::pipeline
