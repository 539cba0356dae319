#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "hw/memory/sections.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {
namespace {

/// Most lines of a header only describe the test. These change what it means.
void refuse_setting(Scanner& scanner) {
  static const std::map<std::string, std::string_view> settings{
      {"VARIANT", "variants"},     {"TTHM", "hardware updates of page tables"},
      {"EL0", "exception levels"}, {"USER", "exception levels"},
      {"MT", "memory types"},      {"MEMORYTYPE", "memory types"},
      {"CACHETYPE", "cache types"}};
  const auto found = settings.find(upper_case(scanner.peek_name()));
  if (found == settings.end()) return;
  const Span key = scanner.name("");
  if (scanner.at("=") || found->first == "VARIANT") refuse_feature(key, found->second);
}

void read_header(Scanner& scanner, Test& test) {
  static const std::map<std::string_view, Architecture> architectures{{"X86", Architecture::X86},
                                                                      {"X86_64", Architecture::X8664},
                                                                      {"AArch64", Architecture::AArch64},
                                                                      {"C", Architecture::C}};
  const Span architecture = scanner.name("an architecture: X86, X86_64, AArch64 or C");
  const auto found = architectures.find(architecture.text());
  if (found == architectures.end()) {
    throw InputError(architecture, fmt::format("the architecture '{}' is not supported; weft reads X86, X86_64, "
                                               "AArch64 and C",
                                               architecture.quote()));
  }
  test.architecture = found->second;
  test.name = scanner.word().text();
  if (test.name.empty()) throw InputError(architecture, "the test's name must follow its architecture");
  if (test.name.ends_with(".litmus")) test.name.erase(test.name.rfind('.'));

  while (!scanner.at("{")) {
    if (scanner.accept("\"")) {
      scanner.skip_past("\"");
    } else if (scanner.accept("(")) {
      scanner.skip_past(")");
    } else {
      if (scanner.at_end()) scanner.refuse_expecting("'{', which opens the initial state");
      refuse_setting(scanner);
      scanner.skip_past("\n");
    }
  }
}

void convert_initial_value(Cell& cell) {
  if (cell.type) cell.initial = converted(cell.initial, *cell.type);
}

void read_initial_state(Scanner& scanner, Test& test) {
  scanner.expect("{");
  std::set<std::pair<std::optional<std::size_t>, std::size_t>> given;
  while (!scanner.accept("}")) {
    if (scanner.accept(";")) continue;
    const std::optional<CType> type = accept_type(scanner);
    const Span first = scanner.here();
    const Observable place = read_cell(scanner, test, NewThreads::Add);
    if (!type && !place.thread && (!scanner.peek_name().empty() || scanner.at_number() || scanner.at("*")))
      refuse_type(first);
    if (scanner.at("[")) throw InputError(scanner.here(), "arrays are not supported");
    const std::optional<Value> value = scanner.accept("=") ? std::optional(read_value(scanner, test)) : std::nullopt;
    if (!type && !value) scanner.refuse_expecting("'='");
    Cell& cell = (place.thread ? test.threads[*place.thread].registers : test.locations)[place.index];
    if (value && !given.emplace(place.thread, place.index).second && *value != cell.initial)
      throw InputError(first, fmt::format("'{}' has another initial value already", test.name_of(place)));
    if (type && cell.type && cell.type != type->held())
      throw InputError(first, fmt::format("'{}' has another type already", test.name_of(place)));
    if (type) cell.type = type->held();
    cell.initial = value.value_or(cell.initial);
  }
  scanner.accept(";");
  std::ranges::for_each(test.locations, convert_initial_value);
  for (Thread& thread : test.threads) std::ranges::for_each(thread.registers, convert_initial_value);
}

/// Reads `P0`, or whichever is due.
Assembler start_thread(Scanner& scanner, Test& test, std::size_t thread) {
  if (thread == max_threads) throw InputError(scanner.here(), fmt::format("a test can have {} threads", max_threads));
  if (scanner.at(fmt::format("{}.F", scanner.peek_name()))) refuse_feature(scanner.word(), "fault handlers");
  if (!scanner.accept_name(fmt::format("P{}", thread))) scanner.refuse_expecting(fmt::format("'P{}'", thread));
  test.threads.resize(std::max(test.threads.size(), thread + 1));
  return {test, thread};
}

void read_table_cell(Scanner& scanner, Assembler& assembler) {
  while (!scanner.at("|") && !scanner.at(";")) {
    const std::uint32_t begin = scanner.mark();
    const Span name = scanner.name("an instruction");
    if (scanner.accept(":")) {
      assembler.define_label(name);
      continue;
    }
    scanner.rewind(begin);
    const std::size_t first = assembler.emit({.kind = Instruction::Kind::Fence});
    const bool is_arm = assembler.architecture() == Architecture::AArch64;
    (is_arm ? read_aarch64_instruction : read_x86_instruction)(scanner, assembler);
    assembler.attribute(first, scanner.since(begin));
    if (!scanner.at("|") && !scanner.at(";")) scanner.refuse_expecting("'|' or ';' after the instruction");
  }
}

std::size_t read_table(Scanner& scanner, Test& test) {
  std::vector<Assembler> columns;
  do columns.push_back(start_thread(scanner, test, columns.size()));
  while (scanner.accept("|"));
  scanner.expect(";");
  while (!at_condition(scanner)) {
    for (Assembler& column : columns) {
      read_table_cell(scanner, column);
      if (!scanner.accept(&column == &columns.back() ? ";" : "|"))
        throw InputError(scanner.here(),
                         fmt::format("each row must have {} cells, one for each thread", columns.size()));
    }
  }
  for (Assembler& column : columns) column.finish();
  return columns.size();
}

std::size_t read_functions(Scanner& scanner, Test& test) {
  std::size_t count = 0;
  do {
    scanner.accept_name("void");
    Assembler assembler = start_thread(scanner, test, count++);
    read_c_thread(scanner, assembler);
  } while (!at_condition(scanner));
  return count;
}

}  // namespace

Test read_test(std::shared_ptr<const Source> source) {
  Test test{.source = std::move(source)};
  Scanner scanner(*test.source);
  read_header(scanner, test);
  const Span initial_state = scanner.here();
  read_initial_state(scanner, test);
  const std::size_t count = (test.architecture == Architecture::C ? read_functions : read_table)(scanner, test);
  if (count < test.threads.size())
    throw InputError(initial_state,
                     fmt::format("the initial state names P{}, which has no code", test.threads.size() - 1));
  read_condition(scanner, test);
  return test;
}

}  // namespace weft::hw::memory
