#include "lang/system/replayer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "lang/system/actor_status.h"

namespace weft::lang {

using lts::FlawDescription;
using lts::StateView;

std::pair<const ir::Rule&, std::uint32_t> ModelReplayer::instance_of(StateView from, lts::StepId step) const {
  const auto number = static_cast<std::uint32_t>(step);
  const ir::Rule& rule = ir::rule_of(from.empty() ? model().starts : model().rules, number);
  return {rule, number - rule.first_step};
}

lts::StepDescription ModelReplayer::describe_step(StateView from, lts::StepId step, StateView to) {
  if (model().specifications.events == nullptr) return describe_run(from, step, to);
  // Runs that differ only in their operations can be told apart by nothing else.
  const explorer::Expansion next = steps_from(from);
  for (std::size_t i = 0; i < next.edges.size(); ++i) {
    if (next.edges[i].step == step && std::ranges::equal(next.successors[i], to))
      return describe_run(from, step, spec_checks()->as_made(i));
  }
  throw std::logic_error("a step does not lead to the same state again");
}

lts::StepDescription ModelReplayer::describe_run(StateView from, lts::StepId step, StateView made) {
  const auto [rule, instance] = instance_of(from, step);
  symmetry::MultisetSorter multisets(*model().state);
  const auto record = interpreter().find_run(rule, instance, from, test_firings(), [&](RunRecord& run) {
    multisets.sort(run.state.data());
    return run.fired && std::ranges::equal(run.state, made);
  });
  if (!record) throw std::logic_error("a step does not lead to the same state again");
  return record->step;
}

ModelReplayer::RunRecord ModelReplayer::failing_run(StateView from, const lts::Fault& fault) {
  const auto [rule, instance] = instance_of(from, fault.edge.step);
  const auto is_another = [&](const interpreter::Failure& failure) {
    return failure.property != fault.property || failure.description.kind != fault.flaw;
  };
  std::optional<RunRecord> record = interpreter().find_run(rule, instance, from, test_firings(), [&](RunRecord& run) {
    std::erase_if(run.failures, is_another);
    return !run.failures.empty();
  });
  if (record) return *record;

  // The step fails too if an assumption has no value in the state that it leads to.
  record = interpreter().find_run(rule, instance, from, test_firings(), [](const RunRecord& run) { return run.fired; });
  for (const ir::Rule& assumption : model().assumptions) {
    std::optional<RunRecord> failed = record ? first_failure_of(assumption, record->state) : std::nullopt;
    if (!failed || !record) continue;
    failed->step = record->step;
    return *failed;
  }
  throw std::logic_error("a step that failed does not fail again");
}

std::pair<lts::StepDescription, FlawDescription> ModelReplayer::describe_fault(StateView from,
                                                                               const lts::Fault& fault) {
  if (const auto* const rejection = rejection_of(from, fault))
    return {describe_run(from, rejection->fault.edge.step, rejection->made), spec_checks()->describe(from, *rejection)};
  const RunRecord record = failing_run(from, fault);
  return {record.step, record.failures.front().description};
}

const specs::SpecChecks::Rejection* ModelReplayer::rejection_of(StateView from, const lts::Fault& fault) {
  if (!is_of_a_specification(fault.flaw)) return nullptr;
  // The fault may lie in the expansion that is about to be made again.
  const lts::Fault wanted = fault;
  steps_from(from);
  return &spec_checks()->rejection(wanted);
}

lts::State ModelReplayer::faulty_successor(StateView from, const lts::Fault& fault) {
  const auto* const rejection = rejection_of(from, fault);
  return rejection == nullptr ? lts::State() : rejection->stored;
}

std::optional<ModelReplayer::RunRecord> ModelReplayer::failure_of(const ir::Rule& test, std::uint32_t instance,
                                                                  StateView state) {
  return interpreter().find_run(test, instance, state, test_firings(),
                                [](const RunRecord& run) { return !run.failures.empty(); });
}

std::optional<ModelReplayer::RunRecord> ModelReplayer::first_failure_of(const ir::Rule& test, StateView state) {
  for (std::uint32_t instance = 0; instance < test.instances; ++instance) {
    if (auto failed = failure_of(test, instance, state)) return failed;
  }
  return std::nullopt;
}

std::vector<std::string> ModelReplayer::describe_waiting(StateView state) {
  std::vector<std::pair<std::string, std::string>> sentences;  // by actor
  for (const ir::Rule& rule : model().rules) {
    for (std::uint32_t instance = 0; !rule.waiting.empty() && instance < rule.instances; ++instance) {
      const lts::StepDescription said =
          interpreter().describe_step(rule, instance, state, test_firings(), rule.waiting);
      for (const std::string& remark : said.remarks) sentences.emplace_back(said.actor, remark);
    }
  }
  std::ranges::stable_sort(sentences, {}, &std::pair<std::string, std::string>::first);
  std::vector<std::string> lines;
  for (const auto& [actor, remark] : sentences) {
    const std::string line = actor.empty() ? remark : fmt::format("{} {}", actor, remark);
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
}

std::string ModelReplayer::describe_obligation(StateView from, lts::StepId step, explorer::Obligation /*which*/) {
  const auto [rule, instance] = instance_of(from, step);
  ir::Block notes = rule.caption;
  if (!rule.fairness.name.empty()) notes.push_back({ir::Note{ir::Note::Kind::Remark, rule.fairness.name}});
  const lts::StepDescription said = interpreter().describe_step(rule, instance, from, test_firings(), notes);
  if (!said.remarks.empty()) return said.remarks.back();
  return said.actor.empty() ? to_string(said) : said.actor + "." + to_string(said);
}

FlawDescription ModelReplayer::describe_failure(lts::PropertyId property, std::uint32_t instance, StateView state) {
  const ir::Property& failed = model().properties[static_cast<std::size_t>(property)];
  const ir::Rule& test = failed.test;
  if (const std::optional<RunRecord> faulty = state.empty() ? std::nullopt : failure_of(test, instance, state)) {
    FlawDescription fault = faulty->failures.front().description;
    fault.message += fmt::format("\nwhile checking {}", test.name);
    if (fault.name.empty()) fault.name = test.name;
    return fault;
  }
  const lts::StepDescription said = interpreter().describe_step(test, instance, state, test_firings(), test.caption);
  FlawDescription flaw{failed.flaw, test.name, said.title, said.origin};
  if (!said.title.empty() || failed.kind == ir::Property::Kind::Temporal) return flaw;
  if (failed.kind <= ir::Property::Kind::AtRest) {
    interpreter().explain(test, instance, state, test_firings(), flaw);
    return flaw;
  }
  flaw.message = "no run makes it true";
  if (failed.kind == ir::Property::Kind::Reachable) return flaw;
  flaw.message = "from here no state can be reached in which " + test.guard->span.quote();
  for (const lts::Datum& argument : said.arguments)
    flaw.message += fmt::format(", for {} = {}", argument.label, to_string(argument));
  return flaw;
}

lts::Datum ModelReplayer::describe_state(StateView state) {
  lts::Datum described = describe(*model().state, ir::ConstAddress{state.data()});
  if (spec_checks() != nullptr) spec_checks()->complete(state, described);
  return described;
}

lts::StepDescription ModelReplayer::name_step(StateView from, lts::StepId step) {
  const auto [rule, instance] = instance_of(from, step);
  return interpreter().describe_step(rule, instance, from, test_firings(), rule.caption);
}

std::vector<lts::ActorStatus> ModelReplayer::describe_actors(StateView state) {
  using Status = lts::ActorStatus::Status;
  std::vector<lts::ActorStatus> actors = actor_statuses(model(), state);
  if (std::ranges::none_of(actors, &lts::ActorStatus::is_thread)) return actors;
  const explorer::Expansion next = expand(lts::States(state));
  std::set<std::string> movers;
  const auto add = [&](lts::Edge edge) {
    if (instance_of(state, edge.step).first.fairness.owed()) movers.insert(name_step(state, edge.step).actor);
  };
  // At rest, those that still move are spinning.
  for (std::size_t i = 0; i < next.edges.size() && (next.moved.front() & explorer::Moves) != 0; ++i) {
    if (!changes_only_ghosts(state, next.successors[i])) add(next.edges[i]);
  }
  std::ranges::for_each(next.faults, add, &lts::Fault::edge);
  // Beyond a constraint nothing is tried, so nothing is known.
  if (movers.empty() && (next.moved.front() & explorer::Moves) != 0) return actors;
  for (lts::ActorStatus& each : actors) {
    if (each.is_thread && each.status == Status::Running && !movers.contains(each.actor)) each.status = Status::Blocked;
  }
  return actors;
}

std::vector<lts::RuleDescription> ModelReplayer::describe_rules() {
  std::vector<lts::RuleDescription> list;
  for (const ir::Rule& rule : model().rules) {
    list.push_back({rule.owner.empty() ? rule.name : rule.owner + "." + rule.name, interpreter::origin_of(rule.span),
                    rule.first_step, rule.instances});
  }
  return list;
}

std::vector<const ir::Variable*> ModelReplayer::failing_searches(StateView state) {
  std::vector<const ir::Variable*> loops;
  const auto add = [&](const RunRecord& run) {
    loops.insert(loops.end(), run.open_searches.begin(), run.open_searches.end());
  };
  for (const lts::Fault& fault : steps_from(state).faults) {
    if (!is_of_a_specification(fault.flaw)) add(failing_run(state, fault));
  }
  for (const ir::Property& property : model().properties) {
    if (const auto failed = state.empty() ? std::nullopt : first_failure_of(property.test, state)) add(*failed);
  }
  return loops;
}

}  // namespace weft::lang
