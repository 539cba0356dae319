#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "explorer/control.h"
#include "hw/topology/routing.h"

namespace weft::hw::topology {

enum class Switching : std::uint8_t {
  WholePackets,  ///< store-and-forward or cut-through: a blocked packet lies in one buffer
  Wormhole,      ///< it may be of any length, and holds all the channels that it lies in
};

struct Packet {
  Node destination = 0;
  std::vector<ChannelId> path;     ///< the channels from its injection to where its head is
  std::size_t length = 1;          ///< the number of channels that it holds, the last of its path
  std::vector<ChannelId> waits;    ///< all that its head may take next
  std::vector<std::size_t> times;  ///< when it enters each channel of its path; one hop is made at a time
};

/// A deadlocked configuration: packets, in the order of injection, that wait only for channels that they hold.
using Configuration = std::vector<Packet>;

/// Returns for each hop in turn the packet that makes it.
std::vector<std::size_t> moves_of(const Configuration& configuration);

/// For each channel, in order, those that a packet in it may ask for next.
using Dependencies = std::vector<std::vector<ChannelId>>;

struct Deadlock {
  enum class Finding : std::uint8_t {
    Acyclic,    ///< free: the dependencies have no cycle
    Drains,     ///< free: they have, but no set of channels can be held by packets that wait only for that set
    Refuted,    ///< free: Z3 shows that the packets of such a set would overlap
    Deadlocks,  ///< not free
    Unreached,  ///< open: there are deadlocks, but no way into one was found
    TooLarge,   ///< open
    Stopped,    ///< open
  };

  Finding finding = Finding::Stopped;
  Configuration configuration;  ///< the deadlock found, which has been replayed
  Dependencies dependencies;    ///< the channel dependency graph; empty if it is not complete

  std::optional<bool> is_free() const {
    return finding <= Finding::Deadlocks ? std::optional(finding != Finding::Deadlocks) : std::nullopt;
  }
  std::size_t count_dependencies() const;
};

/// Seeks a deadlock, where any terminal may send to any other at any time, and takes what arrives. Throws InputError.
Deadlock find_deadlock(Routing& routing, Switching switching, const explorer::Control& control);

/// Returns a deadlock of packets that each lie in the channel that they were injected into, and none of which it can do
/// without. Empty if there is none, or if stopped. It needs no search, and it is a deadlock under any switching.
Configuration find_simple_deadlock(Routing& routing, const explorer::Control& control);

/// Settles a routing whose dependencies have a cycle, considering every place that a packet can get to and, in a
/// wormhole network, every length. Sets `configuration` if it finds one.
Deadlock::Finding find_any_deadlock(Routing& routing, Switching switching, const explorer::Control& control,
                                    Configuration& configuration);

}  // namespace weft::hw::topology
