#include "hw/pipeline/dataflow/counter.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/spelling.h"
#include "hw/pipeline/dataflow/values.h"

namespace weft::hw::pipeline {
namespace {

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtLeast };

/// `left relation right`
struct Condition {
  Relation relation = Relation::Equal;
  Affine left;
  Affine right;
  bool is_unsigned = false;
};

/// When a branch is taken, or an `slt` gives 1.
std::optional<Condition> condition_of(const Instruction& instruction, Values& values) {
  const std::string& name = instruction.mnemonic;
  if (among(name, "slt sltu slti sltiu")) {
    return Condition{Relation::Less, values.of(instruction.operands[1]), values.of(instruction.operands[2]),
                     name.ends_with('u')};
  }
  const std::string test = name.substr(0, 3);
  if (instruction.flow != Flow::Branch || !among(test, "beq bne blt bge bgt ble")) return std::nullopt;
  Condition condition{Relation::Equal, values.of(instruction.operands[0]),
                      name.ends_with('z') ? Affine{} : values.of(instruction.operands[1]), name.ends_with('u')};
  if (test == "bne") condition.relation = Relation::Unequal;
  if (among(test, "blt bgt")) condition.relation = Relation::Less;
  if (among(test, "bge ble")) condition.relation = Relation::AtLeast;
  if (among(test, "bgt ble")) std::swap(condition.left, condition.right);
  return condition;
}

/// When the loop goes on, in terms of the registers at the start of the round.
std::optional<Condition> condition_of(const Block& loop) {
  Values values;
  std::map<Register, Condition> flags;
  for (const Instruction& instruction : loop.instructions) {
    std::optional<Condition> condition = condition_of(instruction, values);
    if (&instruction == &loop.ending()) {
      const std::vector<Register> read = instruction.reads.members();
      const bool tests_flag = condition && read.size() == 1 && flags.contains(read[0]) &&
                              (condition->left.number() == 0 || condition->right.number() == 0);
      if (!tests_flag || condition->relation == Relation::Less || condition->relation == Relation::AtLeast)
        return condition;
      Condition flag = flags[read[0]];
      if (condition->relation == Relation::Equal) flag.relation = Relation::AtLeast;
      return flag;
    }
    for (const Register reg : instruction.writes.members()) flags.erase(reg);
    if (condition) flags[instruction.operands[0].reg.value_or(Register::Zero)] = *condition;
    values.execute(instruction);
  }
  return std::nullopt;
}

/// The register in `reg + constant`.
std::optional<Register> register_of(const Affine& value) {
  if (value.terms.empty()) return Register::Zero;
  const auto& [unknown, factor] = *value.terms.begin();
  if (value.terms.size() > 1 || factor != 1 || unknown.kind != Unknown::Kind::Entry) return std::nullopt;
  return unknown.reg();
}

}  // namespace

std::int64_t Counter::distance_offset() const {
  const std::int64_t ahead = limit_offset - (seen - step);
  const std::int64_t rounding = end == End::Equal ? 0 : std::abs(step) - (end == End::AtOrPast ? 1 : 0);
  return (step > 0 ? ahead : -ahead) + rounding;
}

std::optional<Counter> find_counter(const Block& loop) {
  const std::optional<Condition> condition = condition_of(loop);
  if (!condition || condition->relation == Relation::Equal) return std::nullopt;
  const std::map<Register, std::int64_t> steps = steps_of(loop);
  const std::optional<Register> left = register_of(condition->left);
  const std::optional<Register> right = register_of(condition->right);
  if (!left || !right || !steps.contains(*left) || !steps.contains(*right)) return std::nullopt;
  const bool left_moves = steps.at(*left) != 0;
  if (left_moves == (steps.at(*right) != 0)) return std::nullopt;
  Counter counter{.reg = left_moves ? *left : *right,
                  .step = steps.at(left_moves ? *left : *right),
                  .seen = static_cast<std::int32_t>((left_moves ? condition->left : condition->right).constant),
                  .limit = left_moves ? *right : *left,
                  .limit_offset = static_cast<std::int32_t>((left_moves ? condition->right : condition->left).constant),
                  .is_unsigned = condition->is_unsigned};
  if (condition->relation == Relation::Unequal) return counter;
  const bool less = condition->relation == Relation::Less;
  counter.end = less ? Counter::End::AtOrPast : Counter::End::Past;
  const bool nears_limit = (counter.step > 0) == (left_moves == less);
  return nears_limit ? std::optional(counter) : std::nullopt;
}

std::optional<std::int64_t> count_trips(const Program& program, const Block& loop) {
  constexpr std::int64_t far = std::int64_t{1} << 30;
  const std::optional<Counter> counter = find_counter(loop);
  if (!counter) return std::nullopt;
  const Values values = values_before(program, loop);
  const std::optional<std::int64_t> apart = (values.of(counter->limit) - values.of(counter->reg)).number();
  if (!apart || std::abs(*apart) >= far) return std::nullopt;
  const std::int64_t distance = (counter->step > 0 ? *apart : -*apart) + counter->distance_offset();
  const std::int64_t trips = distance / std::abs(counter->step);
  if (trips < 1 || (counter->end == Counter::End::Equal && distance % counter->step != 0)) return std::nullopt;
  // An order between two numbers holds only as long as neither wraps round.
  if (const auto start = values.of(counter->reg).number(); start && counter->end != Counter::End::Equal) {
    const std::int64_t first_seen = *start + counter->seen;
    const std::int64_t lowest =
        std::min({first_seen, first_seen + ((trips - 1) * counter->step), *start + *apart + counter->limit_offset});
    if (std::abs(first_seen) >= far || (counter->is_unsigned && lowest < 0)) return std::nullopt;
  }
  return trips;
}

}  // namespace weft::hw::pipeline
