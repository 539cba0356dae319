#pragma once

#include <string>
#include <string_view>

#include "hw/topology/analysis.h"
#include "reports/format/terminal.h"

namespace weft::reports {

std::string to_text(const hw::topology::Analysis& analysis, const Terminal& terminal);
std::string to_json(const hw::topology::Analysis& analysis);
std::string to_page(const hw::topology::Analysis& analysis);
/// Returns the channel dependency graph, with the channels of a deadlock in red.
std::string dependencies_dot(const hw::topology::Analysis& analysis);

// The names and sentences that all forms of the answer of `weft topology` share.

/// Returns `deadlock-free`, `deadlock`, `finished` or `incomplete`.
std::string_view verdict_of(const hw::topology::Analysis& analysis);
/// Returns what the verdict on a routing rests on, as a sentence.
std::string reason_of(const hw::topology::Analysis& analysis, const hw::topology::Deadlock& deadlock);
/// Returns text such as `4, proven by ...` or `from 12 to 16; ...`.
std::string bisection_text(const hw::topology::Analysis& analysis);
/// Returns text such as `xy routing, 2 virtual channels, wormhole switching`.
std::string routing_text(const hw::topology::Analysis& analysis);
/// As a routing table has it: `a->b`, or `a->b:1`.
std::string channel_name(const hw::topology::Analysis& analysis, hw::topology::ChannelId id);

}  // namespace weft::reports
