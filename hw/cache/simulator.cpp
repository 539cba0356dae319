#include "hw/cache/simulator.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/diagnostic.h"

namespace weft::hw::cache {

/// One access's view of the bus, for `transact`.
class Simulator::Bus {
 public:
  struct Holder {
    Node* node;
    Cache::Slot slot;
  };

  Bus(Simulator& simulator, const Node& requester, Line line, Offsets offsets)
      : simulator_(simulator),
        traffic_(simulator.statistics_.bus),
        requester_(requester),
        line_(line),
        offsets_(offsets) {}

  void announce(Message message) { ++traffic_.messages[static_cast<std::size_t>(message)]; }

  template <class Visit>
  void for_each_holder(Visit visit) {
    for (const auto& node : simulator_.nodes_) {
      if (node.get() == &requester_) continue;
      const Cache::Slot slot = node->cache.tags().find(line_);
      if (slot != TagStore::absent) visit(Holder{node.get(), slot}, node->cache.tags().at(slot).state);
    }
  }

  void supply(Holder /*holder*/) {
    ++traffic_.cache_to_cache;
    traffic_.bytes += simulator_.line_size_;
  }
  /// Memory takes a line that is being supplied as it passes.
  void flush(Holder /*holder*/, bool supplied) { simulator_.write_back(line_, supplied); }
  void flush_own() { simulator_.write_back(line_, false); }
  void update(Holder /*holder*/) {}

  void move(Holder holder, State next) {
    holder.node->cache.set_state(holder.slot, next);
    if (next != State::Invalid) return;
    ++traffic_.invalidations;
    simulator_.sharing_.invalidated(holder.node->core, line_);
  }

  void read_memory() { simulator_.read_below(line_); }
  void write_memory() {
    traffic_.bytes += offsets_.size();
    simulator_.below_.write(line_ * simulator_.line_size_, offsets_.size());
  }

 private:
  Simulator& simulator_;
  BusTraffic& traffic_;
  const Node& requester_;
  Line line_;
  Offsets offsets_;
};

Simulator::Simulator(Config config)
    : config_(std::move(config)),
      line_size_(config_.levels.front().line),
      line_bits_(std::countr_zero(line_size_)),
      below_(config_) {
  if (config_.instructions == Instructions::Split) instructions_ = std::make_unique<Cache>(empty_cache(max_cores));
}

Cache Simulator::empty_cache(Core core) const {
  return {config_.levels.front(), config_.replacement, config_.seed + core};
}

Simulator::Node& Simulator::add_core(Core core) {
  if (config_.lines(nodes_.size() + 1) > Config::max_lines) {
    throw InputError({.message = fmt::format("with {} cores the caches have more than the limit of {} lines",
                                             nodes_.size() + 1, Config::max_lines)});
  }
  by_core_[core] = nodes_.emplace_back(std::make_unique<Node>(Node{core, empty_cache(core)})).get();
  return *by_core_[core];
}

void Simulator::run(std::span<const Access> accesses) {
  for (const Access& each : accesses) {
    if (each.kind == Access::Kind::Fetch && config_.instructions == Instructions::Skip) {
      ++statistics_.fetches_skipped;
    } else if (each.kind == Access::Kind::Fetch && instructions_) {
      ++statistics_.fetches[fetch(each)];
    } else if (each.kind == Access::Kind::Flush) {
      flush();
    } else {
      Node& node = by_core_[each.core] == nullptr ? add_core(each.core) : *by_core_[each.core];
      ++(each.kind == Access::Kind::Write ? node.writes : node.reads)[access(node, each)];
    }
  }
}

inline Outcome Simulator::access(Node& node, const Access& access) {
  const Line last = access.last_byte() >> line_bits_;
  Offsets offsets{.first = static_cast<std::uint32_t>(access.address) & (line_size_ - 1)};
  Outcome outcome = Outcome::Hit;
  for (Line line = access.address >> line_bits_;; ++line, offsets.first = 0) {
    offsets.last = static_cast<std::uint32_t>(line == last ? access.last_byte() : ~0U) & (line_size_ - 1);
    const Operation operation = access.kind == Access::Kind::Write ? Operation::Write : Operation::Read;
    const Outcome part = touch(node, line, offsets, operation, outcome == Outcome::Hit);
    if (outcome == Outcome::Hit) outcome = part;
    if (access.kind == Access::Kind::Modify) serve(node, node.cache.tags().find(line), line, offsets, Operation::Write);
    if (line == last) return outcome;
  }
}

inline Outcome Simulator::touch(Node& node, Line line, Offsets offsets, Operation operation, bool counts) {
  const Cache::Slot slot = node.cache.tags().find(line);
  if (slot == TagStore::absent) return miss(node, line, offsets, operation, counts);
  node.cache.hit(slot, line, operation == Operation::Read || config_.protocol.allocates_on_write());
  serve(node, slot, line, offsets, operation);
  return Outcome::Hit;
}

inline void Simulator::serve(Node& node, Cache::Slot slot, Line line, Offsets offsets, Operation operation) {
  const State state = node.cache.tags().at(slot).state;
  const Request& request = config_.protocol.request(state, operation);
  if (request.message != Message::None || request.alone != state) {
    Bus bus(*this, node, line, offsets);
    node.cache.set_state(slot, transact(config_.protocol, state, operation, bus));
  }
  if (operation == Operation::Write) sharing_.wrote(node.core, line, offsets);
}

[[gnu::flatten]] Outcome Simulator::miss(Node& node, Line line, Offsets offsets, Operation operation, bool counts) {
  Bus bus(*this, node, line, offsets);
  const State state = transact(config_.protocol, State::Invalid, operation, bus);
  const bool allocates = state != State::Invalid;
  Outcome outcome = node.cache.miss(line, allocates);
  if (allocates) evict(node.cache.fill(line, state));
  if (const std::optional<Outcome> coherence = sharing_.classify(node.core, line, offsets)) {
    outcome = *coherence;
    if (counts) sharing_.blame(node.core, line, offsets, outcome);
    if (allocates) sharing_.refilled(node.core, line);
  }
  if (operation == Operation::Write) sharing_.wrote(node.core, line, offsets);
  return outcome;
}

/// Code is not written, so its cache does not snoop.
Outcome Simulator::fetch(const Access& access) {
  constexpr State valid{1};
  Outcome outcome = Outcome::Hit;
  for (Line line = access.address >> line_bits_;; ++line) {
    if (const Cache::Slot slot = instructions_->tags().find(line); slot != TagStore::absent) {
      instructions_->hit(slot, line);
    } else {
      const Outcome part = instructions_->miss(line, true);
      if (outcome == Outcome::Hit) outcome = part;
      ++statistics_.bus.messages[static_cast<std::size_t>(Message::Read)];
      read_below(line);
      instructions_->fill(line, valid);
    }
    if (line == access.last_byte() >> line_bits_) return outcome;
  }
}

void Simulator::read_below(Line line) {
  statistics_.bus.bytes += line_size_;
  below_.read(line * line_size_);
}

void Simulator::write_back(Line line, bool on_bus_already) {
  ++statistics_.bus.write_backs;
  if (!on_bus_already) statistics_.bus.bytes += line_size_;
  below_.write(line * line_size_, line_size_);
}

void Simulator::evict(TagStore::Entry entry) {
  if (config_.protocol[entry.state].dirty) write_back(entry.line, false);
}

void Simulator::flush() {
  for (const auto& node : nodes_) {
    for (Cache::Slot slot = 0; slot < node->cache.tags().size(); ++slot) evict(node->cache.tags().at(slot));
    node->cache = empty_cache(node->core);
  }
  if (instructions_) *instructions_ = empty_cache(max_cores);
  below_.flush();
}

Statistics Simulator::statistics(std::size_t false_shared_lines) const {
  Statistics statistics = statistics_;
  for (const auto& node : nodes_) {
    statistics.reads += node->reads;
    statistics.writes += node->writes;
    statistics.cores.push_back({node->core, Counts(node->reads) += node->writes});
  }
  std::ranges::sort(statistics.cores, {}, &CoreCounts::core);
  statistics.lower_levels = below_.counts();
  statistics.memory = below_.memory();
  statistics.false_shared = sharing_.worst(false_shared_lines, line_size_);
  return statistics;
}

}  // namespace weft::hw::cache
