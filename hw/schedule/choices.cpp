// A greedy dispatcher as a System. Each step starts one task, so the last level of the search holds the makespans.

#include <algorithm>
#include <new>
#include <stdexcept>

#include "explorer/backends/cpu/search.h"
#include "explorer/threads.h"
#include "hw/schedule/anomalies.h"
#include "hw/schedule/schedule.h"
#include "hw/schedule/timetable.h"

namespace weft::hw::schedule {
namespace {

using lts::State;
using lts::StateView;
using lts::Word;

constexpr std::size_t most_tasks = 32;
constexpr std::size_t most_bytes = std::size_t{256} << 20U;

/// A state has a word for each task, and then the time. Without delays, it does not say which processor is whose.
class Dispatcher {
 public:
  Dispatcher(const TaskGraph& graph, std::size_t processors) : graph_(graph), processors_(processors) {}

  std::size_t width() const { return graph_.size() + 1; }

  /// What can start now. A task of no duration goes first, since it takes nobody's place.
  Schedule choices(StateView state) const {
    const auto now = static_cast<Time>(state.back());
    std::vector<bool> busy(processors_);
    std::vector<bool> has_results(processors_);
    std::size_t running = 0;
    for (const Word word : state.first(graph_.size())) {
      if (word == waiting || word == forgotten) continue;
      has_results[processor_in(word)] = true;
      if (finish_in(word) <= now) continue;
      busy[processor_in(word)] = true;
      ++running;
    }
    const auto blank = static_cast<Processor>(std::ranges::find(has_results, false) - has_results.begin());
    Schedule slots;
    for (Task task = 0; task < graph_.size(); ++task) {
      const Time duration = graph_.duration(task);
      const auto before = std::ssize(slots);
      for (Processor at = 0; state[task] == waiting && at < (graph_.has_delays() ? processors_ : 1); ++at) {
        const bool has_room = duration == 0 || (graph_.has_delays() ? !busy[at] : running < processors_);
        if (has_room && (has_results[at] || at == blank) && is_ready(state, task, at))
          slots.push_back({task, at, now, now + duration});
      }
      if (duration == 0 && std::ssize(slots) > before) return {slots.begin() + before, slots.end()};
    }
    return slots;
  }

  /// Lets time pass until the next choice, or the end.
  State after(StateView before, const Slot& slot) const {
    State state = lts::copy_of(before);
    state[slot.task] = (static_cast<Word>(slot.finish + 1) << 8U) | slot.processor;
    while (true) {
      const Time next = forget_the_past(state);
      if (next == never || !choices(state).empty()) return state;
      state.back() = next;
    }
  }

 private:
  static constexpr Word waiting = 0;
  static constexpr Word forgotten = 1;  ///< done, and its result is everywhere

  static Time finish_in(Word word) { return static_cast<Time>(word >> 8U) - 1; }
  static Processor processor_in(Word word) { return word & 0xffU; }

  bool is_ready(StateView state, Task task, Processor processor) const {
    return std::ranges::all_of(graph_.predecessors(task), [&](const Link& input) {
      const Word word = state[input.task];
      if (word == waiting || word == forgotten) return word == forgotten;
      return finish_in(word) + (processor_in(word) == processor ? 0 : input.delay) <= static_cast<Time>(state.back());
    });
  }

  /// Returns when something next ends or arrives.
  Time forget_the_past(State& state) const {
    const auto now = static_cast<Time>(state.back());
    Time next = never;
    for (Task task = 0; task < graph_.size(); ++task) {
      if (state[task] == waiting || state[task] == forgotten) continue;
      const Time finish = finish_in(state[task]);
      Time soonest = finish > now ? finish : never;
      for (const Link& output : graph_.successors(task)) {
        if (state[output.task] == waiting && finish + output.delay > now)
          soonest = std::min(soonest, finish + output.delay);
      }
      if (soonest == never) state[task] = forgotten;
      next = std::min(next, soonest);
    }
    return next;
  }

  const TaskGraph& graph_;
  std::size_t processors_;
};

class ChoiceStepper : public explorer::Stepper {
 public:
  explicit ChoiceStepper(const Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  explorer::Expansion start() override {
    words_.assign(dispatcher_.width(), 0);
    edges_.assign(1, {});
    return expansion(1);
  }

  explorer::Expansion expand(lts::States batch) override {
    words_.clear();
    edges_.clear();
    for (std::uint32_t parent = 0; parent < batch.size(); ++parent) {
      for (const Slot& slot : dispatcher_.choices(batch[parent])) {
        std::ranges::copy(dispatcher_.after(batch[parent], slot), std::back_inserter(words_));
        edges_.push_back({parent, lts::StepId{slot.task}});
      }
    }
    return expansion(batch.size());
  }

  explorer::Evaluation evaluate(lts::PropertyId /*property*/, lts::States /*batch*/) override { return {}; }

 private:
  explorer::Expansion expansion(std::size_t parents) {
    moved_.assign(parents, explorer::Still);
    for (const lts::Edge& edge : edges_) moved_[edge.parent] = explorer::Moves;
    return {{words_.data(), edges_.size(), dispatcher_.width()}, edges_, {}, moved_, edges_.size()};
  }

  const Dispatcher& dispatcher_;
  std::vector<Word> words_;
  std::vector<lts::Edge> edges_;
  std::vector<std::uint8_t> moved_;
};

/// It also observes its own search, only to stop it.
class ChoiceSystem : public explorer::System, public explorer::Observer {
 public:
  ChoiceSystem(const Dispatcher& dispatcher, explorer::Control& control, const std::function<bool()>& stopped)
      : dispatcher_(dispatcher), control_(control), stopped_(stopped) {}

  std::size_t width() const override { return dispatcher_.width(); }
  std::span<const lts::Property> properties() const override { return {}; }
  std::unique_ptr<explorer::Stepper> stepper() override { return std::make_unique<ChoiceStepper>(dispatcher_); }
  std::unique_ptr<explorer::Replayer> replayer() override { throw std::logic_error("no property can fail"); }

  void expanded(explorer::Stepper& /*stepper*/, lts::States /*parents*/, const explorer::Expansion& /*expansion*/,
                std::size_t /*depth*/) override {
    if (stopped_()) control_.stop(explorer::Limit::Time);
  }

 private:
  const Dispatcher& dispatcher_;
  explorer::Control& control_;
  const std::function<bool()>& stopped_;
};

Schedule schedule_along(const Dispatcher& dispatcher, const std::vector<State>& path) {
  Schedule slots;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    const Schedule choices = dispatcher.choices(path[i]);
    slots.push_back(
        *std::ranges::find(choices, path[i + 1], [&](const Slot& slot) { return dispatcher.after(path[i], slot); }));
  }
  return slots;
}

GreedyRange explore(const TaskGraph& graph, std::size_t processors, std::size_t threads,
                    const std::function<bool()>& stopped) {
  const Dispatcher dispatcher(graph, processors);
  explorer::Control control;
  explorer::Budget budget(most_bytes);
  ChoiceSystem system(dispatcher, control, stopped);
  const std::vector<explorer::Observer*> observers(threads, &system);
  const std::unique_ptr<explorer::StateSpace> space = search_on_cpus(system, observers, budget, control);
  explorer::StateSpace& search = *space;
  while (search.advance()) continue;
  if (control.limit() == explorer::Limit::Memory) return {GreedyRange::Outcome::TooLarge};
  if (control.stopped()) return {GreedyRange::Outcome::Stopped};

  std::vector<State> ends;
  for (const lts::Segment batch : search.level(graph.size())) {
    for (lts::StateId id = batch.begin; id < batch.end; ++id) ends.push_back(search.copy(id));
  }
  const auto witness = [&](const State& end) {
    const Schedule slots = schedule_along(dispatcher, search.path_to(end, graph.size()));
    return checked(graph, {processors}, graph.has_delays() ? slots : with_processors(graph, processors, slots));
  };
  const auto [best, worst] = std::ranges::minmax(ends);
  return {GreedyRange::Outcome::Explored, control.counts().states, witness(best), witness(worst)};
}

}  // namespace

GreedyRange explore_greedy_choices(const TaskGraph& graph, std::size_t processors, std::size_t threads,
                                   const std::function<bool()>& stopped) {
  if (graph.size() > most_tasks) return {GreedyRange::Outcome::TooLarge};
  try {
    GreedyRange range;
    explorer::on_threads(std::min(threads, explorer::default_threads(1)), [&](std::size_t count) {
      range = explore(graph, std::min(processors, graph.size()), count, stopped);
    });
    return range;
  } catch (const std::bad_alloc&) {
    return {GreedyRange::Outcome::TooLarge};
  }
}

}  // namespace weft::hw::schedule
