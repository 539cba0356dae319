#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "explorer/control.h"
#include "explorer/system.h"

namespace weft::test {

/// Another System, whose search is interrupted once it has expanded some states. Its batches are small, so that even
/// the levels of a small model are interrupted in the middle.
class InterruptedSystem final : public explorer::System {
 public:
  InterruptedSystem(System& real, explorer::Control& control, std::int64_t states)
      : real_(real), control_(control), left_(states) {}

  std::size_t width() const override { return real_.width(); }
  std::size_t batch_size() const override { return 2; }
  std::span<const explorer::Property> properties() const override { return real_.properties(); }
  bool must_move() const override { return real_.must_move(); }
  void waive(explorer::PropertyId property) override { real_.waive(property); }
  std::unique_ptr<explorer::Stepper> stepper() override { return std::make_unique<Counter>(*this); }
  std::unique_ptr<explorer::Replayer> replayer() override { return real_.replayer(); }
  std::vector<std::string> assumptions() const override { return real_.assumptions(); }
  std::variant<explorer::Interference, std::string> interference(const std::vector<bool>& open,
                                                                 std::uint64_t effort) const override {
    return real_.interference(open, effort);
  }
  bool reduction_failed() const override { return real_.reduction_failed(); }
  void suspect(explorer::StateView state) override { real_.suspect(state); }
  std::string evidence() const override { return real_.evidence(); }
  void accept_evidence(const std::string& evidence) override { real_.accept_evidence(evidence); }
  void abandon_failed_reduction() override { real_.abandon_failed_reduction(); }

 private:
  class Counter final : public explorer::Stepper {
   public:
    explicit Counter(InterruptedSystem& system) : system_(system), real_(system.real_.stepper()) {}

    explorer::Expansion start() override { return real_->start(); }
    explorer::Expansion expand(explorer::States batch) override {
      system_.left_ -= static_cast<std::int64_t>(batch.size());
      if (system_.left_ < 0) system_.control_.stop(explorer::Limit::Interrupt);
      return real_->expand(batch);
    }
    explorer::Evaluation evaluate(explorer::PropertyId property, explorer::States batch) override {
      return real_->evaluate(property, batch);
    }
    void canonicalize(explorer::MutableStates states) override { real_->canonicalize(states); }
    bool met_in_passing(explorer::PropertyId property) const override { return real_->met_in_passing(property); }

   private:
    InterruptedSystem& system_;
    std::unique_ptr<Stepper> real_;
  };

  System& real_;
  explorer::Control& control_;
  std::atomic<std::int64_t> left_;
};

}  // namespace weft::test
