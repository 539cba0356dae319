#include "support/random_litmus.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "hw/memory/test.h"
#include "support/random.h"

namespace weft::test {
namespace {

using Kind = Operation::Kind;
using Order = Operation::Order;
using Dependency = Operation::Dependency;

Order random_order(Kind kind, bool may_be_plain, bool is_strong) {
  if (is_strong && !one_in(4)) return Order::SeqCst;
  const Order weakest = may_be_plain && one_in(2) ? Order::NonAtomic : Order::Relaxed;
  if (kind == Kind::Load) return one_of({weakest, Order::Relaxed, Order::Acquire, Order::Acquire, Order::SeqCst});
  if (kind == Kind::Store) return one_of({weakest, Order::Relaxed, Order::Release, Order::Release, Order::SeqCst});
  return static_cast<Order>(between(kind == Kind::Fence ? 2 : 1, 5));
}

std::string shown(const LitmusProgram& program, char prefix) {
  std::string names;
  for (std::size_t i = 0; i < program.size(); ++i) {
    if (program[i].reads()) names += fmt::format("{}:{}{:02}; ", program[i].thread, prefix, i);
  }
  return fmt::format("locations [{}x0; x1]\n", names);
}

std::string aarch64_access(const Operation& op, std::size_t i) {
  if (op.kind == Kind::Store) return fmt::format("{} W22,[X21]", op.releases() ? "STLR" : "STR");
  if (op.kind == Kind::Swap)
    return fmt::format("SWP{}{} W22,W{},[X21]", op.acquires() ? "A" : "", op.releases() ? "L" : "", i);
  const std::string acquiring = op.order == Order::SeqCst ? "LDAR" : "LDAPR";
  return fmt::format("{} W{},[X21]", op.acquires() ? acquiring : "LDR", i);
}

/// Register 23 holds a zero that depends on the last read.
std::vector<std::string> aarch64_code(const Operation& op, std::size_t i) {
  if (op.kind == Kind::Fence)
    return {op.order == Order::Acquire ? "DMB LD" : fmt::format("DMB {}", op.order == Order::Release ? "ST" : "SY")};
  const auto zero = [&](Dependency dependency) { return op.dependency == dependency ? "W23" : "WZR"; };
  std::vector<std::string> code;
  if (op.dependency >= Dependency::Control) code = {fmt::format("CBNZ W23,L{}", i), fmt::format("L{}:", i)};
  if (op.dependency == Dependency::ControlIsb) code.emplace_back("ISB");
  code.push_back(fmt::format("ADD X21,X{},{},SXTW", 24 + op.location, zero(Dependency::Address)));
  code.push_back(fmt::format("ADD W22,{},#{}", zero(Dependency::Data), i + 1));
  code.push_back(aarch64_access(op, i));
  if (op.reads()) code.push_back(fmt::format("EOR W23,W{0},W{0}", i));
  return code;
}

}  // namespace

LitmusProgram random_litmus_program(bool has_plain_accesses) {
  const auto lengths = one_of<std::vector<int>>({{2, 2}, {2, 3}, {3, 3}, {2, 4}, {1, 2, 2}, {2, 2, 2}, {1, 1, 2, 2}});
  const bool is_strong = one_in(4);
  LitmusProgram program;
  for (int thread = 0; const int length : lengths) {
    // Weak behaviour takes a cycle, so threads mostly go round the locations in opposite directions.
    int location = thread % litmus_locations;
    for (int i = 0; i < length; ++i) {
      if (i > 0 && one_in(4)) program.push_back({thread, Kind::Fence, random_order(Kind::Fence, false, is_strong)});
      const Kind kind = one_of({Kind::Load, Kind::Store, Kind::Load, Kind::Store, Kind::Load, Kind::Store, Kind::Swap});
      program.push_back({thread, kind, random_order(kind, has_plain_accesses, is_strong),
                         static_cast<Dependency>(one_in(2) ? between(1, 4) : 0), location});
      if (!one_in(4)) location = (location + 1) % litmus_locations;
    }
    ++thread;
  }
  return program;
}

std::string name_of(Order order) {
  static constexpr std::array<const char*, 6> names{"", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return names.at(static_cast<std::size_t>(order));
}

std::string as_c(const LitmusProgram& program) {
  std::vector<std::string> bodies(program.back().thread + 1);
  for (std::size_t i = 0; i < program.size(); ++i) {
    static constexpr std::array<const char*, 4> atomic{
        "int r{0:02} = atomic_load_explicit(x{1}, memory_order_{3});",
        "atomic_store_explicit(x{1}, {2}, memory_order_{3});",
        "int r{0:02} = atomic_exchange_explicit(x{1}, {2}, memory_order_{3});",
        "atomic_thread_fence(memory_order_{3});"};
    static constexpr std::array<const char*, 2> plain{"int r{0:02} = *x{1};", "*x{1} = {2};"};
    const Operation& op = program[i];
    const auto kind = static_cast<std::size_t>(op.kind);
    bodies[op.thread] += fmt::format(fmt::runtime(op.order == Order::NonAtomic ? plain.at(kind) : atomic.at(kind)), i,
                                     op.location, i + 1, name_of(op.order)) +
                         "\n";
  }
  std::string text = "C random\n{}\n";
  for (std::size_t thread = 0; thread < bodies.size(); ++thread)
    text += fmt::format("P{}(int* x0, int* x1) {{\n{}}}\n", thread, bodies[thread]);
  return text + shown(program, 'r');
}

std::string as_aarch64(const LitmusProgram& program) {
  const auto threads = static_cast<std::size_t>(program.back().thread) + 1;
  std::string initial;
  std::vector<std::string> heads;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    initial += fmt::format("{0}:X24=x0; {0}:X25=x1; ", thread);
    heads.push_back(fmt::format("P{}", thread));
  }
  std::string text = fmt::format("AArch64 random\n{{ {}}}\n{};\n", initial, fmt::join(heads, "|"));
  for (std::size_t i = 0; i < program.size(); ++i) {
    const auto thread = static_cast<std::size_t>(program[i].thread);
    for (const std::string& line : aarch64_code(program[i], i))
      text += fmt::format("{}{}{};\n", std::string(thread, '|'), line, std::string(threads - thread - 1, '|'));
  }
  return text + shown(program, 'X');
}

hw::memory::Test read_litmus(const std::string& text) {
  return hw::memory::read_test(std::make_shared<const Source>("test.litmus", text));
}

hw::memory::Outcomes outcomes_of(const hw::memory::Test& test, hw::memory::Model model, bool explains) {
  explorer::Control control;
  const auto outcomes = hw::memory::find_outcomes(test, model, explains, {control, std::size_t{1} << 28U, 1});
  if (!outcomes) throw std::length_error("the test is too large");
  return *outcomes;
}

Behaviour behaviour_of(const std::string& text, hw::memory::Model model) {
  const hw::memory::Test test = read_litmus(text);
  const hw::memory::Outcomes outcomes = outcomes_of(test, model);
  Behaviour behaviour{.races = outcomes.race.has_value()};
  for (const hw::memory::FinalState& state : outcomes.states) {
    LitmusOutcome values;
    for (const hw::memory::Reading& value : state.values) values.push_back(std::get<std::int64_t>(value));
    behaviour.outcomes.insert(values);
  }
  return behaviour;
}

}  // namespace weft::test
