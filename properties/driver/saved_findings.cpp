// The keys, names and tables here belong to the checkpoint formats. They stay as they are, whatever becomes of the
// members and enumerators that they stand for.

#include "properties/driver/saved_findings.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace weft::properties {
namespace {

using lts::Flaw;
using Json = nlohmann::json;

template <class Value>
using Named = std::pair<std::string_view, Value>;

constexpr std::array<Named<Candidate::Kind>, 6> finding_names{{{"invariant", Candidate::Kind::Invariant},
                                                               {"race", Candidate::Kind::Race},
                                                               {"failing-step", Candidate::Kind::FailingStep},
                                                               {"failing-guard", Candidate::Kind::FailingGuard},
                                                               {"final", Candidate::Kind::Final},
                                                               {"deadlock", Candidate::Kind::Deadlock}}};

// Format 1 stores positions in these two.
constexpr std::array<std::string_view, 6> format_1_findings{"invariant",     "race",  "failing-step",
                                                            "failing-guard", "final", "deadlock"};
constexpr std::array<std::string_view, 14> format_1_flaws{
    "invariant", "assertion", "error",     "undefined-read", "range",    "index",    "overflow",
    "misuse",    "other",     "data-race", "final",          "deadlock", "liveness", "cover"};

std::string_view name_of_kind(Candidate::Kind kind) {
  for (const auto& [name, each] : finding_names) {
    if (each == kind) return name;
  }
  throw std::logic_error("only findings of safety are noted");
}

Candidate::Kind kind_named(std::string_view wanted) {
  for (const auto& [name, each] : finding_names) {
    if (name == wanted) return each;
  }
  throw std::invalid_argument("an unknown kind of finding, " + std::string(wanted));
}

Flaw flaw_named(std::string_view wanted) {
  for (std::size_t i = 0; i < lts::flaw_kinds; ++i) {
    if (name_of(static_cast<Flaw>(i)) == wanted) return static_cast<Flaw>(i);
  }
  throw std::invalid_argument("an unknown kind of violation, " + std::string(wanted));
}

bool is_of_a_step(Candidate::Kind kind) { return Candidate{kind}.is_fault(); }

Json json_of(const std::vector<Candidate>& candidates, const PropertyTable& table) {
  Json list = Json::array();
  for (const Candidate& candidate : candidates) {
    Json object{{"kind", name_of_kind(candidate.kind)}, {"depth", candidate.depth}, {"state", candidate.state}};
    if (candidate.subject < table.properties().size()) {
      object["property"] = {
          {"number", candidate.subject}, {"instance", candidate.instance}, {"has_value", !candidate.has_no_value}};
    }
    const lts::Fault& fault = candidate.fault;
    if (is_of_a_step(candidate.kind))
      object["step"] = {{"number", fault.edge.step}, {"in_guard", fault.in_guard}, {"violation", name_of(fault.flaw)}};
    list.push_back(std::move(object));
  }
  return list;
}

std::vector<Candidate> findings_from(const Json& list, const PropertyTable& table) {
  std::vector<Candidate> candidates;
  for (const Json& object : list) {
    Candidate& candidate = candidates.emplace_back(Candidate{.kind = kind_named(object.at("kind").get<std::string>()),
                                                             .subject = table.deadlock(),
                                                             .depth = object.at("depth"),
                                                             .state = object.at("state")});
    if (is_of_a_step(candidate.kind)) {
      const Json& step = object.at("step");
      candidate.fault = {
          {0, step.at("number")}, step.at("in_guard"), flaw_named(step.at("violation").get<std::string>())};
      candidate.subject = table.subject_of(candidate.fault);
    }
    if (!object.contains("property")) continue;
    const Json& property = object.at("property");
    candidate.subject = property.at("number");
    candidate.instance = property.at("instance");
    candidate.has_no_value = !property.at("has_value").get<bool>();
    if (is_of_a_step(candidate.kind)) candidate.fault.property = static_cast<lts::PropertyId>(candidate.subject);
  }
  return candidates;
}

/// Its subjects were the properties, the deadlock check, and each of its flaws.
Candidate format_1_finding(const Json& object, std::size_t properties, const PropertyTable& table) {
  Candidate candidate{.kind = kind_named(format_1_findings.at(object.at("kind"))),
                      .subject = object.at("subject"),
                      .depth = object.at("depth"),
                      .state = object.at("state")};
  if (candidate.subject > properties)
    candidate.subject = table.subject_of({.flaw = flaw_named(format_1_flaws.at(candidate.subject - properties - 1))});
  return candidate;
}

template <class Read>
auto read_json(const std::string& text, const Read& read) {
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    throw std::invalid_argument(error.what());
  } catch (const std::out_of_range&) {
    throw std::invalid_argument("an unknown kind of violation");
  }
}

}  // namespace

SavedFindings SavedFindings::parse(const std::string& text, const PropertyTable& table) {
  return read_json(text, [&](const Json& json) {
    const Json& search = json.at("search");
    return SavedFindings{
        .plan = {search.at("abandoned_reductions"), search.at("partial_order_effort"), search.at("for_shortest_trace")},
        .closed = json.at("closed_properties"),
        .candidates = findings_from(json.at("findings"), table),
        .known = findings_from(json.at("known_violations"), table),
        .coverage = {json.at("instances_met"), json.at("steps_taken"), json.at("successors_dropped")},
        .evidence = json.at("failed_reduction")};
  });
}

std::string SavedFindings::text(const PropertyTable& table) const {
  const Json search{{"abandoned_reductions", plan.evidence},
                    {"partial_order_effort", plan.effort},
                    {"for_shortest_trace", plan.seeks_shortest}};
  return Json{{"search", search},
              {"closed_properties", closed},
              {"findings", json_of(candidates, table)},
              {"known_violations", json_of(known, table)},
              {"instances_met", coverage.met},
              {"steps_taken", coverage.taken},
              {"successors_dropped", coverage.dropped},
              {"failed_reduction", evidence}}
      .dump();
}

Format1Findings Format1Findings::parse(const std::string& text, const PropertyTable& table) {
  return read_json(text, [&](const Json& json) {
    const Json& plan = json.at("stage");
    Format1Findings notes{.plan = {plan.at("evidence"), plan.at("effort"), plan.at("seeks_shortest")},
                          .steps = json.at("tally").at("taken").size(),
                          .properties = json.at("tally").at("met").size()};
    for (const Json& candidate : json.at("findings"))
      notes.candidates.push_back(format_1_finding(candidate, notes.properties, table));
    return notes;
  });
}

}  // namespace weft::properties
