#include "hw/memory/assembler.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

constexpr std::size_t max_instructions = 2000;

std::size_t find_or_add(std::vector<Cell>& cells, std::string_view name) {
  const auto found = std::ranges::find(cells, name, &Cell::name);
  if (found != cells.end()) return found - cells.begin();
  cells.push_back({std::string(name)});
  return cells.size() - 1;
}

}  // namespace

std::optional<RegisterName> register_name(std::string_view written, Architecture architecture) {
  if (architecture == Architecture::C) return {{std::string(written)}};
  return architecture == Architecture::AArch64 ? aarch64_register(written) : x86_register(written, architecture);
}

void refuse_feature(Span text, std::string_view feature) {
  throw InputError(text, fmt::format("herd7's {} are not supported, and '{}' is for those", feature, text.quote()));
}

Location location_named(Test& test, Span name) {
  if (name.text().starts_with("pte_")) refuse_feature(name, "page-table entries");
  if (name.text().starts_with("phy_")) refuse_feature(name, "physical addresses");
  const std::size_t index = find_or_add(test.locations, name.text());
  if (index >= max_locations) throw InputError(name, fmt::format("a test can have {} locations", max_locations));
  return static_cast<Location>(index);
}

Register register_named(Test& test, std::size_t thread, Span name) {
  const std::optional<RegisterName> known = register_name(name.text(), test.architecture);
  if (!known) throw InputError(name, fmt::format("'{}' is not a register that weft supports", name.quote()));
  const std::size_t index = find_or_add(test.threads[thread].registers, known->shown);
  if (index >= 2 * max_instructions) throw InputError(name, "the thread has too many registers");
  return static_cast<Register>(index);
}

Register Assembler::temporary() {
  std::vector<Cell>& registers = test_.threads[thread_].registers;
  registers.emplace_back();
  return static_cast<Register>(registers.size() - 1);
}

Register Assembler::zero_flag() {
  if (!zero_flag_) zero_flag_ = temporary();
  return *zero_flag_;
}

std::size_t Assembler::emit(const Instruction& instruction) {
  if (code().size() >= max_instructions) {
    throw InputError({.file = test_.source->path(),
                      .message = fmt::format("P{} has more than {} operations", thread_, max_instructions)});
  }
  code().push_back(instruction);
  return code().size() - 1;
}

Register Assembler::compute(Operator op, Operand left, Operand right, Width width) {
  const Register result = temporary();
  emit({.result = result, .left = left, .value = right, .op = op, .width = width});
  return result;
}

void Assembler::assign(std::optional<Register> result, Operand value, Width width) {
  emit({.result = result, .value = value, .width = width});
}

void Assembler::attribute(std::size_t first, Span span) {
  for (Instruction& instruction : std::span(code()).subspan(first)) {
    if (instruction.span.source == nullptr) instruction.span = span;
  }
}

void Assembler::define_label(Span label) {
  if (std::ranges::count(test_.locations, label.text(), &Cell::name) > 0)
    throw InputError(label,
                     fmt::format("'{}' is used as an address, and labels as values are not supported", label.quote()));
  if (!labels_.emplace(label.text(), code().size()).second)
    throw InputError(label, fmt::format("P{} has the label '{}' already", thread_, label.quote()));
}

void Assembler::branch(Operand condition, Span label) {
  branches_.emplace_back(emit({.kind = Instruction::Kind::Branch, .value = condition}), label);
}

void Assembler::finish() {
  for (const auto& [position, label] : branches_) {
    const auto found = labels_.find(label.text());
    if (found == labels_.end()) throw InputError(label, fmt::format("P{} has no label '{}'", thread_, label.quote()));
    if (found->second <= position) throw InputError(label, "this branch goes backward, and loops are not supported");
    code()[position].target = found->second;
  }
}

}  // namespace weft::hw::memory
