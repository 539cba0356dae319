#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hw/memory/value.h"

namespace weft::hw::memory {

/// A set of events, a bit for each.
using Events = std::uint64_t;

constexpr Events bit(std::size_t event) { return Events{1} << event; }
constexpr bool includes(Events set, Events part) { return (part & ~set) == 0; }

enum class TermId : std::uint32_t {};

/// Expressions over the values that a thread has read. The first is the constant 0.
class Terms {
 public:
  Terms() { constant(0); }

  TermId constant(Value value);
  /// Returns the value of the thread's read number `input`, which is the event `read`.
  TermId input(std::size_t input, Events read);
  /// Folds what it can, so that `x + (r ^ r)` is the address of x.
  TermId combine(Operator op, Width width, TermId left, TermId right);

  std::size_t count() const { return terms_.size(); }
  std::optional<Value> known(TermId term) const;
  /// Returns the location whose address the term adds something to.
  std::optional<Location> base(TermId term) const;
  /// Returns the reads that must be done before it has a value.
  Events needs(TermId term) const { return at(term).needs; }
  /// Returns the number of operations that an evaluation takes.
  std::size_t size(TermId term) const { return at(term).size; }
  Value evaluate(TermId term, std::span<const std::uint64_t> inputs) const;

 private:
  struct Term {
    enum class Kind : std::uint8_t { Constant, Input, Operation };
    Kind kind{};
    Value value = 0;  ///< the constant, or the number of the input
    Events needs = 0;
    Operator op{};
    Width width = Width::Bits64;
    TermId left{}, right{};
    std::size_t size = 1;
  };

  const Term& at(TermId term) const { return terms_[static_cast<std::size_t>(term)]; }
  TermId add(const Term& term);

  std::vector<Term> terms_;
};

}  // namespace weft::hw::memory
