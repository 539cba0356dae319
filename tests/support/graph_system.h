#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "explorer/system.h"

namespace weft::test {

/// A System drawn as a graph, so that searches and properties can be tested with no language involved.
struct GraphSystem final : explorer::System {
  using Vertex = lts::Word;

  std::vector<std::vector<Vertex>> successors;
  std::vector<Vertex> initial{0};
  std::set<Vertex> failing;  ///< each has one more step, which fails
  std::vector<lts::Property> declared;
  std::vector<std::set<Vertex>> hits;   ///< for each property
  std::vector<std::set<Vertex>> atoms;  ///< for the one Temporal property
  /// The fairness of the arcs that have any but the default. One that is listed is kept even if it is a self-loop.
  std::map<std::pair<Vertex, Vertex>, std::vector<explorer::Obligation>> fairness;
  /// The replayer sees these instead, if there are any: an engine with a bug.
  std::vector<std::vector<Vertex>> true_successors;

  void add(lts::Property::Kind kind, const std::set<Vertex>& vertices) {
    using lts::Flaw;
    const Flaw flaw = kind == lts::Property::Kind::Reachable ? Flaw::Cover : Flaw::Liveness;
    declared.push_back(
        {kind, kind == lts::Property::Kind::Invariant ? Flaw::Invariant : flaw, "p" + std::to_string(declared.size())});
    hits.push_back(vertices);
  }

  void add(const lts::Formula& formula) {
    declared.push_back({.kind = lts::Property::Kind::Temporal,
                        .flaw = lts::Flaw::Liveness,
                        .name = "formula",
                        .instances = static_cast<std::uint32_t>(atoms.size()),
                        .formulas = std::make_shared<const std::vector<lts::Formula>>(1, formula)});
    hits.emplace_back();
  }

  std::size_t width() const override { return 1; }
  std::size_t batch_size() const override { return 3; }
  std::span<const lts::Property> properties() const override { return declared; }
  std::unique_ptr<explorer::Stepper> stepper() override { return std::make_unique<Walker>(*this, successors); }
  std::unique_ptr<explorer::Replayer> replayer() override {
    return std::make_unique<Walker>(*this, true_successors.empty() ? successors : true_successors);
  }

  class Walker final : public explorer::Replayer {
   public:
    Walker(const GraphSystem& graph, const std::vector<std::vector<Vertex>>& arcs) : graph_(graph), arcs_(arcs) {}

    explorer::Expansion start() override {
      states_ = graph_.initial;
      edges_.assign(states_.size(), {});
      return {{states_.data(), states_.size(), 1}, edges_};
    }

    explorer::Expansion expand(lts::States batch) override {
      states_.clear();
      edges_.clear();
      faults_.clear();
      moved_.assign(batch.size(), 0);
      std::uint64_t fired = 0;
      for (std::uint32_t parent = 0; parent < batch.size(); ++parent) {
        const Vertex from = batch[parent].front();
        for (const Vertex to : arcs_[from]) {
          ++fired;
          if (to == from && !graph_.fairness.contains({from, to})) continue;
          states_.push_back(to);
          edges_.push_back({parent});
          moved_[parent] = explorer::Moves;
        }
        if (!graph_.failing.contains(from)) continue;
        faults_.push_back({{parent}});
        moved_[parent] = explorer::Moves;
      }
      return {{states_.data(), states_.size(), 1}, edges_, faults_, moved_, fired};
    }

    explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override {
      hits_.clear();
      for (std::uint32_t i = 0; i < batch.size(); ++i) {
        if (graph_.hits[static_cast<std::size_t>(property)].contains(batch[i].front())) hits_.push_back({i});
        for (std::uint32_t atom = 0; atom < graph_.atoms.size(); ++atom) {
          if (graph_.declared[static_cast<std::size_t>(property)].formulas &&
              graph_.atoms[atom].contains(batch[i].front()))
            hits_.push_back({i, atom});
        }
      }
      return {hits_};
    }

    explorer::Obligations obligations(lts::StateView from, lts::StepId step, lts::StateView to) override {
      const auto listed = to.empty() ? graph_.fairness.end() : graph_.fairness.find({from.front(), to.front()});
      return listed == graph_.fairness.end() ? Stepper::obligations(from, step, to) : listed->second;
    }

    lts::StepDescription describe_step(lts::StateView /*from*/, lts::StepId /*step*/, lts::StateView /*to*/) override {
      return {"step"};
    }
    std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(lts::StateView /*from*/,
                                                                         const lts::Fault& /*fault*/) override {
      return {{"step"}, {lts::Flaw::Error}};
    }
    lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t /*instance*/,
                                          lts::StateView /*state*/) override {
      const lts::Property& which = graph_.declared[static_cast<std::size_t>(property)];
      return {which.flaw, which.name};
    }
    lts::Datum describe_state(lts::StateView state) override { return {.scalar = state.front()}; }

   private:
    const GraphSystem& graph_;
    const std::vector<std::vector<Vertex>>& arcs_;
    std::vector<Vertex> states_;
    std::vector<lts::Edge> edges_;
    std::vector<lts::Fault> faults_;
    std::vector<std::uint8_t> moved_;
    std::vector<explorer::Hit> hits_;
  };
};

}  // namespace weft::test
