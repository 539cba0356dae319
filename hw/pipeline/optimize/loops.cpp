#include "hw/pipeline/optimize/loops.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/spelling.h"
#include "hw/pipeline/optimize/writer.h"

namespace weft::hw::pipeline {
namespace {

bool has_label(const Block& block, const std::string& label) {
  return std::ranges::count(block.labels, lower_case(label), lower_case) > 0;
}

bool tests_at_top(const Program& program, const Block& head) {
  if (head.index + 1 == program.blocks.size() || head.ending().flow != Flow::Branch) return false;
  const Block& body = program.blocks[head.index + 1];
  return body.mentions == 0 && body.ending().flow == Flow::Jump && body.target == head.index && !head.loops() &&
         std::ranges::none_of(head.instructions, &Instruction::anchored);
}

Instruction inverted(Instruction branch) {
  std::string name = branch.mnemonic;
  for (const auto& [one, other] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"beq", "bne"}, {"blt", "bge"}, {"bgt", "ble"}, {"bc1t", "bc1f"}}) {
    if (branch.mnemonic.starts_with(one)) name.replace(0, one.size(), other);
    if (branch.mnemonic.starts_with(other)) name.replace(0, other.size(), one);
  }
  branch.written_mnemonic = name;
  return branch;
}

/// The test at the top stays, to guard the first round. A copy of it takes the place of the jump back.
Loop rotate(const Program& program, const Block& head) {
  const Block& body = program.blocks[head.index + 1];
  const std::string label = new_label(program, head.labels.back() + "_body");
  std::string code = label + ":\n";
  for (const Instruction& instruction : body.instructions) {
    if (instruction.anchored) throw InputError(instruction.span, "an instruction with a relocation cannot be copied");
    code += labels_of(instruction);
    if (&instruction != &body.ending()) code += line_of(instruction, instruction.comment);
  }
  for (const Instruction& instruction : head.instructions)
    code += line_of(&instruction == &head.ending() ? retargeted(inverted(instruction), label) : instruction);
  if (head.delayed != body.delayed)
    throw InputError(body.ending().span, "only one of the two branches of this loop has a delay slot");
  const bool exit_follows = !head.leaves_file && head.target.value_or(program.blocks.size()) == body.index + 1;
  if (!exit_follows)
    code += fmt::format("\tj {}\n{}", head.ending().operands.back().text(), body.delayed ? line_of(nop()) : "");
  return rewrite(program, body, code, label);
}

}  // namespace

Loop choose_loop(Program program, const std::string& label, const std::string& loop_option) {
  require_labels(program);
  std::vector<const Block*> loops;
  std::vector<std::string> labels;
  for (const Block& block : program.blocks) {
    if (!block.loops() && !tests_at_top(program, block)) continue;
    labels.push_back(block.labels.back());
    if (label.empty() || has_label(block, label)) loops.push_back(&block);
  }
  const auto refuse = [&](const std::string& message) {
    return InputError({.file = program.source->path(), .message = message});
  };
  if (labels.empty()) throw refuse("there is no loop without other branches, labels, directives or calls in its body");
  if (loops.size() != 1)
    throw refuse(fmt::format("choose one of these loops with {}: {}", loop_option, fmt::join(labels, ", ")));
  const std::size_t index = loops.front()->index;
  return loops.front()->loops() ? Loop{std::move(program), index} : rotate(program, *loops.front());
}

std::string new_label(const Program& program, const std::string& stem) {
  const std::string text = lower_case(program.source->text());
  std::string label = is_digit(stem.front()) ? "L" + stem : stem;
  while (text.find(lower_case(label)) != std::string::npos) label += '_';
  return label;
}

Loop rewrite(const Program& program, const Block& block, const std::string& code, const std::string& label) {
  const std::string_view source = program.source->text();
  std::string text = whole_lines("\n" + std::string(source.substr(0, block.span.begin))) + asides_of(block);
  const std::size_t begin = text.size();
  text += code + whole_lines(source.substr(block.span.end));
  Loop loop{read_rewritten(program, program.source->path(), std::move(text))};
  loop.program.warnings = program.warnings;
  for (const Block& each : loop.program.blocks) {
    loop.index = each.index;
    if (each.span.begin >= begin && each.loops() && has_label(each, label)) return loop;
  }
  throw std::logic_error("a rewritten loop is not one block");
}

}  // namespace weft::hw::pipeline
