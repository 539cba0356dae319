#pragma once

// What a network does with messages, whatever the code that sends and handles them.

#include <cstdint>

#include "lang/builders/rules.h"
#include "lang/weft/semantics/actors.h"

namespace weft::weftlang {

struct Network {
  enum class Kind : std::uint8_t { Fifo, Unordered, Persistent };
  Kind kind{};
  ir::Integer capacity = 0;  ///< 0 for a persistent network that has a bit for each message
  bool lossy = false, duplicating = false, blocking = false;
  Span span;

  /// Returns the type of one channel.
  const Type& channel_type(TypeTable& types, const Type& message) const;
};

/// The channels from one kind of node to another.
struct Route {
  Actor* from = nullptr;
  Actor* to = nullptr;
  const Type* message = nullptr;
  const Type* contents = nullptr;          ///< the type of one channel
  const ir::Variable* channels = nullptr;  ///< null if nothing is sent
};

/// Returns a message as a case of what a channel carries.
TypeTable::Alternative case_for(const Type& message);

Place channel(const Code& code, const Route& route, const ExprPtr& from, const ExprPtr& to);
/// Sends a message, which must be one that the route carries.
void send(Code& code, const Network& net, const Route& route, const Operand& message, const ExprPtr& from,
          const ExprPtr& to);
/// Returns the message at `position` in a channel. If there is no position, each is a parameter.
Place add_position(Code& code, RuleHeader& header, const Place& channel, ExprPtr& position);
/// Adds the rules that lose and repeat messages.
void add_faults(const Code& outside, const Network& net, const Route& route);
Note transfer(const Operand& message, Note::Transit transit);

}  // namespace weft::weftlang
