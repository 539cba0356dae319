#include "lang/system/replayer.h"

#include <fmt/format.h>

#include <stdexcept>

namespace weft::lang {

using explorer::FlawDescription;
using explorer::StateView;
using interpreter::Interpreter;

Interpreter::Account ModelReplayer::account(StateView from, explorer::StepId step) {
  const auto number = static_cast<std::uint32_t>(step);
  const ir::Rule& rule = ir::rule_of(from.empty() ? model().starts : model().rules, number);
  Interpreter::Account result = interpreter().account(rule, number - rule.first_step, from, test_firings());
  if (result.failure) return result;

  // The step fails too if an assumption has no value in the state that it leads to.
  for (const std::size_t assumption : outline().assumptions) {
    if (const auto failed = failure_of(model().properties[assumption].test, result.state)) {
      result.failure = failed->failure;
      result.open_searches = failed->open_searches;
      break;
    }
  }
  return result;
}

std::optional<Interpreter::Account> ModelReplayer::failure_of(const ir::Rule& test, StateView state) {
  for (std::uint32_t instance = 0; instance < test.instances; ++instance) {
    Interpreter::Account result = interpreter().account(test, instance, state, test_firings());
    if (result.failure) return result;
  }
  return std::nullopt;
}

explorer::StepDescription ModelReplayer::describe_step(StateView from, explorer::StepId step) {
  return account(from, step).step;
}

FlawDescription ModelReplayer::describe_fault(StateView from, explorer::StepId step) {
  const Interpreter::Account result = account(from, step);
  if (!result.failure) throw std::logic_error("a step that failed does not fail again");
  return *result.failure;
}

FlawDescription ModelReplayer::describe_failure(explorer::PropertyId property, std::uint32_t instance,
                                                StateView state) {
  const auto& [kind, test] = model().properties[outline().checked[static_cast<std::size_t>(property)]];
  Interpreter::Account result = interpreter().account(test, instance, state, test_firings());
  if (result.failure) {
    result.failure->message += fmt::format("\nwhile checking {}", test.name);
    if (result.failure->name.empty()) result.failure->name = test.name;
    return *result.failure;
  }
  FlawDescription flaw{explorer::Flaw::Invariant, test.name, "", result.step.origin};
  if (kind == ir::Property::Kind::Invariant) {
    flaw.message = interpreter().explain(test, instance, state, test_firings());
    return flaw;
  }
  flaw.kind = explorer::Flaw::Liveness;
  flaw.message = "from here no state can be reached in which " + test.guard->span.quote();
  for (const explorer::Datum& argument : result.step.arguments) {
    flaw.message += fmt::format(", for {} = {}", argument.label, to_string(argument));
  }
  return flaw;
}

explorer::Datum ModelReplayer::describe_state(StateView state) {
  return describe(*model().state, ir::ConstAddress{state.data()});
}

std::vector<const ir::Variable*> ModelReplayer::failing_searches(StateView state) {
  std::vector<const ir::Variable*> loops;
  const auto add = [&](const Interpreter::Account& result) {
    loops.insert(loops.end(), result.open_searches.begin(), result.open_searches.end());
  };
  for (const explorer::Fault& fault : (state.empty() ? start() : expand(explorer::States(state))).faults) {
    add(account(state, fault.edge.step));
  }
  for (const ir::Property& property : model().properties) {
    if (const auto failed = state.empty() ? std::nullopt : failure_of(property.test, state)) add(*failed);
  }
  return loops;
}

}  // namespace weft::lang
