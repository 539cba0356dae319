#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "explorer/system.h"
#include "hw/cache/protocol.h"

namespace weft::test {

/// One line of one-bit words, in memory and in caches that run a table through the simulator's own `transact`.
struct Machine {
  using State = hw::cache::State;

  std::array<State, 3> state{};
  std::array<std::uint8_t, 3> data{};
  std::uint8_t memory = 0;
  std::uint8_t last = 0;  ///< the line with all writes so far
};

/// One operation on a Machine. A read has no `word`.
struct Transaction {
  Machine& machine;
  std::size_t self = 0;
  std::uint8_t word = 0;  ///< as a mask
  bool value = false;

  void store(std::uint8_t& line) const { line = static_cast<std::uint8_t>(value ? line | word : line & ~word); }

  void announce(hw::cache::Message /*message*/) {}
  void for_each_holder(auto visit) {
    for (std::size_t other = 0; other < machine.state.size(); ++other) {
      if (other != self && machine.state[other] != Machine::State::Invalid) visit(other, machine.state[other]);
    }
  }
  void supply(std::size_t holder) { machine.data[self] = machine.data[holder]; }
  void flush(std::size_t holder, bool /*supplied*/) { machine.memory = machine.data[holder]; }
  void flush_own() { flush(self, false); }
  void update(std::size_t holder) { store(machine.data[holder]); }
  void move(std::size_t holder, Machine::State next) {
    machine.state[holder] = next;
    if (next == Machine::State::Invalid) machine.data[holder] = 0;
  }
  void read_memory() { machine.data[self] = machine.memory; }
  void write_memory() { store(machine.memory); }

  Machine run(const hw::cache::Protocol& protocol) {
    using hw::cache::Operation;
    const auto next = transact(protocol, machine.state[self], word == 0 ? Operation::Read : Operation::Write, *this);
    store(machine.data[self]);
    store(machine.last);
    move(self, next);
    return machine;
  }
  Machine evict(const hw::cache::Protocol& protocol) {
    if (protocol[machine.state[self]].dirty) flush_own();
    move(self, Machine::State::Invalid);
    return machine;
  }
};

/// Any cache may read, write any value to any word, or evict, at any time.
class BusSystem final : public explorer::System {
 public:
  BusSystem(hw::cache::Protocol protocol, std::size_t caches, unsigned words)
      : protocol_(std::move(protocol)), caches_(caches), words_(words) {
    for (const char* name : {"single_writer", "copies_fresh", "memory_fresh_unless_owned"})
      properties_.push_back({.name = name});
  }

  std::size_t width() const override { return 1; }
  std::span<const lts::Property> properties() const override { return properties_; }
  std::unique_ptr<explorer::Stepper> stepper() override { return replayer(); }
  std::unique_ptr<explorer::Replayer> replayer() override { return std::make_unique<Runner>(*this); }

 private:
  std::vector<Machine> successors(const Machine& from) const {
    std::vector<Machine> all;
    for (std::size_t self = 0; self < caches_; ++self) {
      Machine machine = from;
      all.push_back(Transaction{machine, self}.evict(protocol_));
      all.push_back(Transaction{machine = from, self}.run(protocol_));
      for (unsigned word = 0; word < words_; ++word) {
        for (const bool value : {false, true})
          all.push_back(Transaction{machine = from, self, static_cast<std::uint8_t>(1U << word), value}.run(protocol_));
      }
    }
    return all;
  }

  /// In the order of the properties.
  std::array<bool, 3> truths(const Machine& machine) const {
    int copies = 0;
    int owners = 0;
    bool silent_writer = false;
    bool fresh = true;
    for (std::size_t i = 0; i < caches_; ++i) {
      if (machine.state[i] == Machine::State::Invalid) continue;
      const hw::cache::Row& row = protocol_[machine.state[i]];
      ++copies;
      owners += row.dirty ? 1 : 0;
      silent_writer |= row.write.message == hw::cache::Message::None;
      fresh &= machine.data[i] == machine.last;
    }
    return {owners <= 1 && (!silent_writer || copies == 1), fresh, owners > 0 || machine.memory == machine.last};
  }

  class Runner final : public explorer::Replayer {
   public:
    explicit Runner(const BusSystem& system) : system_(system) {}

    explorer::Expansion start() override {
      states_.assign(1, 0);
      edges_.assign(1, {});
      return {{states_.data(), 1, 1}, edges_};
    }
    explorer::Expansion expand(lts::States batch) override {
      states_.clear();
      edges_.clear();
      moved_.assign(batch.size(), explorer::Moves);
      for (std::uint32_t parent = 0; parent < batch.size(); ++parent) {
        for (const Machine& next : system_.successors(std::bit_cast<Machine>(batch[parent].front()))) {
          if (std::bit_cast<lts::Word>(next) == batch[parent].front()) continue;
          states_.push_back(std::bit_cast<lts::Word>(next));
          edges_.push_back({parent});
        }
      }
      return {{states_.data(), states_.size(), 1}, edges_, {}, moved_, states_.size()};
    }
    explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override {
      hits_.clear();
      for (std::uint32_t i = 0; i < batch.size(); ++i) {
        if (!system_.truths(std::bit_cast<Machine>(batch[i].front()))[static_cast<std::size_t>(property)])
          hits_.push_back({i});
      }
      return {hits_};
    }

    lts::StepDescription describe_step(lts::StateView /*from*/, lts::StepId /*step*/, lts::StateView /*to*/) override {
      return {"access"};
    }
    std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(lts::StateView /*from*/,
                                                                         const lts::Fault& /*fault*/) override {
      return {};
    }
    lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t /*instance*/,
                                          lts::StateView /*state*/) override {
      return {lts::Flaw::Invariant, system_.properties_[static_cast<std::size_t>(property)].name};
    }
    lts::Datum describe_state(lts::StateView state) override { return {.scalar = state.front()}; }

   private:
    const BusSystem& system_;
    std::vector<lts::Word> states_;
    std::vector<lts::Edge> edges_;
    std::vector<std::uint8_t> moved_;
    std::vector<explorer::Hit> hits_;
  };

  hw::cache::Protocol protocol_;
  std::size_t caches_;
  unsigned words_;
  std::vector<lts::Property> properties_;
};

}  // namespace weft::test
