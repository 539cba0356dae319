#include "properties/traces/minimize_switches.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace weft::properties {
namespace {

using lts::State;

constexpr std::size_t most_expansions = 2000;
constexpr std::size_t most_words = std::size_t{1} << 20U;  ///< the most words in the successors that are kept
constexpr std::size_t most_visits = 1500;                  ///< the most visits in one window
constexpr std::size_t first_window = 8;

/// Steps go by name, since the id of a delivery depends on where its message lies.
struct NamedMove {
  Move move;
  std::string actor;
  std::string title;
};

NamedMove named(explorer::Replayer& model, const State& from, Move move) {
  const lts::StepDescription said = model.name_step(from, move.step);
  return {std::move(move), said.actor, to_string(said)};
}

class Options {
 public:
  Options(explorer::Replayer& model, const std::function<void()>& poll) : model_(model), poll_(poll) {}

  bool spent() const { return known_.size() >= most_expansions || words_ >= most_words; }

  const std::vector<NamedMove>& from(const State& state) {
    poll_();
    const auto [entry, is_new] = known_.try_emplace(state);
    const explorer::Expansion next = is_new ? model_.expand(lts::States(state)) : explorer::Expansion{};
    for (std::size_t i = 0; i < next.successors.size(); ++i)
      entry->second.push_back(named(model_, state, {next.edges[i].step, lts::copy_of(next.successors[i])}));
    words_ += next.successors.words().size();
    return entry->second;
  }

 private:
  explorer::Replayer& model_;
  const std::function<void()>& poll_;
  std::map<State, std::vector<NamedMove>> known_;
  std::size_t words_ = 0;
};

/// An A* search of the interleavings of a stretch of steps. Each actor keeps the order of its own.
class Window {
 public:
  /// `after` is the step that follows the stretch, if any.
  Window(const NamedMove& before, std::span<NamedMove> steps, const NamedMove* after)
      : before_(before), steps_(steps), after_(after) {}

  void improve(Options& options) {
    const NamedMove* last = &before_;
    for (const NamedMove& step : steps_) bound_ += std::exchange(last, &step)->actor != step.actor ? 1 : 0;
    bound_ += after_ != nullptr && after_->actor != last->actor ? 1 : 0;
    step({std::vector<bool>(steps_.size()), &before_});
    for (std::size_t visits = 0; !open_.empty() && visits < most_visits && !options.spent(); ++visits) {
      const Node& node = nodes_[std::get<2>(open_.extract(open_.begin()).value())];
      if (std::ranges::count(node.done, false) == 0) {
        adopt(node);
        return;
      }
      if (closed_.emplace(node.done, node.last->actor, node.last->move.to).second) expand(node, options);
    }
  }

 private:
  struct Node {
    std::vector<bool> done;
    const NamedMove* last = nullptr;
    std::size_t switches = 0;
    const Node* parent = nullptr;
  };

  void step(Node node) {
    std::set<std::string_view> waiting;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (!node.done[i]) waiting.insert(steps_[i].actor);
    }
    if (waiting.empty() && node.last->move.to != steps_.back().move.to) return;
    if (after_ != nullptr) waiting.insert(after_->actor);
    // Each of the others takes a switch to get to.
    waiting.erase(node.last->actor);
    if (node.switches + waiting.size() >= bound_) return;
    open_.emplace(node.switches + waiting.size(), std::ranges::count(node.done, false), nodes_.size());
    nodes_.push_back(std::move(node));
  }

  void expand(const Node& node, Options& options) {
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (node.done[i] || !seen.insert(steps_[i].actor).second) continue;
      for (const NamedMove& option : options.from(node.last->move.to)) {
        if (option.actor != steps_[i].actor || option.title != steps_[i].title) continue;
        Node next{node.done, &option, node.switches + (option.actor != node.last->actor ? 1 : 0), &node};
        next.done[i] = true;
        step(std::move(next));
      }
    }
  }

  void adopt(const Node& end) {
    std::size_t position = steps_.size();
    for (const Node* node = &end; node->parent != nullptr; node = node->parent) steps_[--position] = *node->last;
  }

  const NamedMove& before_;
  std::span<NamedMove> steps_;
  const NamedMove* after_;
  std::size_t bound_ = 0;  ///< the switches that there are now
  std::deque<Node> nodes_;
  std::set<std::tuple<std::size_t, std::ptrdiff_t, std::size_t>> open_;  ///< least switches, steps left, node
  std::set<std::tuple<std::vector<bool>, std::string, State>> closed_;
};

}  // namespace

void minimize_switches(explorer::Replayer& model, Path& path, std::optional<lts::StepId> then,
                       const std::function<void()>& poll) {
  if (path.size() < 3) return;
  // The initial step is nobody's, not even of those that have no name.
  std::vector<NamedMove> steps{{path.front(), "\n"}};
  for (std::size_t i = 1; i < path.size(); ++i) {
    poll();
    steps.push_back(named(model, path[i - 1].to, path[i]));
  }
  if (then) steps.push_back(named(model, path.back().to, {*then}));

  // Small windows are cheap and do most of the good; the last one is the whole path.
  Options options(model, poll);
  const std::size_t length = path.size() - 1;
  for (std::size_t size = first_window; size == first_window || (size < 2 * length && size <= most_visits); size *= 2) {
    for (std::size_t first = 1, end = 0; end <= length && !options.spent(); first += size / 2) {
      poll();
      end = std::min(first + size, length + 1);
      Window(steps[first - 1], std::span(steps).subspan(first, end - first), end < steps.size() ? &steps[end] : nullptr)
          .improve(options);
    }
  }
  for (std::size_t i = 1; i < path.size(); ++i) path[i] = std::move(steps[i].move);
}

}  // namespace weft::properties
