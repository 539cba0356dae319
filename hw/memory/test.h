#pragma once

// A litmus test, in one form for all architectures.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "hw/memory/value.h"

namespace weft::hw::memory {

enum class Architecture : std::uint8_t { X86, X8664, AArch64, C };

/// How strongly an access or a fence orders. The bits add up.
///
/// |              | C            | AArch64 access | AArch64 fence | x86 |
/// | `Acquire`    | acquire      | LDAPR          | DMB LD        |     |
/// | `Release`    | release      |                | DMB ST        |     |
/// | `Sequential` | seq_cst      | LDAR, STLR     | DMB SY        | MFENCE |
enum OrderBit : std::uint8_t {
  Plain = 0,
  Atomic = 1U << 0U,  ///< in C: it does not race
  Acquire = 1U << 1U,
  Release = 1U << 2U,
  Sequential = 1U << 3U,  ///< never without one of the two before
  Refetch = 1U << 4U,     ///< ISB
  Full = Acquire | Release | Sequential,
};
using Order = unsigned;

// Of AArch64's accesses with an A or an L in their names.
constexpr Order acquiring = Acquire | Sequential;
constexpr Order releasing = Release | Sequential;

constexpr bool has(Order order, Order bits) { return (order & bits) == bits; }

/// A position in Thread::registers.
enum class Register : std::uint16_t {};
using Operand = std::variant<Value, Register>;

struct Instruction {
  enum class Kind : std::uint8_t {
    Compute,          ///< result = left op value
    Load,             ///< result = [address]
    LoadExclusive,    ///< likewise, and reserves the address
    Store,            ///< [address] = value
    StoreExclusive,   ///< may store, if the reservation stands; result = 0 if it does, else 1
    Update,           ///< atomically: result = [address], and [address] = [address] op value
    CompareExchange,  ///< atomically: result = [address], and if that equals left, [address] = value
    Fence,            ///< a Plain one does nothing: it marks where one could be put
    Branch,           ///< to the target, unless value is zero
    Either,           ///< to the target, or not
  };

  Kind kind = Kind::Compute;
  Span span;
  std::optional<Register> result;
  Operand address;
  Operand left;
  Operand value;
  Operator op = Operator::Second;
  Width width = Width::Bits64;
  Order order = Plain;
  std::size_t target = 0;  ///< always further on

  // CompareExchange.
  std::optional<Register> succeeded;
  Order failure_order = Plain;
  bool is_weak = false;

  bool accesses_memory() const { return kind >= Kind::Load && kind <= Kind::CompareExchange; }
};

/// A register or a location.
struct Cell {
  std::string name;  ///< the name; empty for a register that the text does not name
  Value initial = 0;
  std::optional<Type> type;  ///< the type, if one is declared
};

struct Thread {
  std::vector<Instruction> code;
  std::vector<Cell> registers;
};

/// A cell whose final value matters.
struct Observable {
  std::optional<std::size_t> thread;  ///< a register's thread; none for a location
  std::size_t index = 0;

  bool operator==(const Observable&) const = default;
};

struct Proposition {
  enum class Kind : std::uint8_t { Equals, Not, Implies, All, Any };
  Kind kind = Kind::All;
  std::size_t observable = 0;
  Value value = 0;
  std::vector<Proposition> parts;

  bool holds(std::span<const Value> observed) const;
};

enum class Quantifier : std::uint8_t { Exists, NotExists, ForAll };

/// A final value, as it is shown: a number, or the name of the location that it points to.
using Reading = std::variant<std::int64_t, std::uint64_t, std::string>;

struct Test {
  std::shared_ptr<const Source> source;
  Architecture architecture = Architecture::C;
  std::string name;
  std::vector<Cell> locations;
  std::vector<Thread> threads;

  std::vector<Observable> observables;
  std::vector<std::size_t> shown;  ///< the positions of the observables, in herd7's order
  Proposition filter;
  Quantifier quantifier = Quantifier::ForAll;
  Proposition condition;
  std::vector<Diagnostic> warnings;

  const Cell& cell(const Observable& observable) const;
  /// Returns text such as `0:EAX`, `x`.
  std::string name_of(const Observable& observable) const;
  Reading reading(Value value, std::optional<Type> type) const;
  /// Is a final state the outcome that the test asks about? For `forall`, that is one which breaks the condition.
  bool asks_about(bool meets_condition) const { return meets_condition != (quantifier == Quantifier::ForAll); }
};

/// Returns the one way to write a value of the type.
Value normalised(Value value, std::optional<Type> type);

/// Reads a test in herd7's format. Throws InputError.
Test read_test(std::shared_ptr<const Source> source);

enum class Model : std::uint8_t { Sc, Tso, Pso, Armv8, Rc11 };

constexpr std::array<std::string_view, 5> model_names{"sc", "tso", "pso", "armv8", "rc11"};

constexpr std::string_view name_of(Model model) { return model_names.at(static_cast<std::size_t>(model)); }

constexpr Model default_model(Architecture architecture) {
  if (architecture == Architecture::C) return Model::Rc11;
  return architecture == Architecture::AArch64 ? Model::Armv8 : Model::Tso;
}

/// Does the model give the architecture's instructions a meaning?
constexpr bool applies(Model model, Architecture architecture) {
  return model <= Model::Pso || model == default_model(architecture);
}

constexpr bool has_store_buffers(Model model) { return model == Model::Tso || model == Model::Pso; }

}  // namespace weft::hw::memory
