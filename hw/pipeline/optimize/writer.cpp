#include "hw/pipeline/optimize/writer.h"

#include <fmt/format.h>

namespace weft::hw::pipeline {
namespace {

std::string nop_lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line_of(nop());
  return text;
}

std::string write_block(const Block& block, const Timetable& timetable, Nops nops, bool numbered) {
  const bool padded = nops == Nops::EveryEmptyCycle;
  std::string text = asides_of(block);
  for (const Instruction& instruction : block.instructions) {
    if (instruction.type == Class::Nop) text += labels_of(instruction);
  }
  if (padded) text += nop_lines(timetable.padding);
  int cycle = timetable.padding;
  for (const Bundle& bundle : timetable.cycles) {
    ++cycle;
    if (bundle.empty() && (padded || (block.delayed && &bundle == &timetable.cycles.back()))) text += nop_lines(1);
    for (const Instruction* const instruction : bundle) {
      text += labels_of(*instruction);
      const std::string& own = instruction->comment;
      text += line_of(*instruction,
                      padded && numbered ? fmt::format("cycle {}{}{}", cycle, own.empty() ? "" : ": ", own) : own);
    }
  }
  return text;
}

}  // namespace

std::string write_assembly(const Program& program, const Machine& machine, const Schedule& schedule, Nops nops) {
  const bool padded = nops == Nops::EveryEmptyCycle;
  const std::string_view source = program.source->text();
  std::string text;
  std::size_t copied = 0;
  for (const Block& block : program.blocks) {
    const Timetable& timetable = schedule[block.index];
    if (padded) text += nop_lines(timetable.lead_in);
    const std::string_view gap = source.substr(copied, block.span.begin - copied);
    text += whole_lines(copied == 0 ? "\n" + std::string(gap) : gap);
    text += write_block(block, timetable, nops, machine.width() > 1);
    copied = block.span.end;
  }
  if (padded && !machine.predict_not_taken) text += nop_lines(machine.bubbles(program.blocks.back()));
  return text + whole_lines(source.substr(copied));
}

std::string whole_lines(std::string_view text) {
  const std::size_t begin = text.find_first_not_of(" \t\r;|");
  if (begin == std::string_view::npos) return "";
  text.remove_prefix(begin + (text[begin] == '\n' ? 1 : 0));
  std::string lines(text.substr(0, text.find_last_not_of(" \t;|") + 1));
  std::erase(lines, '\r');
  return lines.empty() || lines.ends_with('\n') ? lines : lines + "\n";
}

std::string asides_of(const Block& block) {
  std::string text;
  for (const Span aside : block.asides) text += fmt::format("\t{}\n", aside.text());
  return text;
}

std::string labels_of(const Instruction& instruction) {
  std::string text;
  for (const std::string& label : instruction.labels) text += label + ":\n";
  return text;
}

std::string line_of(const Instruction& instruction, const std::string& comment) {
  if (comment.empty()) return fmt::format("\t{}\n", instruction.text());
  return fmt::format("\t{:<31} # {}\n", instruction.text(), comment);
}

}  // namespace weft::hw::pipeline
