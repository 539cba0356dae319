#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hw/topology/metrics.h"
#include "hw/topology/network.h"

namespace weft::hw::topology {

/// A set of virtual channels, a bit for each.
using Lanes = std::uint32_t;
constexpr unsigned max_lanes = 16;
constexpr Lanes any_lane = (1U << max_lanes) - 1;

/// Where a packet is, and how it came there unless it was injected there.
struct Position {
  Node at = 0;
  std::optional<Node> from;
  unsigned lane = 0;
};

/// A move to a neighbour, on any link that leads there.
struct Hop {
  Node to = 0;
  Lanes lanes = any_lane;
};

/// A routing function.
struct Rule {
  std::string name;
  /// Adds the hops that a packet may take, at least one. It is not yet at its destination.
  std::function<void(const Position&, Node destination, std::vector<Hop>&)> hops;
  bool looks_back = false;  ///< at `from` and `lane`
};

enum class Buffers : std::uint8_t {
  PerLink,  ///< one for each virtual channel of each direction
  PerNode,  ///< one for each virtual channel, shared by all that enters the node or is injected there
};

/// A buffer for one packet, or in a wormhole network for one packet's flits.
struct Channel {
  Node from = 0;  ///< the same as `to` for a node's own
  Node to = 0;
  std::uint32_t link = 0;
  unsigned lane = 0;
};
using ChannelId = std::uint32_t;

/// A rule, in terms of the channels of a network.
class Routing {
 public:
  /// Throws InputError.
  Routing(const Network& network, Rule rule, unsigned lanes, Buffers buffers);

  const std::string& name() const { return rule_.name; }
  const Network& network() const { return network_; }
  const std::vector<Channel>& channels() const { return channels_; }

  /// These give the channels that a packet may take, in order, until the next call. None follows the destination.
  const std::vector<ChannelId>& first(Node source, Node destination);
  const std::vector<ChannelId>& next(ChannelId held, Node destination);

 private:
  void add(ChannelId lane_zero, Lanes lanes);
  void follow(const Position& position, Node destination);

  const Network& network_;
  Rule rule_;
  unsigned lanes_;
  Buffers buffers_;
  Adjacency exits_;                 ///< each node's exits, sorted by where they lead
  std::vector<ChannelId> leaving_;  ///< each node's first channel
  std::vector<Channel> channels_;
  std::vector<Hop> hops_;
  std::vector<ChannelId> choices_;
};

bool is_rule_name(std::string_view name);
/// Returns how many virtual channels the rule is meant for.
unsigned usual_lanes(std::string_view name);

/// Returns `xy`, `dateline`, `west-first`, `adaptive`, `escape` or `shortest`. The network and its distances must
/// outlive the rule. Throws InputError.
Rule rule_named(std::string_view name, const Network& network, const Distances& distances, unsigned lanes);

/// Reads lines of `PLACE DESTINATION HOP...`. Throws InputError; so does the rule, for a packet that no line is for.
Rule read_table(const Source& table, const Network& network, unsigned lanes, std::string_view lanes_option);

}  // namespace weft::hw::topology
