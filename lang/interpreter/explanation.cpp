#include "lang/interpreter/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace weft::interpreter {
namespace {

/// The one part of `condition` that makes it `truth`, if there is one. `truth` becomes that part's.
const ir::Expr* decisive_part(Evaluator& evaluator, const ir::Expr& condition, bool& truth,
                              std::vector<explorer::Datum>& witnesses) {
  if (const auto* negation = condition.as<ir::Not>()) {
    truth = !truth;
    return negation->operand.get();
  }
  if (const auto* after = condition.as<ir::After>()) {
    // Its value may be only a result that the statements leave, with nothing to look into.
    if (after->value->as<ir::Load>() != nullptr) return nullptr;
    evaluator.run(*after->setup);
    return after->value.get();
  }
  if (const auto* choice = condition.as<ir::Conditional>())
    return (evaluator.holds(*choice->condition) ? choice->then : choice->otherwise).get();
  if (const auto* logical = condition.as<ir::Logical>()) {
    if (truth != (logical->kind == ir::Logical::Kind::Or)) return nullptr;
    return (evaluator.holds(*logical->left) == truth ? logical->left : logical->right).get();
  }
  const auto* quantifier = condition.as<ir::Quantifier>();
  if (quantifier == nullptr || truth != (quantifier->kind == ir::Quantifier::Kind::Any)) return nullptr;
  evaluator.find_witness(*quantifier, truth);
  if (!quantifier->loop.variable->name.empty()) witnesses.push_back(describe_variable(evaluator, quantifier->loop));
  return quantifier->body.get();
}

/// "count(...) is 2, not <= 1" for a number against a bound; otherwise "... is false".
std::string verdict_on(Evaluator& evaluator, const ir::Expr& condition, bool truth) {
  const auto* comparison = condition.as<ir::Binary>();
  const bool against_bound = comparison != nullptr && !truth && comparison->op != ir::Operator::NotEqual &&
                             comparison->left->type->kind == ir::Type::Kind::Range &&
                             comparison->right->as<ir::Constant>() != nullptr;
  const Span left = against_bound ? comparison->left->span : Span{};
  if (!against_bound || left.begin != condition.span.begin || left.end >= condition.span.end) {
    return fmt::format("{} is {}", condition.span.quote(), truth);
  }
  const std::string bound = Span{left.source, left.end, condition.span.end}.quote();
  return fmt::format("{} is {}, not {}", left.quote(), evaluator.value(*comparison->left),
                     bound.substr(bound.find_first_not_of(" =")));
}

std::vector<std::string> reads_of(Evaluator& evaluator, const ir::Expr& expr) {
  constexpr std::size_t most = 8;
  Evaluator::Log log;
  evaluator.set_log(&log);
  evaluator.value(expr);
  evaluator.set_log(nullptr);
  std::vector<std::string> distinct;
  for (const std::string& read : log.reads) {
    if (std::ranges::count(distinct, read) > 0) continue;
    distinct.push_back(distinct.size() < most ? read : "...");
    if (distinct.size() > most) break;
  }
  return distinct;
}

}  // namespace

ir::Address slot_of(Evaluator& evaluator, const ir::Loop& loop) {
  const ir::Place& multiset = std::get<ir::Slots>(loop.domain).multiset;
  const auto slot = static_cast<std::size_t>(evaluator.value_of(*loop.variable));
  return evaluator.address(multiset) + multiset.type->element_offset(slot) + multiset.type->slot_value().offset;
}

explorer::Datum describe_variable(Evaluator& evaluator, const ir::Loop& loop) {
  const auto* slots = std::get_if<ir::Slots>(&loop.domain);
  explorer::Datum datum = slots == nullptr
                              ? describe(*loop.variable->type, evaluator.value_of(*loop.variable))
                              : describe(*slots->multiset.type->slot_value().type, slot_of(evaluator, loop));
  datum.label = loop.variable->name;
  return datum;
}

std::string explain_value(Evaluator& evaluator, const ir::Expr& condition, std::vector<explorer::Datum> witnesses) {
  Evaluator::Log* const log = evaluator.set_log(nullptr);

  const ir::Expr* shown = &condition;
  bool truth = evaluator.holds(condition);
  while (const ir::Expr* smaller = decisive_part(evaluator, *shown, truth, witnesses)) shown = smaller;

  std::string text = verdict_on(evaluator, *shown, truth);
  for (const explorer::Datum& witness : witnesses) {
    text += fmt::format("{} {} = {}", &witness == witnesses.data() ? " for" : ",", witness.label, to_string(witness));
  }
  const std::vector<std::string> reads = reads_of(evaluator, *shown);
  evaluator.set_log(log);
  return reads.empty() ? text : fmt::format("{}\nwhere {}", text, fmt::join(reads, ", "));
}

}  // namespace weft::interpreter
