// The keys, names and tables here belong to the checkpoint formats. They stay as they are, whatever becomes of the
// members and enumerators that they stand for.

#include "properties/driver/saved_findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "explorer/checkpoint/piece.h"
#include "properties/driver/statistics.h"

namespace weft::properties {
namespace {

using lts::Flaw;
using Json = nlohmann::json;

template <class Value>
using Named = std::pair<std::string_view, Value>;

constexpr std::array<Named<Candidate::Kind>, 6> candidate_names{{{"invariant", Candidate::Kind::Invariant},
                                                                 {"race", Candidate::Kind::Race},
                                                                 {"failing-step", Candidate::Kind::FailingStep},
                                                                 {"failing-guard", Candidate::Kind::FailingGuard},
                                                                 {"final", Candidate::Kind::Final},
                                                                 {"deadlock", Candidate::Kind::Deadlock}}};

// Format 1 stores positions in these two.
constexpr std::array<std::string_view, 6> format_1_candidates{"invariant",     "race",  "failing-step",
                                                              "failing-guard", "final", "deadlock"};
constexpr std::array<std::string_view, 14> format_1_flaws{
    "invariant", "assertion", "error",     "undefined-read", "range",    "index",    "overflow",
    "misuse",    "other",     "data-race", "final",          "deadlock", "liveness", "cover"};

std::string_view name_of_kind(Candidate::Kind kind) {
  for (const auto& [name, each] : candidate_names) {
    if (each == kind) return name;
  }
  throw std::logic_error("only findings of safety are noted");
}

Candidate::Kind kind_named(std::string_view wanted) {
  for (const auto& [name, each] : candidate_names) {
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

Json json_of(const Candidates& candidates, const PropertyTable& table) {
  Json list = Json::array();
  for (const auto& [entry, candidate] : candidates) {
    Json object{{"kind", name_of_kind(candidate.kind)}, {"depth", candidate.depth}, {"state", candidate.state}};
    if (candidate.entry < table.properties().size()) {
      object["property"] = {
          {"number", candidate.entry}, {"instance", candidate.instance}, {"has_value", !candidate.has_no_value}};
    }
    const lts::Fault& fault = candidate.fault;
    if (is_of_a_step(candidate.kind))
      object["step"] = {{"number", fault.edge.step}, {"in_guard", fault.in_guard}, {"violation", name_of(fault.flaw)}};
    list.push_back(std::move(object));
  }
  return list;
}

Candidates candidates_from(const Json& list, const PropertyTable& table) {
  Candidates candidates;
  for (const Json& object : list) {
    Candidate candidate{.kind = kind_named(object.at("kind").get<std::string>()),
                        .entry = table.deadlock(),
                        .depth = object.at("depth"),
                        .state = object.at("state")};
    if (is_of_a_step(candidate.kind)) {
      const Json& step = object.at("step");
      candidate.fault = {
          {0, step.at("number")}, step.at("in_guard"), flaw_named(step.at("violation").get<std::string>())};
      candidate.entry = table.entry_of(candidate.fault);
    }
    if (object.contains("property")) {
      const Json& property = object.at("property");
      candidate.entry = property.at("number");
      candidate.instance = property.at("instance");
      candidate.has_no_value = !property.at("has_value").get<bool>();
      if (is_of_a_step(candidate.kind)) candidate.fault.property = static_cast<lts::PropertyId>(candidate.entry);
    }
    keep_first(candidates, std::move(candidate));
  }
  return candidates;
}

/// Format 1 numbers its entries thus: the properties, the deadlock check, and each of its kinds of violation.
Candidate format_1_candidate(const Json& object, std::size_t properties, const PropertyTable& table) {
  Candidate candidate{.kind = kind_named(format_1_candidates.at(object.at("kind"))),
                      .entry = object.at("subject"),
                      .depth = object.at("depth"),
                      .state = object.at("state")};
  if (candidate.entry > properties)
    candidate.entry = table.entry_of({.flaw = flaw_named(format_1_flaws.at(candidate.entry - properties - 1))});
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
        .candidates = candidates_from(json.at("findings"), table),
        .known = candidates_from(json.at("known_violations"), table),
        .coverage = {json.at("instances_met"), json.at("steps_taken"), json.at("successors_dropped")},
        .refutation = json.at("failed_reduction"),
        .numbers = json.value("numbered_values", "")};
  });
}

std::string SavedFindings::text(const PropertyTable& table) const {
  const Json search{{"abandoned_reductions", plan.refutations},
                    {"partial_order_effort", plan.por_effort},
                    {"for_shortest_trace", plan.seeks_shortest}};
  Json json{{"search", search},
            {"closed_properties", closed},
            {"findings", json_of(candidates, table)},
            {"known_violations", json_of(known, table)},
            {"instances_met", coverage.met},
            {"steps_taken", coverage.taken},
            {"successors_dropped", coverage.dropped},
            {"failed_reduction", refutation}};
  if (!numbers.empty()) json["numbered_values"] = numbers;
  return json.dump();
}

SavedFindings SavedFindings::parse_format_1(const std::string& text, const PropertyTable& table) {
  return read_json(text, [&](const Json& json) {
    const Json& plan = json.at("stage");
    SavedFindings saved{.plan = {plan.at("evidence"), plan.at("effort"), plan.at("seeks_shortest")}};
    saved.coverage.met.resize(json.at("tally").at("met").size());
    saved.coverage.taken.resize(json.at("tally").at("taken").size());
    for (const Json& each : json.at("findings"))
      keep_first(saved.candidates, format_1_candidate(each, saved.coverage.met.size(), table));
    return saved;
  });
}

explorer::Identity identity_of(const CheckOptions& options) {
  constexpr std::array por{"off", "auto", "on"};
  const std::set only(options.only.begin(), options.only.end());
  explorer::Identity identity = options.scale.identity;
  identity["--all"] = options.all ? "on" : "off";
  identity["--no-deadlock"] = options.deadlock ? "off" : "on";
  identity["--por"] = por[static_cast<std::size_t>(options.por)];
  identity["--property"] = only.empty() ? "(all)" : fmt::format("{}", fmt::join(only, " "));
  return identity;
}

std::string layout_of(explorer::System& system) {
  std::string layout = fmt::format("{}\n", system.width());
  for (const lts::VariableDescription& each : system.replayer()->describe_variables())
    layout += fmt::format("{} at {}\n", each.bits, fmt::join(each.offsets, " "));
  return layout;
}

std::string digest_of(const CheckContext& context) {
  // A Numbering brings its layout back with its numbers.
  const std::string layout = context.numbering().is_used() ? "" : layout_of(context.system);
  return explorer::checksum_of(fmt::format("{}\n{} steps\n{} properties\n{}", layout, steps_of(context.system),
                                           context.table.properties().size(), context.options.scale.meaning));
}

}  // namespace weft::properties
