#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "hw/cache/config.h"
#include "hw/cache/counts.h"

namespace weft::test {

/// A cache as a map from lines to their ages, searched in full at every step.
struct NaiveCache {
  using Line = hw::cache::Line;
  struct Entry {
    std::uint64_t filled = 0;
    std::uint64_t used = 0;
    std::uint64_t uses = 0;
  };

  std::uint64_t sets = 1;
  std::uint64_t ways = 1;
  hw::cache::Replacement replacement{};
  std::map<Line, Entry> lines;
  std::uint64_t clock = 0;

  /// Returns the lines evicted: none or one.
  std::vector<Line> reference(Line line, bool allocates) {
    using hw::cache::Replacement;
    std::vector<Line> evicted;
    if (!lines.contains(line)) {
      if (!allocates) return {};
      std::set<std::tuple<std::uint64_t, std::uint64_t, Line>> rivals;
      for (const auto& [other, entry] : lines) {
        if (other % sets != line % sets) continue;
        rivals.emplace(replacement == Replacement::Lfu ? entry.uses : 0,
                       replacement == Replacement::Fifo ? entry.filled : entry.used, other);
      }
      if (rivals.size() == ways) lines.erase(evicted.emplace_back(std::get<2>(*rivals.begin())));
      lines[line].filled = ++clock;
    }
    lines[line].used = ++clock;
    ++lines[line].uses;
    return evicted;
  }
};

/// First levels with no protocol and no states: a write removes the other copies, or under write-update leaves them.
class NaiveCaches {
 public:
  using Outcome = hw::cache::Outcome;

  explicit NaiveCaches(const hw::cache::Config& config)
      : geometry_(config.levels.front()),
        replacement_(config.replacement),
        invalidates_(config.protocol.name != "write-update"),
        allocates_(config.protocol.allocates_on_write()) {}

  std::map<hw::cache::Core, hw::cache::Counts> counts;
  std::uint64_t invalidations = 0;
  std::uint64_t fills = 0;
  std::uint64_t dirty_evictions = 0;  ///< right for one core that writes back

  void run(const hw::cache::Access& access) {
    using Kind = hw::cache::Access::Kind;
    cores_.try_emplace(access.core, Core{{geometry_.sets(), geometry_.associativity(), replacement_},
                                         {1, geometry_.lines(), hw::cache::Replacement::Lru}});
    std::map<Line, std::set<Address>> parts;
    for (Address byte = access.address; byte <= access.last_byte(); ++byte) parts[byte / geometry_.line].insert(byte);
    Outcome outcome = Outcome::Hit;
    for (const auto& [line, bytes] : parts) {
      const Outcome part = reference(cores_[access.core], line, bytes, allocates_ || access.kind != Kind::Write);
      if (outcome == Outcome::Hit) outcome = part;
      if (access.kind != Kind::Read) write(cores_[access.core], line, bytes);
    }
    ++counts[access.core][outcome];
  }

 private:
  using Line = hw::cache::Line;
  using Address = hw::cache::Address;

  struct Core {
    NaiveCache real;
    NaiveCache associative;
    std::set<Line> held;
    std::set<Line> dirty;
    std::map<Line, std::set<Address>> lost;
  };

  static Outcome classify(const Core& core, Line line, const std::set<Address>& bytes) {
    if (core.real.lines.contains(line)) return Outcome::Hit;
    if (!core.held.contains(line)) return Outcome::Compulsory;
    if (core.lost.contains(line)) {
      const bool changed = std::ranges::any_of(bytes, [&](Address byte) { return core.lost.at(line).contains(byte); });
      return changed ? Outcome::TrueSharing : Outcome::FalseSharing;
    }
    return core.associative.lines.contains(line) ? Outcome::Conflict : Outcome::Capacity;
  }

  Outcome reference(Core& core, Line line, const std::set<Address>& bytes, bool allocates) {
    const Outcome outcome = classify(core, line, bytes);
    for (const Line evicted : core.real.reference(line, allocates)) dirty_evictions += core.dirty.erase(evicted);
    core.associative.reference(line, allocates);
    if (allocates && outcome != Outcome::Hit) {
      ++fills;
      core.held.insert(line);
      core.lost.erase(line);
    }
    return outcome;
  }

  void write(Core& writer, Line line, const std::set<Address>& bytes) {
    if (writer.real.lines.contains(line)) writer.dirty.insert(line);
    for (auto& [id, core] : cores_) {
      if (&core == &writer || !invalidates_) continue;
      if (core.real.lines.erase(line) > 0) {
        ++invalidations;
        core.associative.lines.erase(line);
        core.lost[line] = {};
      }
      if (core.lost.contains(line)) core.lost[line].insert(bytes.begin(), bytes.end());
    }
  }

  hw::cache::Geometry geometry_;
  hw::cache::Replacement replacement_;
  bool invalidates_;
  bool allocates_;
  std::map<hw::cache::Core, Core> cores_;
};

}  // namespace weft::test
