#include <nlohmann/json.hpp>

#include <array>

#include "reports/format/json_parts.h"
#include "reports/format/page.h"
#include "reports/hw/litmus/report.h"
#include "reports/words.h"

namespace weft::reports {
namespace {

using hw::memory::Reading;
using Json = nlohmann::ordered_json;

Json json_of(const Reading& reading) {
  return std::visit([](const auto& value) { return Json(value); }, reading);
}

Json state_json(const hw::memory::Test& test, std::span<const Reading> values) {
  Json state = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i)
    state[test.name_of(test.observables[test.shown[i]])] = json_of(values[i]);
  return state;
}

Json place_json(std::size_t thread, Span instruction) {
  return {{"thread", thread}, {"line", instruction.line()}, {"instruction", instruction.quote()}};
}

Json steps_json(const hw::memory::Witness& witness) {
  static constexpr std::array<std::string_view, 5> kinds{"read", "write", "buffer", "drain", "fence"};
  Json steps = Json::array();
  for (const hw::memory::Witness::Step& step : witness.steps) {
    Json object = place_json(step.thread, step.instruction);
    object["kind"] = kinds.at(static_cast<std::size_t>(step.kind));
    if (!step.location.empty()) object.update({{"location", step.location}, {"value", json_of(step.value)}});
    if (step.source) object["source"] = *step.source;
    if (!step.overtakes.empty()) object["overtakes"] = step.overtakes;
    if (step.newer) object["newer"] = *step.newer;
    if (step.races) object["races"] = true;
    object["account"] = account_of(witness, steps.size());
    steps.push_back(std::move(object));
  }
  return steps;
}

Json repair_json(const hw::memory::Repair& repair) {
  static constexpr std::array<std::string_view, 3> verdicts{"needless", "found", "impossible"};
  static constexpr std::array<std::string_view, 3> kinds{"insert", "strengthen", "strengthen-failure"};
  Json changes = Json::array();
  for (const hw::memory::Edit& edit : repair.edits) {
    changes.push_back(place_json(edit.thread, edit.instruction));
    changes.back().update(
        {{"kind", kinds.at(static_cast<std::size_t>(edit.kind))}, {"with", edit.name}, {"cost", edit.cost}});
  }
  return {{"verdict", verdicts.at(static_cast<std::size_t>(repair.kind))}, {"changes", changes}};
}

Json result_json(const LitmusResult& result) {
  const hw::memory::Outcomes& outcomes = result.outcomes;
  Json states = Json::array();
  for (const hw::memory::FinalState& state : outcomes.states) states.push_back(state_json(result.test, state.values));
  Json object{{"file", result.test.source->path()},
              {"name", result.test.name},
              {"model", name_of(result.model)},
              {"condition", condition_of(result.test)},
              {"observation", name_of(outcomes.observation())},
              {"undefined", outcomes.race.has_value()},
              {"states", std::move(states)},
              {"explored", outcomes.explored}};
  if (!result.test.warnings.empty()) object["warnings"] = diagnostics_json(result.test.warnings);
  if (const auto& race = outcomes.race) {
    object["race"] = {{"location", race->location},
                      {"accesses", Json::array({place_json(race->first.thread, race->first.instruction),
                                                place_json(race->second.thread, race->second.instruction)})}};
  }
  if (const auto& witness = outcomes.witness) {
    object["witness"] = {{"of", witness->is_of_race ? "race" : "outcome"},
                         {"steps", steps_json(*witness)},
                         {"state", state_json(result.test, witness->final_state)}};
  }
  if (result.repair) object["fences"] = repair_json(*result.repair);
  return object;
}

/// Values are text here, since JavaScript's numbers have too few bits.
Json page_json(const LitmusResult& result) {
  const hw::memory::Test& test = result.test;
  const hw::memory::Outcomes& outcomes = result.outcomes;
  Json object = result_json(result);
  object.update({{"source", test.source->text()},
                 {"threads", test.threads.size()},
                 {"meeting", outcomes.meeting()},
                 {"names", Json::array()},
                 {"states", Json::array()}});
  for (const std::size_t index : test.shown) object["names"].push_back(test.name_of(test.observables[index]));
  for (const hw::memory::FinalState& state : outcomes.states) {
    Json values = Json::array();
    for (const Reading& value : state.values) values.push_back(to_string(value));
    object["states"].push_back({{"values", values},
                                {"asked", test.asks_about(state.meets_condition)},
                                {"weak", state.is_sequential == false}});
  }
  if (outcomes.race) object["race"]["account"] = account_of(*outcomes.race);
  if (const auto& witness = outcomes.witness) {
    object["witness"].update({{"title", witness_title(result)}, {"state", state_of(test, witness->final_state)}});
    for (std::size_t i = 0; i < witness->steps.size(); ++i)
      object["witness"]["steps"][i]["value"] = to_string(witness->steps[i].value);
  }
  if (const auto& repair = result.repair) {
    object["fences"]["title"] = repair_title(result, *repair);
    for (std::size_t i = 0; i < repair->edits.size(); ++i)
      object["fences"]["changes"][i]["account"] = account_of(repair->edits[i]);
  }
  return object;
}

Json report_json(const LitmusReport& report, Json (*json_of_result)(const LitmusResult&)) {
  Json object = Json::object();
  if (!report.errors.empty()) object = {{"verdict", "rejected"}, {"errors", diagnostics_json(report.errors)}};
  if (!report.unfinished.empty()) {
    object.emplace("verdict", "incomplete");
    object.update({{"limit", name_of(report.limit)}, {"unfinished", report.unfinished}});
  }
  object["results"] = Json::array();
  for (const LitmusResult& result : report.results) object["results"].push_back(json_of_result(result));
  return object;
}

}  // namespace

std::string to_json(const LitmusReport& report) { return json_line(report_json(report, result_json)); }

std::string to_page(const LitmusReport& report) {
  const std::string title =
      report.results.size() == 1 ? report.results.front().test.name : counted(report.results.size(), "litmus test");
  return page("litmus", title, report_json(report, page_json));
}

}  // namespace weft::reports
