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

using explorer::Flaw;
using Json = nlohmann::json;

template <class Value>
using Named = std::pair<std::string_view, Value>;

constexpr std::array<Named<Finding::Kind>, 6> finding_names{{{"invariant", Finding::Kind::Invariant},
                                                             {"race", Finding::Kind::Race},
                                                             {"failing-step", Finding::Kind::FailingStep},
                                                             {"failing-guard", Finding::Kind::FailingGuard},
                                                             {"final", Finding::Kind::Final},
                                                             {"deadlock", Finding::Kind::Deadlock}}};

// Format 1 stores positions in these two.
constexpr std::array<std::string_view, 6> format_1_findings{"invariant",     "race",  "failing-step",
                                                            "failing-guard", "final", "deadlock"};
constexpr std::array<std::string_view, 14> format_1_flaws{
    "invariant", "assertion", "error",     "undefined-read", "range",    "index",    "overflow",
    "misuse",    "other",     "data-race", "final",          "deadlock", "liveness", "cover"};

std::string_view name_of_kind(Finding::Kind kind) {
  for (const auto& [name, each] : finding_names) {
    if (each == kind) return name;
  }
  throw std::logic_error("only findings of safety are noted");
}

Finding::Kind kind_named(std::string_view wanted) {
  for (const auto& [name, each] : finding_names) {
    if (name == wanted) return each;
  }
  throw std::invalid_argument("an unknown kind of finding, " + std::string(wanted));
}

Flaw flaw_named(std::string_view wanted) {
  for (std::size_t i = 0; i < explorer::flaw_kinds; ++i) {
    if (name_of(static_cast<Flaw>(i)) == wanted) return static_cast<Flaw>(i);
  }
  throw std::invalid_argument("an unknown kind of violation, " + std::string(wanted));
}

bool is_of_a_step(Finding::Kind kind) { return Finding{kind}.is_fault(); }

Json json_of(const std::vector<Finding>& findings, const Docket& docket) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json object{{"kind", name_of_kind(finding.kind)}, {"depth", finding.depth}, {"state", finding.state}};
    if (finding.subject < docket.properties().size()) {
      object["property"] = {
          {"number", finding.subject}, {"instance", finding.instance}, {"has_value", !finding.has_no_value}};
    }
    const explorer::Fault& fault = finding.fault;
    if (is_of_a_step(finding.kind))
      object["step"] = {{"number", fault.edge.step}, {"in_guard", fault.in_guard}, {"violation", name_of(fault.flaw)}};
    list.push_back(std::move(object));
  }
  return list;
}

std::vector<Finding> findings_from(const Json& list, const Docket& docket) {
  std::vector<Finding> findings;
  for (const Json& object : list) {
    Finding& finding = findings.emplace_back(Finding{.kind = kind_named(object.at("kind").get<std::string>()),
                                                     .subject = docket.deadlock(),
                                                     .depth = object.at("depth"),
                                                     .state = object.at("state")});
    if (is_of_a_step(finding.kind)) {
      const Json& step = object.at("step");
      finding.fault = {
          {0, step.at("number")}, step.at("in_guard"), flaw_named(step.at("violation").get<std::string>())};
      finding.subject = docket.subject_of(finding.fault);
    }
    if (!object.contains("property")) continue;
    const Json& property = object.at("property");
    finding.subject = property.at("number");
    finding.instance = property.at("instance");
    finding.has_no_value = !property.at("has_value").get<bool>();
    if (is_of_a_step(finding.kind)) finding.fault.property = static_cast<explorer::PropertyId>(finding.subject);
  }
  return findings;
}

/// Its subjects were the properties, the deadlock check, and each of its flaws.
Finding format_1_finding(const Json& object, std::size_t properties, const Docket& docket) {
  Finding finding{.kind = kind_named(format_1_findings.at(object.at("kind"))),
                  .subject = object.at("subject"),
                  .depth = object.at("depth"),
                  .state = object.at("state")};
  if (finding.subject > properties)
    finding.subject = docket.subject_of({.flaw = flaw_named(format_1_flaws.at(finding.subject - properties - 1))});
  return finding;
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

Notes Notes::parse(const std::string& text, const Docket& docket) {
  return read_json(text, [&](const Json& json) {
    const Json& search = json.at("search");
    return Notes{.stage = {search.at("abandoned_reductions"), search.at("partial_order_effort"),
                           search.at("for_shortest_trace")},
                 .closed = json.at("closed_properties"),
                 .findings = findings_from(json.at("findings"), docket),
                 .known = findings_from(json.at("known_violations"), docket),
                 .tally = {json.at("instances_met"), json.at("steps_taken"), json.at("successors_dropped")},
                 .evidence = json.at("failed_reduction")};
  });
}

std::string Notes::text(const Docket& docket) const {
  const Json search{{"abandoned_reductions", stage.evidence},
                    {"partial_order_effort", stage.effort},
                    {"for_shortest_trace", stage.seeks_shortest}};
  return Json{{"search", search},
              {"closed_properties", closed},
              {"findings", json_of(findings, docket)},
              {"known_violations", json_of(known, docket)},
              {"instances_met", tally.met},
              {"steps_taken", tally.taken},
              {"successors_dropped", tally.dropped},
              {"failed_reduction", evidence}}
      .dump();
}

Format1Notes Format1Notes::parse(const std::string& text, const Docket& docket) {
  return read_json(text, [&](const Json& json) {
    const Json& stage = json.at("stage");
    Format1Notes notes{.stage = {stage.at("evidence"), stage.at("effort"), stage.at("seeks_shortest")},
                       .steps = json.at("tally").at("taken").size(),
                       .properties = json.at("tally").at("met").size()};
    for (const Json& finding : json.at("findings"))
      notes.findings.push_back(format_1_finding(finding, notes.properties, docket));
    return notes;
  });
}

}  // namespace weft::properties
