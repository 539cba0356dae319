#pragma once

// Snooping protocols as tables, and the one function that runs them. The simulator calls it with counters, and the
// tests have the explorer call it with values.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weft::hw::cache {

/// A row of a protocol's table.
enum class State : std::uint8_t { Invalid };

enum class Operation : std::uint8_t { Read, Write };

/// A transaction on the bus.
enum class Message : std::uint8_t {
  Read,           ///< fetches the line
  ReadExclusive,  ///< fetches it, and invalidates the other copies
  Upgrade,        ///< invalidates them, and carries no data
  WriteThrough,   ///< invalidates them, and writes the word to memory
  Update,         ///< writes the word to them and to memory
  None,
};
constexpr std::size_t message_kinds = static_cast<std::size_t>(Message::None);

/// What a cache does for its own processor.
struct Request {
  Message message = Message::None;
  State alone{};       ///< the next state, if no other cache had the line
  State shared{};      ///< the next state, if one did
  bool flush = false;  ///< the line goes to memory first
  bool again = false;  ///< this only fetches the line; the next state's request follows
};

/// What a cache does on seeing another's transaction.
struct Reaction {
  State next{};
  bool supply = false;  ///< the cache answers in place of memory
  bool flush = false;
};

struct Row {
  std::string_view name;
  bool dirty = false;  ///< the line is flushed when evicted
  Request read;
  Request write;
  Reaction sees_read;
  Reaction sees_write;
};

struct Protocol {
  std::string_view name;
  std::vector<Row> rows;

  const Row& operator[](State state) const { return rows[static_cast<std::size_t>(state)]; }
  bool allocates_on_write() const { return rows.front().write.alone != State::Invalid; }
  const Request& request(State state, Operation operation) const {
    return operation == Operation::Read ? (*this)[state].read : (*this)[state].write;
  }
};

std::span<const Protocol> protocols();
/// Throws std::out_of_range.
const Protocol& protocol_named(std::string_view name);

/// Returns an invalidating protocol, changed so that a write miss goes around the cache to memory.
Protocol without_write_allocation(Protocol protocol);

/// Does all that an operation causes on an atomic bus, and returns the requester's next state. `bus` stands for the
/// requester, the other holders of the line and memory; a write's own word is stored after this.
template <class Bus>
State transact(const Protocol& protocol, State state, Operation operation, Bus& bus) {
  const Request& request = protocol.request(state, operation);
  const Message message = request.message;
  if (message == Message::None) return request.alone;
  bus.announce(message);
  if (request.flush) bus.flush_own();
  bool awaited = message == Message::Read || message == Message::ReadExclusive;
  bool shared = false;
  bus.for_each_holder([&](auto holder, State held) {
    const Reaction& reaction = message == Message::Read ? protocol[held].sees_read : protocol[held].sees_write;
    const bool supplies = awaited && reaction.supply;
    if (supplies) bus.supply(holder);
    if (reaction.flush) bus.flush(holder, supplies);
    if (message == Message::Update) bus.update(holder);
    bus.move(holder, reaction.next);
    awaited = awaited && !supplies;
    shared = true;
  });
  if (awaited) bus.read_memory();
  if (message == Message::WriteThrough || message == Message::Update) bus.write_memory();
  const State next = shared ? request.shared : request.alone;
  return request.again ? transact(protocol, next, operation, bus) : next;
}

}  // namespace weft::hw::cache
