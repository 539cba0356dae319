#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "explorer/system.h"
#include "lts/mix.h"

namespace weft::test {

/// A graph, with properties and actions that are given as sets.
struct DrawnGraph {
  using Vertex = std::size_t;
  using Arc = std::pair<Vertex, Vertex>;
  struct Action {
    std::set<Arc> arcs;
    std::set<Vertex> also_enabled;  ///< by a step that is not in the graph
  };

  std::vector<std::vector<Vertex>> successors;
  std::vector<Vertex> initial{0};
  std::vector<lts::Property> declared;
  std::vector<std::set<Vertex>> atoms;  ///< all properties have the same; the first refutes an invariant
  std::vector<Action> actions;
  bool has_behaviours = true;
  bool assumption_fails = false;       ///< it is the first property
  std::function<Vertex(Vertex)> view;  ///< if it is set, the first vertex reached stands for those that look alike

  bool enables(std::size_t action, Vertex from) const {
    const auto first = actions[action].arcs.lower_bound({from, 0});
    return actions[action].also_enabled.contains(from) || (first != actions[action].arcs.end() && first->first == from);
  }
};

/// Makes a graph behave as a System for TLA+ does. It numbers the vertices as it meets them, gives successors in any
/// order, judges actions, and finds its layout too narrow when it is told to.
class NumberedGraph final : public explorer::System,
                            private explorer::Numbering,
                            private explorer::Speculation,
                            private explorer::Assumptions {
 public:
  using Vertex = DrawnGraph::Vertex;

  /// No result may depend on the `seed`.
  NumberedGraph(const DrawnGraph& graph, std::uint64_t seed) : graph_(graph), seed_(seed) {
    for (std::size_t i = 0; i < graph.actions.size(); ++i) actions_.push_back({"A" + std::to_string(i)});
  }

  std::set<std::size_t> refuting_calls;  ///< the calls of any Stepper, by their number, that refute the layout
  std::function<void(std::size_t)> on_call = [](std::size_t) {};
  std::size_t calls() const { return calls_; }

  std::size_t width() const override { return 1 + (layout_ / 2); }
  std::size_t batch_size() const override { return 3; }
  std::span<const lts::Property> properties() const override { return graph_.declared; }
  bool must_move() const override { return graph_.has_behaviours; }
  bool has_behaviours() const override { return graph_.has_behaviours; }
  std::span<const lts::Action> actions() const override { return actions_; }
  std::unique_ptr<explorer::Stepper> stepper() override { return std::make_unique<Walker>(*this, true); }
  std::unique_ptr<explorer::Replayer> replayer() override { return std::make_unique<Walker>(*this, false); }
  explorer::Capabilities capabilities() override {
    return {.speculation = *this, .assumptions = *this, .numbering = *this, .view = views_};
  }

 private:
  /// The first vertex of each view, with the one that it was reached from.
  struct Views final : explorer::View {
    explicit Views(NumberedGraph& of) : owner(of) {}
    bool is_used() const override { return static_cast<bool>(owner.graph_.view); }
    bool depends_on_order() const override { return is_used(); }
    lts::State predecessor(lts::StateView state) const override {
      const std::vector<Vertex>& way = first.at(owner.graph_.view(owner.vertex(state)));
      lts::State before;
      if (way.size() > 1) owner.pack(way.back(), before);
      return before;
    }

    NumberedGraph& owner;
    std::map<Vertex, std::vector<Vertex>> first;
  };

  class Walker final : public explorer::Replayer, private explorer::ActionJudge {
   public:
    Walker(NumberedGraph& owner, bool is_fast)
        : owner_(owner), graph_(owner.graph_), is_fast_(is_fast), random_(owner.seed_ + owner.calls_) {}

    explorer::Expansion start() override {
      begin(0);
      if (graph_.assumption_fails) faults_.push_back({{}, false, lts::Flaw::Assumption, lts::PropertyId{0}});
      if (owner_.call() && !graph_.assumption_fails) add(0, {}, graph_.initial);
      return expansion();
    }

    explorer::Expansion expand(lts::States batch) override {
      begin(batch.size());
      const bool works = owner_.call();
      for (std::uint32_t parent = 0; works && parent < batch.size(); ++parent) {
        const Vertex from = owner_.vertex(batch[parent]);
        add(parent, {from}, graph_.successors[from]);
        if (!graph_.successors[from].empty()) moved_[parent] = explorer::Moves;
      }
      return expansion();
    }

    explorer::Evaluation evaluate(lts::PropertyId property, lts::States batch) override {
      hits_.clear();
      const bool works = owner_.call();
      for (std::uint32_t i = 0; i < batch.size(); ++i) {
        for (std::uint32_t atom = 0; atom < declared(property).instances; ++atom) {
          if (!works || graph_.atoms[atom].contains(owner_.vertex(batch[i]))) hits_.push_back({i, atom});
        }
      }
      return {hits_};
    }

    ActionJudge* action_judge() override { return this; }
    Judgement judge(lts::States parents, std::span<const lts::Edge> edges, lts::States targets) override {
      if (!owner_.call()) return {};
      fill(enabled_, parents.size(),
           [&](std::size_t i, std::size_t action) { return graph_.enables(action, owner_.vertex(parents[i])); });
      fill(taken_, edges.size(), [&](std::size_t i, std::size_t action) {
        return graph_.actions[action].arcs.contains(
            {owner_.vertex(parents[edges[i].parent]), owner_.vertex(targets[i])});
      });
      return {enabled_, taken_};
    }

    lts::StepDescription name_step(lts::StateView from, lts::StepId step) override {
      return {from.empty() ? "Init" : "Step" + std::to_string(static_cast<unsigned>(step))};
    }
    lts::StepDescription describe_step(lts::StateView from, lts::StepId step, lts::StateView /*to*/) override {
      return name_step(from, step);
    }
    std::pair<lts::StepDescription, lts::FlawDescription> describe_fault(lts::StateView /*from*/,
                                                                         const lts::Fault& fault) override {
      return {{"Init"}, {fault.flaw, "Enough", "N > 1 is false", {"a.tla", 3}}};
    }
    lts::FlawDescription describe_failure(lts::PropertyId property, std::uint32_t /*instance*/,
                                          lts::StateView /*state*/) override {
      return {declared(property).flaw, declared(property).name};
    }
    lts::Datum describe_state(lts::StateView state) override {
      return {.kind = lts::Datum::Kind::Record, .parts = {owner_.describe(state)}, .is_tla = true};
    }
    std::vector<lts::RuleDescription> describe_rules() override { return {{"Step", {}, 0, 2}}; }
    std::vector<lts::VariableDescription> describe_variables() override {
      const auto describe = [&owner = owner_](lts::StateView state, std::uint64_t) { return owner.describe(state); };
      return {{"v", lts::word_bits, {0}, describe}};
    }

   private:
    const lts::Property& declared(lts::PropertyId id) const { return graph_.declared[static_cast<std::size_t>(id)]; }

    void begin(std::size_t parents) {
      words_.clear();
      edges_.clear();
      faults_.clear();
      moved_.assign(parents, explorer::Still);
    }

    void add(std::uint32_t parent, const std::vector<Vertex>& from, std::vector<Vertex> targets) {
      if (is_fast_) std::ranges::shuffle(targets, random_);
      for (const Vertex to : targets) {
        owner_.pack(is_fast_ && graph_.view ? owner_.first_alike(to, from) : to, words_);
        edges_.push_back({parent, lts::StepId{to % 3 == 1 ? 1U : 0U}});
      }
    }

    explorer::Expansion expansion() {
      return {{words_.data(), edges_.size(), owner_.width()}, edges_, faults_, moved_, edges_.size()};
    }

    void fill(std::vector<lts::Word>& rows, std::size_t count,
              const std::function<bool(std::size_t, std::size_t)>& holds) const {
      const std::size_t words = (graph_.actions.size() + lts::word_bits - 1) / lts::word_bits;
      rows.assign(count * words, 0);
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t action = 0; action < graph_.actions.size(); ++action) {
          if (holds(i, action))
            rows[(i * words) + (action / lts::word_bits)] |= lts::Word{1} << (action % lts::word_bits);
        }
      }
    }

    NumberedGraph& owner_;
    const DrawnGraph& graph_;
    bool is_fast_;
    std::mt19937_64 random_;
    std::vector<lts::Word> words_;
    std::vector<lts::Edge> edges_;
    std::vector<lts::Fault> faults_;
    std::vector<std::uint8_t> moved_;
    std::vector<explorer::Hit> hits_;
    std::vector<lts::Word> enabled_;
    std::vector<lts::Word> taken_;
  };

  /// Returns false once the layout is refuted.
  bool call() {
    const std::size_t number = calls_++;
    on_call(number);
    if (refuting_calls.contains(number)) is_refuted_ = true;
    return !is_refuted_;
  }

  void pack(Vertex which, std::vector<lts::Word>& words) {
    const std::scoped_lock lock(mutex_);
    const lts::Word number = numbers_.try_emplace(which, lts::mix(seed_ + layout_, numbers_.size())).first->second;
    vertices_[number] = which;
    words.insert(words.end(), width(), number);
  }

  /// A state of an earlier layout makes it throw.
  Vertex vertex(lts::StateView state) const {
    const std::scoped_lock lock(mutex_);
    return vertices_.at(state.back());
  }

  lts::Datum describe(lts::StateView state) const { return {.label = "v", .scalar = vertex(state), .is_tla = true}; }

  Vertex first_alike(Vertex to, std::vector<Vertex> way) {
    const std::scoped_lock lock(mutex_);
    way.insert(way.begin(), to);
    return views_.first.try_emplace(graph_.view(to), way).first->second.front();
  }

  bool is_used() const override { return true; }
  bool precedes(lts::StateView a, lts::StateView b) const override { return vertex(a) < vertex(b); }
  std::string save() const override {
    std::string text;
    for (const auto& [which, number] : numbers_) text += std::to_string(which) + " " + std::to_string(number) + " ";
    return text;
  }
  void restore(const std::string& numbers) override {
    std::istringstream text(numbers);
    for (lts::Word which = 0, number = 0; text >> which >> number;) vertices_[numbers_[which] = number] = which;
  }

  std::string refutation() const override { return is_refuted_ ? "too narrow" : ""; }
  void accept(const std::string& /*refutation*/) override { is_refuted_ = true; }
  void abandon() override {
    is_refuted_ = false;
    ++layout_;
    numbers_.clear();
    vertices_.clear();
    views_.first.clear();
  }

  std::vector<std::string> slow_parts() const override { return {"v has no fixed shape"}; }

  const DrawnGraph& graph_;
  std::uint64_t seed_;
  std::vector<lts::Action> actions_;
  std::size_t layout_ = 0;
  std::atomic<std::size_t> calls_ = 0;
  std::atomic<bool> is_refuted_ = false;
  mutable std::mutex mutex_;
  std::map<Vertex, lts::Word> numbers_;
  std::map<lts::Word, Vertex> vertices_;
  Views views_{*this};
};

}  // namespace weft::test
