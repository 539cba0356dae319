#pragma once

// Who takes part in a trace, and what becomes of each message.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "properties/verdict.h"

namespace weft::reports {

/// One copy of a message on its way.
struct MessageInFlight {
  enum class Delivery : std::uint8_t { Undelivered, Received, Lost };

  std::string from;
  std::string to;
  std::string text;
  std::size_t sent = 0;    ///< the step that sent it, or what it is a copy of
  std::size_t copied = 0;  ///< the step in which the network repeated it, if it did
  Delivery delivery = Delivery::Undelivered;
  std::size_t ended = 0;  ///< the step that received or lost it
};

/// Lists the messages in the order of their making. Of equal ones in an unordered channel, the oldest is taken first.
std::vector<MessageInFlight> messages_of(const properties::Trace& trace);

/// Lists the nodes and threads in the order of declaration or, if they are many, those that do or get something.
std::vector<std::string> participants_of(const properties::Trace& trace);

/// Lists what a step did that a chart does not draw: its changes and remarks, without what it sent.
std::vector<std::string> undrawn_effects(const properties::Trace& trace, std::size_t index);

}  // namespace weft::reports
