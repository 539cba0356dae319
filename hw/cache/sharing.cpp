#include "hw/cache/sharing.h"

#include <algorithm>
#include <utility>

namespace weft::hw::cache {
namespace {

constexpr std::uint32_t word_bits = 64;

/// The bits of the offsets that fall in one word of a set of bytes.
std::uint64_t bits_in(std::uint32_t word, Offsets offsets) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  const std::uint32_t first = word == offsets.first / word_bits ? offsets.first % word_bits : 0;
  const std::uint32_t last = word == offsets.last / word_bits ? offsets.last % word_bits : word_bits - 1;
  return (all << first) & (all >> (word_bits - 1 - last));
}

}  // namespace

void Sharing::Bytes::add(Offsets offsets) {
  while (words_.size() <= offsets.last / word_bits) words_.push_back(0);
  for (std::uint32_t word = offsets.first / word_bits; word <= offsets.last / word_bits; ++word)
    words_[word] |= bits_in(word, offsets);
}

bool Sharing::Bytes::has_any(Offsets offsets) const {
  for (std::uint32_t word = offsets.first / word_bits; word <= offsets.last / word_bits; ++word) {
    if (word < words_.size() && (words_[word] & bits_in(word, offsets)) != 0) return true;
  }
  return false;
}

std::vector<Offsets> Sharing::Bytes::runs() const {
  std::vector<Offsets> runs;
  for (std::uint32_t byte = 0; byte < words_.size() * word_bits; ++byte) {
    if (!has_any({byte, byte})) continue;
    if (runs.empty() || runs.back().last + 1 != byte) runs.push_back({byte, byte});
    runs.back().last = byte;
  }
  return runs;
}

Sharing::User& Sharing::History::user(Core core) {
  const auto found = std::ranges::find(users, core, &User::core);
  return found == users.end() ? users.emplace_back(User{.core = core}) : *found;
}

void Sharing::invalidated(Core core, Line line) {
  User& user = lines_[line].user(core);
  user.lost = true;
  user.changed = {};
}

void Sharing::record_write(Core core, Line line, Offsets offsets) {
  const auto found = lines_.find(line);
  if (found == lines_.end()) return;
  found.value().user(core).written.add(offsets);
  for (User& user : found.value().users) {
    if (user.lost && user.core != core) user.changed.add(offsets);
  }
}

std::optional<Outcome> Sharing::classify(Core core, Line line, Offsets offsets) const {
  const auto found = lines_.find(line);
  if (found == lines_.end()) return std::nullopt;
  const auto user = std::ranges::find(found->second.users, core, &User::core);
  if (user == found->second.users.end() || !user->lost) return std::nullopt;
  return user->changed.has_any(offsets) ? Outcome::TrueSharing : Outcome::FalseSharing;
}

void Sharing::blame(Core core, Line line, Offsets offsets, Outcome outcome) {
  History& history = lines_[line];
  if (outcome == Outcome::TrueSharing) {
    ++history.true_sharing;
    return;
  }
  User& user = history.user(core);
  ++history.false_sharing;
  ++user.false_sharing;
  user.missed.add(offsets);
}

void Sharing::refilled(Core core, Line line) { lines_[line].user(core).lost = false; }

std::vector<SharedLine> Sharing::worst(std::size_t most, std::uint32_t line_size) const {
  std::vector<std::pair<std::uint64_t, Line>> ranking;
  for (const auto& [line, history] : lines_) {
    if (history.false_sharing > 0) ranking.emplace_back(~history.false_sharing, line);
  }
  std::ranges::sort(ranking);
  ranking.resize(std::min(most, ranking.size()));
  std::vector<SharedLine> worst;
  for (const auto& [rank, line] : ranking) {
    const History& history = lines_.at(line);
    SharedLine& shared = worst.emplace_back(SharedLine{line * line_size, history.false_sharing, history.true_sharing});
    for (const User& user : history.users) {
      SharedLine::User shown{user.core, user.false_sharing, user.missed.runs(), user.written.runs()};
      if (!shown.missed.empty() || !shown.written.empty()) shared.users.push_back(std::move(shown));
    }
    std::ranges::sort(shared.users, {}, &SharedLine::User::core);
  }
  return worst;
}

}  // namespace weft::hw::cache
