#include "properties/traces/formula_on_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>

namespace weft::properties {
namespace {

class FormulaOnRun {
 public:
  using Formula = lts::Formula;
  using Kind = Formula::Kind;

  explicit FormulaOnRun(const RunOfAtoms& run) : run_(run), size_(run.values.size()) {}

  bool is_false(const Formula& formula, std::size_t step) { return values(formula)[step] == Truth::False; }

  /// `is_later` says that an `always` has led here, so that the step is worth naming.
  std::string explain(const Formula& formula, std::size_t step, bool is_later) {
    const std::string from = is_later ? fmt::format("from step {} on, ", step) : "";
    const std::string at = is_later ? fmt::format(" at step {}", step) : " at the start";
    const std::vector<Formula>& operands = formula.operands;
    switch (formula.kind) {
      case Kind::Always: return explain(operands[0], first_false(operands[0], step), true);
      case Kind::Eventually:
        return from + (operands[0].kind == Kind::Always ? *operands[0].operands[0].text + " is false again and again"
                                                        : *operands[0].text + " is never true");
      case Kind::And: {
        const Formula& part =
            *std::ranges::find_if(operands, [&](const Formula& each) { return is_false(each, step); });
        return explain(part, step, is_later) + (part.binding.empty() ? "" : ", for " + part.binding);
      }
      case Kind::Implies: {
        const bool is_lasting = operands[1].kind == Kind::Eventually || operands[1].kind == Kind::Atom;
        const std::string when = is_later && is_lasting ? " then" : at;
        const std::string premise = operands[0].kind == Kind::Atom ? *operands[0].text + " was true" + when
                                                                   : "the run satisfies " + *operands[0].text;
        return explain(operands[1], step, is_later) + (operands[0].is_filter ? "" : ", although " + premise);
      }
      case Kind::Until:
      case Kind::Unless: {
        const std::size_t gap = first_false(operands[0], step);
        if (gap == size_) return from + *operands[1].text + " is never true";
        return fmt::format("{}, before {} has been true", explain(operands[0], gap, true), *operands[1].text);
      }
      case Kind::Atom: return *formula.text + " is false" + at;
      default: return from + "the run does not satisfy " + *formula.text;
    }
  }

 private:
  /// Kleene's values, in the order that makes `and` the least and `or` the greatest.
  enum class Truth : std::uint8_t { False, Unknown, True };
  using Values = std::vector<Truth>;

  /// Returns the first state from this step on, round the loop if need be, in which it is false; or else their number.
  std::size_t first_false(const Formula& formula, std::size_t step) {
    for (const std::size_t first : {step, std::min(step, run_.loop.value_or(step))}) {
      for (std::size_t i = first; i < size_; ++i) {
        if (is_false(formula, i)) return i;
      }
    }
    return size_;
  }

  const Values& values(const Formula& formula) {
    const auto known = known_.find(&formula);
    return known != known_.end() ? known->second : known_.emplace(&formula, evaluate(formula)).first->second;
  }

  static Values negated(Values values) {
    for (Truth& each : values) each = static_cast<Truth>(static_cast<int>(Truth::True) - static_cast<int>(each));
    return values;
  }

  static Values joined(Values values, const Values& more, bool is_conjunction) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = is_conjunction ? std::min(values[i], more[i]) : std::max(values[i], more[i]);
    return values;
  }

  /// `if_endless` is its value where `left` goes on for ever. Going backwards twice gets round the loop.
  Values until(const Values& left, const Values& right, Truth if_endless) const {
    Values result(size_);
    Truth later = run_.loop ? if_endless : Truth::Unknown;
    for (int round = 0; round < (run_.loop ? 2 : 1); ++round) {
      for (std::size_t i = size_; i-- > 0;) later = result[i] = std::max(right[i], std::min(left[i], later));
      later = result[run_.loop.value_or(0)];
    }
    return result;
  }

  Values evaluate(const Formula& formula) {
    const auto operand = [&](std::size_t which) -> const Values& { return values(formula.operands[which]); };
    Values result(size_, formula.kind == Kind::And || formula.kind == Kind::Eventually ? Truth::True : Truth::False);
    switch (formula.kind) {
      case Kind::Atom:
        for (std::size_t i = 0; i < size_; ++i) result[i] = run_.values[i][formula.atom] ? Truth::True : Truth::False;
        return result;
      case Kind::Not: return negated(operand(0));
      case Kind::Implies: return joined(negated(operand(0)), operand(1), false);
      case Kind::Always: return until(operand(0), result, Truth::True);
      case Kind::Eventually: return until(result, operand(0), Truth::False);
      case Kind::Until: return until(operand(0), operand(1), Truth::False);
      case Kind::Unless: return until(operand(0), operand(1), Truth::True);
      default:
        for (const Formula& each : formula.operands)
          result = joined(std::move(result), values(each), formula.kind == Kind::And);
        return result;
    }
  }

  const RunOfAtoms& run_;
  std::size_t size_;
  std::map<const Formula*, Values> known_;
};

}  // namespace

std::optional<std::string> why_false(const lts::Formula& formula, const RunOfAtoms& run) {
  if (formula.is_false()) return "the run does what the property rules out";
  FormulaOnRun on_run(run);
  return on_run.is_false(formula, 0) ? std::optional(on_run.explain(formula, 0, false)) : std::nullopt;
}

}  // namespace weft::properties
