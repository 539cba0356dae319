#include "lang/interpreter/interpreter.h"

#include <algorithm>
#include <utility>

#include "lang/interpreter/explanation.h"

namespace weft::interpreter {

void Interpreter::fire(const ir::Rule& rule, explorer::StateView state, std::uint32_t parent, ir::Firings& out) {
  load(state);
  for (std::uint32_t instance = 0; instance < rule.instances; ++instance) {
    const explorer::Edge edge{parent, explorer::StepId{rule.first_step + instance}};
    bool in_guard = true;
    try {
      if (!evaluator_.enter(rule, instance, work_.data(), out) || !evaluator_.holds(*rule.guard)) continue;
      in_guard = false;
      evaluator_.run(rule.body);
      ++out.fired;
      if (rule.is_test) {
        out.edges[out.size++] = edge;
      } else if (!std::ranges::equal(work_, state)) {
        std::ranges::copy(work_, out.states + (out.size * work_.size()));
        out.edges[out.size++] = edge;
      }
    } catch (const Failure&) {
      out.faults[out.fault_count++] = {edge, in_guard};
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): as if the guard had been false
    }
    if (!rule.is_test) load(state);
  }
}

void Interpreter::load(explorer::StateView state) {
  std::ranges::fill(std::ranges::copy(state, work_.begin()).out, work_.end(), 0);
}

Interpreter::Account Interpreter::account(const ir::Rule& rule, std::uint32_t instance, explorer::StateView state,
                                          ir::Firings& effects) {
  Account result{{.rule = rule.name, .origin = origin_of(rule.span)}};
  Evaluator::Log log;
  load(state);
  try {
    if (evaluator_.enter(rule, instance, work_.data(), effects)) {
      result.step.arguments = arguments(rule);
      evaluator_.set_log(&log);
      if (evaluator_.holds(*rule.guard)) evaluator_.run(rule.body);
    }
  } catch (const Failure& failure) {
    result.failure = failure.description;
    result.open_searches = evaluator_.open_searches();
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): there is nothing more to tell
  }
  evaluator_.set_log(nullptr);
  result.state = work_;
  result.step.output = std::move(log.output);
  return result;
}

std::string Interpreter::explain(const ir::Rule& test, std::uint32_t instance, explorer::StateView state,
                                 ir::Firings& effects) {
  load(state);
  evaluator_.enter(test, instance, work_.data(), effects);
  return explain_value(evaluator_, *test.guard, arguments(test));
}

std::vector<explorer::Datum> Interpreter::arguments(const ir::Rule& rule) {
  std::vector<explorer::Datum> list;
  for (const ir::Binder& binder : rule.binders) {
    if (const auto* parameter = std::get_if<ir::Loop>(&binder))
      list.push_back(describe_variable(evaluator_, *parameter));
  }
  return list;
}

}  // namespace weft::interpreter
