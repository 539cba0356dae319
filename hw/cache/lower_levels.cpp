#include "hw/cache/lower_levels.h"

#include <span>

namespace weft::hw::cache {
namespace {

constexpr State clean{1};
constexpr State dirty{2};

}  // namespace

LowerLevels::LowerLevels(const Config& config) : replacement_(config.replacement), seed_(config.seed) {
  for (const Geometry& geometry : std::span(config.levels).subspan(1))
    levels_.push_back({geometry, Cache(geometry, replacement_, seed_)});
}

void LowerLevels::access(std::size_t depth, Address address, std::uint32_t written) {
  if (depth == levels_.size()) {
    ++(written > 0 ? memory_.writes : memory_.reads);
    return;
  }
  Level& level = levels_[depth];
  const Line line = address / level.geometry.line;
  Outcome outcome = Outcome::Hit;
  if (const Cache::Slot slot = level.cache.tags().find(line); slot != TagStore::absent) {
    level.cache.hit(slot, line);
    if (written > 0) level.cache.set_state(slot, dirty);
  } else {
    outcome = level.cache.miss(line, true);
    if (written < level.geometry.line) access(depth + 1, address, 0);
    evict(depth, level.cache.fill(line, written > 0 ? dirty : clean));
  }
  if (written == 0) ++level.counts[outcome];
}

void LowerLevels::evict(std::size_t depth, TagStore::Entry entry) {
  const std::uint32_t size = levels_[depth].geometry.line;
  if (entry.state == dirty) access(depth + 1, entry.line * size, size);
}

void LowerLevels::flush() {
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    for (Cache::Slot slot = 0; slot < level.cache.tags().size(); ++slot) evict(depth, level.cache.tags().at(slot));
    level.cache = Cache(level.geometry, replacement_, seed_);
  }
}

std::vector<Counts> LowerLevels::counts() const {
  std::vector<Counts> counts;
  counts.reserve(levels_.size());
  for (const Level& level : levels_) counts.push_back(level.counts);
  return counts;
}

}  // namespace weft::hw::cache
