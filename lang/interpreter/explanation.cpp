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
  if (const auto* logical = condition.as<ir::Logical>()) {
    if (truth != (logical->kind == ir::Logical::Kind::Or)) return nullptr;
    return (evaluator.holds(*logical->left) == truth ? logical->left : logical->right).get();
  }
  const auto* quantifier = condition.as<ir::Quantifier>();
  if (quantifier == nullptr || truth != (quantifier->kind == ir::Quantifier::Kind::Any)) return nullptr;
  evaluator.find_witness(*quantifier, truth);
  witnesses.push_back(describe_variable(evaluator, quantifier->loop));
  return quantifier->body.get();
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

explorer::Datum describe_variable(Evaluator& evaluator, const ir::Loop& loop) {
  const ir::Integer value = evaluator.value_of(*loop.variable);
  explorer::Datum datum = describe(*loop.variable->type, value);
  if (const auto* slots = std::get_if<ir::Slots>(&loop.domain)) {
    const ir::Type& multiset = *slots->multiset.type;
    const ir::Address slot =
        evaluator.address(slots->multiset) + multiset.element_offset(static_cast<std::size_t>(value));
    datum = describe(*multiset.slot_value().type, slot + multiset.slot_value().offset);
  }
  datum.label = loop.variable->name;
  return datum;
}

std::string explain_value(Evaluator& evaluator, const ir::Expr& condition, std::vector<explorer::Datum> witnesses) {
  const ir::Expr* part = &condition;
  bool truth = evaluator.holds(condition);
  while (const ir::Expr* smaller = decisive_part(evaluator, *part, truth, witnesses)) part = smaller;

  std::string text = fmt::format("{} is {}", part->span.quote(), truth);
  for (const explorer::Datum& witness : witnesses) {
    text += fmt::format("{} {} = {}", &witness == witnesses.data() ? " for" : ",", witness.label, to_string(witness));
  }
  const std::vector<std::string> reads = reads_of(evaluator, *part);
  return reads.empty() ? text : fmt::format("{}\nwhere {}", text, fmt::join(reads, ", "));
}

}  // namespace weft::interpreter
