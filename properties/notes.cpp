#include "properties/notes.h"

#include <nlohmann/json.hpp>

namespace weft::properties {

using Json = nlohmann::json;

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their argument's namespace

/// Only those of safety are ever noted, so there is no lasso.
void to_json(Json& json, const Finding& finding) {
  const explorer::Fault& fault = finding.fault;
  json = {{"kind", finding.kind},         {"subject", finding.subject}, {"depth", finding.depth},
          {"instance", finding.instance}, {"state", finding.state},     {"step", fault.edge.step},
          {"in_guard", fault.in_guard},   {"flaw", fault.flaw}};
  if (fault.property) json["property"] = *fault.property;
}

void from_json(const Json& json, Finding& finding) {
  explorer::Fault fault{{0, json.at("step")}, json.at("in_guard"), json.at("flaw")};
  if (json.contains("property")) fault.property = json.at("property").get<explorer::PropertyId>();
  finding = {json.at("kind"), json.at("subject"), json.at("depth"), json.at("instance"), fault, json.at("state")};
}

// NOLINTEND(misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stage, evidence, effort, seeks_shortest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, met, taken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notes, stage, open, findings, tally, evidence)

Notes Notes::parse(const std::string& text) { return Json::parse(text); }

std::string Notes::text() const { return Json(*this).dump(); }

}  // namespace weft::properties
