#pragma once

// Straight-line code over the words of a state. It has no branches, so many states can go through it side by side.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "lts/state.h"

namespace weft::circuit {

using lts::Word;

enum class Op : std::uint8_t {
  Input,     ///< the word of the state at `number`
  Constant,  ///< `number`
  // The operands of these commute.
  And,
  Or,
  Xor,
  Add,
  Multiply,
  Equal,  ///< all ones or zero
  Least,  ///< signed, as are the next two
  Greatest,
  // Those of the rest do not.
  Less,       ///< all ones or zero
  ShiftLeft,  ///< zero, if it is by a word or more
  ShiftRight,
  RotateLeft,
  CountBits,  ///< of the first operand
};

/// Unlike std::popcount, this becomes vector code on any processor.
constexpr Word count_bits(Word x) {
  x -= (x >> 1U) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2U) & 0x3333333333333333);
  x = (x + (x >> 4U)) & 0x0f0f0f0f0f0f0f0f;
  x += x >> 8U;
  x += x >> 16U;
  return (x + (x >> 32U)) & 0x7f;
}

/// The meaning of each operation.
[[gnu::always_inline]] constexpr Word result_of(Op op, Word a, Word b) {
  const bool is_less = static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
  switch (op) {
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Add: return a + b;
    case Op::Multiply: return a * b;
    case Op::Equal: return a == b ? ~Word{0} : 0;
    case Op::Least: return is_less ? a : b;
    case Op::Greatest: return is_less ? b : a;
    case Op::Less: return is_less ? ~Word{0} : 0;
    case Op::ShiftLeft: return b < lts::word_bits ? a << b : 0;
    case Op::ShiftRight: return b < lts::word_bits ? a >> b : 0;
    case Op::RotateLeft: return (a << (b % lts::word_bits)) | (a >> (-b % lts::word_bits));
    case Op::CountBits: return count_bits(a);
    default: return 0;
  }
}

/// The position of a gate.
using GateId = std::uint32_t;

struct Gate {
  Op op{};
  GateId a = 0;
  GateId b = 0;
  Word number = 0;

  bool has_operands() const { return op > Op::Constant; }
  bool operator==(const Gate&) const = default;
};

struct Circuit {
  /// It takes this many states at most in one run.
  static constexpr std::size_t capacity = 64;

  struct Store {
    std::size_t word = 0;
    GateId value = 0;
  };

  std::size_t width = 0;      ///< that of a state
  std::vector<Gate> gates;    ///< each after its operands
  std::vector<Store> stores;  ///< the words that it replaces, once all are read
  /// A run writes result `r` of the state at position `p` to `r * capacity + p` of an array.
  std::vector<GateId> results;
};

class Builder;

/// A word in a circuit that is being built.
struct Wire {
  Builder* builder = nullptr;
  GateId gate = 0;

  Wire apply(Op op, Wire other) const;
  Wire apply(Op op, Word number) const;
  bool is_zero() const;

  Wire operator&(auto other) const { return apply(Op::And, other); }
  Wire operator|(auto other) const { return apply(Op::Or, other); }
  Wire operator^(auto other) const { return apply(Op::Xor, other); }
  Wire operator+(auto other) const { return apply(Op::Add, other); }
  Wire operator*(auto other) const { return apply(Op::Multiply, other); }
  Wire operator<<(auto other) const { return apply(Op::ShiftLeft, other); }
  Wire operator>>(auto other) const { return apply(Op::ShiftRight, other); }
  Wire rotated(Word bits) const { return apply(Op::RotateLeft, bits % lts::word_bits); }
  Wire equals(auto other) const { return apply(Op::Equal, other); }
};

/// Folds constants, and makes no gate twice.
class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Wire input(std::size_t word) { return add({.op = Op::Input, .number = word}); }
  Wire constant(Word number) { return add({.op = Op::Constant, .number = number}); }
  Wire apply(Op op, Wire a, Wire b);
  std::optional<Word> known(Wire wire) const;

  /// Returns the gates that are needed for the new words of a state, and for the results. A word without a Wire stays.
  Circuit finish(const std::vector<std::optional<Wire>>& words, const std::vector<Wire>& results) const;

 private:
  struct GateHash {
    std::size_t operator()(const Gate& gate) const;
  };

  Wire add(const Gate& gate);

  std::vector<Gate> gates_;
  std::unordered_map<Gate, GateId, GateHash> ids_;
};

inline Wire Wire::apply(Op op, Wire other) const { return builder->apply(op, *this, other); }
inline Wire Wire::apply(Op op, Word number) const { return apply(op, builder->constant(number)); }
inline bool Wire::is_zero() const { return builder->known(*this) == Word{0}; }

}  // namespace weft::circuit
