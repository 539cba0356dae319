#include "hw/cache/protocol.h"

#include <stdexcept>

namespace weft::hw::cache {
namespace {

using enum Message;

constexpr bool clean = false;
constexpr bool dirty = true;

constexpr Request local(State next) { return {None, next, next}; }
constexpr Request send(Message message, State next) { return {message, next, next}; }
constexpr Request send(Message message, State alone, State shared) { return {message, alone, shared}; }
constexpr Request flush_and(Request request) { return {request.message, request.alone, request.shared, true}; }
/// Reads the line, then writes it as a hit.
constexpr Request fill(State alone, State shared) { return {Read, alone, shared, false, true}; }

constexpr Reaction to(State next) { return {next}; }
constexpr Reaction supply(State next) { return {next, true}; }
constexpr Reaction flush(State next) { return {next, true, true}; }

// NOLINTBEGIN(readability-identifier-naming): the letters are the field's
// clang-format off
constexpr State I = State::Invalid;

Protocol msi() {
  constexpr State S{1};
  constexpr State M{2};
  return {"msi", {
    //           own read          own write               sees read  sees write
    {"I", clean, send(Read, S),    send(ReadExclusive, M)},
    {"S", clean, local(S),         send(Upgrade, M),       to(S),     to(I)},
    {"M", dirty, local(M),         local(M),               flush(S),  flush(I)}}};
}

Protocol mesi() {
  constexpr State S{1};
  constexpr State E{2};
  constexpr State M{3};
  return {"mesi", {
    {"I", clean, send(Read, E, S), send(ReadExclusive, M)},
    {"S", clean, local(S),         send(Upgrade, M),       to(S),     to(I)},
    {"E", clean, local(E),         local(M),               to(S),     to(I)},
    {"M", dirty, local(M),         local(M),               flush(S),  flush(I)}}};
}

Protocol mosi() {
  constexpr State S{1};
  constexpr State O{2};
  constexpr State M{3};
  return {"mosi", {
    {"I", clean, send(Read, S),    send(ReadExclusive, M)},
    {"S", clean, local(S),         send(Upgrade, M),       to(S),     to(I)},
    {"O", dirty, local(O),         send(Upgrade, M),       supply(O), supply(I)},
    {"M", dirty, local(M),         local(M),               supply(O), supply(I)}}};
}

Protocol moesi() {
  constexpr State S{1};
  constexpr State E{2};
  constexpr State O{3};
  constexpr State M{4};
  return {"moesi", {
    {"I", clean, send(Read, E, S), send(ReadExclusive, M)},
    {"S", clean, local(S),         send(Upgrade, M),       to(S),     to(I)},
    {"E", clean, local(E),         local(M),               to(S),     to(I)},
    {"O", dirty, local(O),         send(Upgrade, M),       supply(O), supply(I)},
    {"M", dirty, local(M),         local(M),               supply(O), supply(I)}}};
}

Protocol write_through() {
  constexpr State V{1};
  return {"write-through", {
    {"Invalid", clean, send(Read, V), fill(V, V)},
    {"Valid",   clean, local(V),      send(WriteThrough, V), to(V), to(I)}}};
}

/// Goodman's: the first write goes through to memory, and later ones stay in the cache.
Protocol write_once() {
  constexpr State V{1};
  constexpr State R{2};
  constexpr State D{3};
  return {"write-once", {
    {"Invalid",  clean, send(Read, V), fill(V, V)},
    {"Valid",    clean, local(V),      send(WriteThrough, R), to(V),    to(I)},
    {"Reserved", clean, local(R),      local(D),              to(V),    to(I)},
    {"Dirty",    dirty, local(D),      local(D),              flush(V), flush(I)}}};
}

/// After DEC's Firefly. An update carries one word and leaves all copies clean, so a dirty one is flushed first.
/// A private line never sees one.
Protocol write_update() {
  constexpr State PC{1};
  constexpr State PD{2};
  constexpr State SC{3};
  constexpr State SD{4};
  return {"write-update", {
    {"Invalid",      clean, send(Read, PC, SC), fill(PC, SC)},
    {"PrivateClean", clean, local(PC),          local(PD),                       supply(SC)},
    {"PrivateDirty", dirty, local(PD),          local(PD),                       supply(SD)},
    {"SharedClean",  clean, local(SC),          send(Update, PC, SC),            supply(SC), to(SC)},
    {"SharedDirty",  dirty, local(SD),          flush_and(send(Update, PC, SC)), supply(SD), flush(SC)}}};
}
// clang-format on
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::span<const Protocol> protocols() {
  static const std::vector all{msi(), mesi(), mosi(), moesi(), write_through(), write_once(), write_update()};
  return all;
}

const Protocol& protocol_named(std::string_view name) {
  for (const Protocol& protocol : protocols()) {
    if (protocol.name == name) return protocol;
  }
  throw std::out_of_range("there is no such protocol");
}

Protocol without_write_allocation(Protocol protocol) {
  protocol.rows.front().write = send(WriteThrough, State::Invalid);
  // The writer no longer takes a dirty line over.
  for (Row& row : protocol.rows) row.sees_write.flush = row.dirty;
  return protocol;
}

}  // namespace weft::hw::cache
