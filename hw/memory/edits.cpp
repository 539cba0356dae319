#include <algorithm>

#include "base/spelling.h"
#include "hw/memory/fences.h"

namespace weft::hw::memory {
namespace {

using Kind = Instruction::Kind;

struct Choice {
  Order order = Plain;
  std::string name;
  unsigned cost = 0;
};

std::vector<Choice> fences(Architecture architecture) {
  switch (architecture) {
    case Architecture::X86: return {{Full, "MFENCE", 5}};
    case Architecture::X8664: return {{Full, "mfence", 5}};
    case Architecture::AArch64: return {{Acquire, "DMB LD", 3}, {Release, "DMB ST", 3}, {Full, "DMB SY", 5}};
    case Architecture::C: break;
  }
  return {{Acquire, "atomic_thread_fence(memory_order_acquire)", 3},
          {Release, "atomic_thread_fence(memory_order_release)", 3},
          {Acquire | Release, "atomic_thread_fence(memory_order_acq_rel)", 4},
          {Full, "atomic_thread_fence(memory_order_seq_cst)", 5}};
}

std::vector<Choice> c_orders(Kind kind) {
  std::vector<Choice> orders;
  if (kind != Kind::Store) orders.push_back({Acquire, "memory_order_acquire", 1});
  if (kind != Kind::Load) orders.push_back({Release, "memory_order_release", 1});
  if (orders.size() == 2) orders.push_back({Acquire | Release, "memory_order_acq_rel", 2});
  orders.push_back({Full, "memory_order_seq_cst", 3});
  return orders;
}

std::vector<Choice> aarch64_orders(const Instruction& instruction) {
  switch (instruction.kind) {
    case Kind::Load: return {{Acquire, "LDAPR", 1}, {acquiring, "LDAR", 2}};
    case Kind::LoadExclusive: return {{acquiring, "LDAXR", 2}};
    case Kind::Store: return {{releasing, "STLR", 2}};
    case Kind::StoreExclusive: return {{releasing, "STLXR", 2}};
    case Kind::Fence:
      return instruction.order == Refetch ? std::vector<Choice>{} : std::vector<Choice>{{Full, "DMB SY", 2}};
    default: break;
  }
  const std::string text = upper_case(instruction.span.text());
  const std::string stem = text.substr(0, text.starts_with("CAS") || text.starts_with("SWP") ? 3 : 5);
  if (stem.starts_with("ST")) return {{releasing, stem + "L", 2}};
  return {{acquiring, stem + "A", 2}, {releasing, stem + "L", 2}, {Full, stem + "AL", 3}};
}

std::vector<Choice> stronger_forms(const Instruction& instruction, Architecture architecture) {
  if (architecture == Architecture::C && has(instruction.order, Atomic)) return c_orders(instruction.kind);
  const bool orders = instruction.accesses_memory() || instruction.kind == Kind::Fence;
  return architecture == Architecture::AArch64 && orders ? aarch64_orders(instruction) : std::vector<Choice>{};
}

bool is_gap(const Instruction& instruction) { return instruction.kind == Kind::Fence && instruction.order == Plain; }

/// A fence is of use only between two accesses, and is as good directly before an access or a branch as anywhere.
bool is_useful_gap(std::span<const Instruction> code, std::size_t position) {
  const auto after = code.subspan(position + 1);
  const std::span statement(after.begin(), std::ranges::find_if(after, is_gap));
  return std::ranges::any_of(code.first(position), &Instruction::accesses_memory) &&
         std::ranges::any_of(after, &Instruction::accesses_memory) &&
         std::ranges::any_of(statement,
                             [](const Instruction& it) { return it.accesses_memory() || it.kind == Kind::Branch; });
}

void apply(const Edit& edit, Instruction& instruction, Architecture architecture) {
  if (edit.kind == Edit::Kind::StrengthenFailure) {
    instruction.failure_order |= edit.order;
    return;
  }
  instruction.order |= edit.order;
  if (architecture == Architecture::AArch64 && has(edit.order, Acquire)) instruction.failure_order = acquiring;
}

}  // namespace

std::vector<Edit> possible_edits(const Test& test) {
  std::vector<Edit> edits;
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    const std::vector<Instruction>& code = test.threads[thread].code;
    for (std::size_t position = 0; position < code.size(); ++position) {
      const Instruction& instruction = code[position];
      const auto offer = [&](Edit::Kind kind, Order now, const std::vector<Choice>& choices) {
        for (const auto& [order, name, cost] : choices) {
          const Order bare = now & ~Order{Atomic};
          if (order != bare && has(order, bare)) edits.push_back({kind, thread, instruction.span, order, name, cost});
        }
      };
      if (is_gap(instruction)) {
        if (is_useful_gap(code, position)) offer(Edit::Kind::Insert, Plain, fences(test.architecture));
        continue;
      }
      offer(Edit::Kind::Strengthen, instruction.order, stronger_forms(instruction, test.architecture));
      if (instruction.kind == Kind::CompareExchange && test.architecture == Architecture::C)
        offer(Edit::Kind::StrengthenFailure, instruction.failure_order, c_orders(Kind::Load));
    }
  }
  return edits;
}

Test edited(Test test, std::span<const Edit> edits) {
  const Test original = test;
  for (const Edit& edit : edits) {
    const std::vector<Instruction>& code = original.threads[edit.thread].code;
    // The text of one access may stand in the code twice, once for each order of evaluation.
    for (std::size_t i = 0; i < code.size(); ++i) {
      const bool is_there = code[i].span.begin == edit.instruction.begin && code[i].span.end == edit.instruction.end;
      const bool fits = edit.kind == Edit::Kind::Insert
                            ? is_gap(code[i])
                            : !is_gap(code[i]) && !stronger_forms(code[i], test.architecture).empty();
      if (is_there && fits) apply(edit, test.threads[edit.thread].code[i], test.architecture);
    }
  }
  return test;
}

}  // namespace weft::hw::memory
