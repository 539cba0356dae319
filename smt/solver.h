#pragma once

// All that weft asks of Z3. No other file sees its headers.

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace weft::smt {

/// Constraints over truth values and integers. One thread at a time may use it; separate ones share nothing.
class Solver {
 public:
  enum class Logic : std::uint8_t {
    Boolean,      ///< clauses and weighted sums, for the SAT core; no Int
    Differences,  ///< also integers, compared with each other and with constants
  };
  enum class Answer : std::uint8_t { Satisfiable, Unsatisfiable, Unknown };

  /// A formula, or its negation.
  struct Bool {
    std::uint32_t code = 0;
    Bool operator!() const { return {code ^ 1U}; }
    bool operator==(const Bool&) const = default;
  };
  enum class Int : std::uint32_t {};
  /// Adds `weight` to a sum if `condition` holds.
  struct Term {
    Bool condition;
    std::int64_t weight = 1;
  };

  static constexpr Bool never{0};
  static constexpr Bool always{1};
  /// The weights of one sum may add up to this.
  static constexpr std::int64_t max_sum = std::numeric_limits<std::int32_t>::max() / 2;
  static constexpr unsigned unlimited = std::numeric_limits<unsigned>::max();

  explicit Solver(Logic logic);
  ~Solver();

  Bool boolean();
  Int integer(std::int64_t least, std::int64_t most);

  /// Returns the formula `first + gap <= second`.
  Bool precedes(Int first, std::int64_t gap, Int second);
  Bool at_most(Int number, std::int64_t bound);
  Bool all_of(const std::vector<Bool>& parts);

  void require_any(const std::vector<Bool>& clause);
  void require(Bool fact) { require_any({fact}); }
  /// Weights are not negative. Throws std::overflow_error past max_sum.
  void require_at_most(std::span<const Term> sum, std::int64_t bound);
  void require_at_least(std::span<const Term> sum, std::int64_t bound);

  /// Gives Unknown after `conflicts` conflicts: the next call goes on with what was learnt. Unknown too once `stopped`,
  /// which another thread polls, says so; that is final. Constraints may be added between calls.
  Answer solve(const std::function<bool()>& stopped, unsigned conflicts = unlimited);

  /// These return a value in the solution last found.
  bool value(Bool formula) const;
  std::int64_t value(Int number) const;

 private:
  struct Z3;
  std::unique_ptr<Z3> z3_;
};

}  // namespace weft::smt
