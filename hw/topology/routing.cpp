#include "hw/topology/routing.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/diagnostic.h"

namespace weft::hw::topology {

Routing::Routing(const Network& network, Rule rule, unsigned lanes, Buffers buffers)
    : network_(network), rule_(std::move(rule)), lanes_(lanes), buffers_(buffers), exits_(network.exits()) {
  if (buffers == Buffers::PerNode && rule_.looks_back)
    throw InputError(
        {.message = "this routing goes by the channel that a packet came on, so it needs buffers on links"});
  for (Node node = 0; node < network.size(); ++node) {
    std::ranges::stable_sort(exits_[node], {}, &Arc::to);
    leaving_.push_back(static_cast<ChannelId>(channels_.size()));
    for (const Arc arc : buffers == Buffers::PerNode ? std::vector{Arc{node}} : exits_[node]) {
      for (unsigned lane = 0; lane < lanes; ++lane) channels_.push_back({node, arc.to, arc.link, lane});
    }
  }
}

const std::vector<ChannelId>& Routing::first(Node source, Node destination) {
  choices_.clear();
  if (source == destination) return choices_;
  if (buffers_ == Buffers::PerNode) {
    add(leaving_[source], any_lane);
  } else {
    follow({source}, destination);
  }
  return choices_;
}

const std::vector<ChannelId>& Routing::next(ChannelId held, Node destination) {
  choices_.clear();
  const Channel& channel = channels_[held];
  if (channel.to != destination) follow({channel.to, channel.from, channel.lane}, destination);
  return choices_;
}

void Routing::add(ChannelId lane_zero, Lanes lanes) {
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    if (((lanes >> lane) & 1U) != 0) choices_.push_back(lane_zero + lane);
  }
}

void Routing::follow(const Position& position, Node destination) {
  hops_.clear();
  rule_.hops(position, destination, hops_);
  const std::vector<Arc>& exits = exits_[position.at];
  for (const Hop hop : hops_) {
    if (buffers_ == Buffers::PerNode) {
      add(leaving_[hop.to], hop.lanes);
      continue;
    }
    for (const Arc& arc : std::ranges::equal_range(exits, hop.to, {}, &Arc::to))
      add(leaving_[position.at] + (static_cast<ChannelId>(&arc - exits.data()) * lanes_), hop.lanes);
  }
  if (choices_.empty()) throw std::logic_error("a routing gives a packet no hop");
  std::ranges::sort(choices_);
  choices_.erase(std::ranges::unique(choices_).begin(), choices_.end());
}

}  // namespace weft::hw::topology
