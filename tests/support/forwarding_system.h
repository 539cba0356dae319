#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "explorer/system.h"

namespace weft::test {

/// Another System, with a hook. Its batches are small, so that even the levels of a small model have several.
class ForwardingSystem : public explorer::System {
 public:
  /// Called with the states of each batch that a search expands, and with zero before a Replayer is made.
  using Hook = std::function<void(std::size_t states)>;

  ForwardingSystem(System& real, Hook hook) : real_(real), hook_(std::move(hook)) {}

  std::size_t width() const override { return real_.width(); }
  std::size_t batch_size() const override { return 2; }
  std::span<const lts::Property> properties() const override { return real_.properties(); }
  bool must_move() const override { return real_.must_move(); }
  std::unique_ptr<explorer::Stepper> stepper() override { return std::make_unique<Watched>(real_.stepper(), hook_); }
  std::unique_ptr<explorer::Replayer> replayer() override {
    hook_(0);
    return real_.replayer();
  }
  std::variant<explorer::Interference, std::string> interference(const std::vector<bool>& open,
                                                                 std::uint64_t effort) const override {
    return real_.interference(open, effort);
  }
  explorer::Capabilities capabilities() override { return real_.capabilities(); }

 private:
  class Watched final : public explorer::Stepper {
   public:
    Watched(std::unique_ptr<Stepper> real, const Hook& hook) : real_(std::move(real)), hook_(hook) {}

    explorer::Expansion start() override { return real_->start(); }
    explorer::Expansion expand(lts::States batch) override {
      hook_(batch.size());
      return real_->expand(batch);
    }
    explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override {
      return real_->evaluate(property, batch);
    }
    void canonicalize(lts::MutableStates states) override { real_->canonicalize(states); }
    explorer::Renamer* renamer() override { return real_->renamer(); }
    explorer::Obligations obligations(lts::StateView from, lts::StepId step, lts::StateView to) override {
      return real_->obligations(from, step, to);
    }
    bool met_in_passing(lts::PropertyId property) const override { return real_->met_in_passing(property); }

   private:
    std::unique_ptr<Stepper> real_;
    const Hook& hook_;
  };

  System& real_;
  Hook hook_;
};

}  // namespace weft::test
