// Checks a spin lock that is written in C++: once with an atomic test-and-set, and once with a test and then a set.

#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "explorer/system.h"
#include "properties/check.h"

namespace {

using namespace weft::explorer;

// A state has a word for each thread's phase, and then one for the lock.
constexpr std::uint32_t threads = 3;
constexpr std::size_t lock = threads;
constexpr std::size_t words = threads + 1;

enum Phase : std::uint8_t { Spinning, SawFree, Critical };
constexpr std::array phase_names{"Spinning", "SawFree", "Critical"};
constexpr std::array step_names{"test", "set", "unlock"};

/// Runs the model for one thread of the search. A Replayer is a Stepper that can also put things into words.
class Machine final : public Replayer {
 public:
  explicit Machine(bool atomic) : atomic_(atomic) {}

  Expansion start() override {
    successors_.assign(words, 0);
    edges_.assign(1, {});
    return {.successors = {successors_.data(), 1, words}, .edges = edges_};
  }

  Expansion expand(States batch) override {
    successors_.clear();
    edges_.clear();
    moved_.assign(batch.size(), Still);
    for (std::uint32_t parent = 0; parent < batch.size(); ++parent) {
      for (std::uint32_t thread = 0; thread < threads; ++thread) {
        if (batch[parent][thread] == Spinning && batch[parent][lock] != 0) continue;
        successors_.insert(successors_.end(), batch[parent].begin(), batch[parent].end());
        step(std::span(successors_).last(words), thread);
        edges_.push_back({parent, StepId{thread}});
        moved_[parent] = Moves;
      }
    }
    return {.successors = {successors_.data(), edges_.size(), words},
            .edges = edges_,
            .moved = moved_,
            .fired = edges_.size()};
  }

  /// The states that refute the only property.
  Evaluation evaluate(PropertyId /*property*/, States batch) override {
    hits_.clear();
    for (std::uint32_t i = 0; i < batch.size(); ++i) {
      if (std::ranges::count(batch[i].first(threads), Critical) > 1) hits_.push_back({.state = i});
    }
    return {.hits = hits_};
  }

  StepDescription describe_step(StateView from, StepId step, StateView /*to*/) override {
    if (from.empty()) return {.rule = "init"};
    const auto thread = static_cast<std::uint64_t>(step);
    return {.rule = step_names.at(from[thread]), .arguments = {{.label = "thread", .scalar = thread}}};
  }

  Datum describe_state(StateView state) override {
    Datum all{.kind = Datum::Kind::Tuple};
    for (const Word phase : state.first(threads)) all.parts.push_back({.scalar = std::string(phase_names.at(phase))});
    all.parts.push_back({.scalar = std::string(state[lock] == 0 ? "free" : "locked")});
    return all;
  }

  FlawDescription describe_failure(PropertyId /*property*/, std::uint32_t /*instance*/, StateView /*state*/) override {
    return {.kind = Flaw::Invariant, .name = "mutual_exclusion", .message = "two threads hold the lock"};
  }

  std::pair<StepDescription, FlawDescription> describe_fault(StateView /*from*/, const Fault& /*fault*/) override {
    throw std::logic_error("expand() reports no faults");
  }

 private:
  void step(std::span<Word> state, std::uint32_t thread) const {
    if (state[thread] == Spinning && !atomic_) {
      state[thread] = SawFree;
    } else if (state[thread] == Critical) {
      state[thread] = Spinning;
      state[lock] = 0;
    } else {
      state[thread] = Critical;
      state[lock] = 1;
    }
  }

  bool atomic_;
  // What is returned points into these.
  std::vector<Word> successors_;
  std::vector<Edge> edges_;
  std::vector<std::uint8_t> moved_;
  std::vector<Hit> hits_;
};

class SpinLock final : public System {
 public:
  explicit SpinLock(bool atomic) : atomic_(atomic) {}

  std::size_t width() const override { return words; }
  std::span<const Property> properties() const override { return {&mutual_exclusion_, 1}; }
  std::unique_ptr<Stepper> stepper() override { return replayer(); }
  std::unique_ptr<Replayer> replayer() override { return std::make_unique<Machine>(atomic_); }

 private:
  bool atomic_;
  Property mutual_exclusion_{.kind = Property::Kind::Invariant, .name = "mutual_exclusion"};
};

void report(const std::string& title, const weft::properties::Verdict& verdict) {
  std::cout << title << ": ";
  if (verdict.violation) {
    std::cout << verdict.violation->flaw.message << " after " << verdict.violation->steps() << " steps\n";
    for (const weft::properties::TraceStep& each : verdict.violation->trace)
      std::cout << "  " << to_string(each.step) << " -> " << (each.state ? to_string(*each.state) : "fails") << '\n';
  } else {
    // A search that runs out of memory has no violation either.
    const bool verified = verdict.outcome == weft::properties::Outcome::Verified;
    std::cout << (verified ? "verified, " : "incomplete, ") << verdict.counts.states << " states\n";
  }
}

}  // namespace

int main() {
  for (const bool atomic : {true, false}) {
    SpinLock system(atomic);
    Control control;
    report(atomic ? "test-and-set" : "test, then set", weft::properties::check(system, {}, control));
  }
}
