#pragma once

#include <string_view>

#include "hw/topology/metrics.h"
#include "hw/topology/routing.h"

namespace weft::hw::topology {

bool is_rule_name(std::string_view name);
/// How many virtual channels the rule is meant for.
unsigned usual_lanes(std::string_view name);

/// `xy`, `dateline`, `west-first`, `adaptive`, `escape` or `shortest`. The network and its distances must outlive the
/// rule. Throws InputError.
Rule rule_named(std::string_view name, const Network& network, const Distances& distances, unsigned lanes);

/// Lines of `PLACE DESTINATION HOP...`. Throws InputError; so does the rule, for a packet that no line is for.
Rule read_table(const Source& table, const Network& network, unsigned lanes, std::string_view lanes_option);

}  // namespace weft::hw::topology
