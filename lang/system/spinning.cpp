#include "lang/system/spinning.h"

#include <algorithm>

#include "lang/ir/packed.h"

namespace weft::lang {
namespace {

std::size_t most_instances_of_a_rule(const ir::Model& model) {
  return std::ranges::max_element(model.rules, {}, &ir::Rule::instances)->instances;
}

}  // namespace

const ir::Actor::Stop& SpinCheck::Thread::stop_in(lts::StateView state) const {
  return actor->stops[(ir::ConstAddress{state.data()} + position).read(position_bits)];
}

SpinCheck::SpinCheck(Engine& engine, const ChangeClassifier& changes)
    : model_(engine.model()),
      changes_(changes),
      runner_(engine),
      multisets_(*model_.state),
      firings_(engine, most_instances_of_a_rule(model_), FiringBuffer::Use::Rules),
      cache_(model_) {
  for (const ir::Actor& actor : model_.actors) {
    if (std::ranges::none_of(actor.stops, [](const ir::Actor::Stop& stop) { return stop.spin_rule.has_value(); }))
      continue;
    const ir::Type& all = *actor.state->type;
    const bool is_single = actor.index == nullptr;
    const ir::Field& position = (is_single ? all : *all.element).fields.front();
    for (std::uint32_t i = 0; i < (is_single ? 1 : all.length()); ++i) {
      const ir::Bits own = actor.state->offset + (is_single ? 0 : all.element_offset(i));
      threads_.push_back({&actor, i, own + position.offset, position.type->bits});
      cache_.add_thread(own, is_single ? all : *all.element);
    }
  }
  for (const Thread& thread : threads_) alone_.push_back({&thread});
}

/// Nearly always some thread gets somewhere in a few steps of its own, which is much quicker to find than by moving
/// them all.
SpinCheck::Answer SpinCheck::examine(lts::StateView state) {
  for (Walk& walk : alone_) begin(walk, state);
  Answer answer = finish(alone_);
  std::span<Walk> deciding = alone_;
  if (answer == Answer::Rests && model_.spinning.threads_see_each_other) {
    begin(together_, state);
    answer = finish(deciding = {&together_, 1});
  }
  const auto rests = [&](const Walk& walk) { return comes_back(walk) && is_most_idle(walk); };
  return answer != Answer::Rests || std::ranges::all_of(deciding, rests) ? answer : Answer::Moves;
}

void SpinCheck::begin(Walk& walk, lts::StateView state) {
  walk.arcs.clear();
  walk.expanded = 0;
  walk.size = walk.thread == nullptr || walk.thread->stop_in(state).spin_rule ? 1 : 0;
  if (walk.size > 0) walk.words.assign(state.begin(), state.end());
}

/// Runs the walks in turns, so that a long one does not hold up a short one that would settle the question.
SpinCheck::Answer SpinCheck::finish(std::span<Walk> walks) {
  for (std::size_t turns = 0; turns < ir::Spinning::most_states; ++turns) {
    for (Walk& walk : walks) {
      if (walk.is_through() || expand_next(walk)) continue;
      if (walk.thread != nullptr) cache_.note_mover(walk.thread - threads_.data(), states_of(walk)[0]);
      return Answer::Moves;
    }
    if (std::ranges::all_of(walks, &Walk::is_through)) return Answer::Rests;
  }
  return Answer::TooLong;
}

bool SpinCheck::expand_next(Walk& walk) {
  const lts::StateView next = states_of(walk)[walk.expanded++];
  from_.assign(next.begin(), next.end());
  runner_.load(lts::States(from_));
  if (walk.thread != nullptr) {
    // From any other stop there is no way back.
    const std::optional<std::size_t> rule = walk.thread->stop_in(from_).spin_rule;
    return rule && take_steps(walk, *rule);
  }
  for (std::size_t rule = 0; rule < model_.rules.size(); ++rule) {
    if (model_.rules[rule].fairness.owed() && !take_steps(walk, rule)) return false;
  }
  return true;
}

bool SpinCheck::take_steps(Walk& walk, std::size_t rule) {
  firings_.clear();
  runner_.run(rule, 0, 1, firings_);
  const auto is_meant = [&](lts::Edge edge) {
    return walk.thread == nullptr || edge.step == lts::StepId{model_.rules[rule].first_step + walk.thread->instance};
  };
  const auto fails = [&](const lts::Fault& fault) { return !fault.property && is_meant(fault.edge); };
  if (std::ranges::any_of(*firings_.faults, fails)) {
    // Ghosts have no say, so neither has a failure that comes only on a later trip, once they have changed.
    std::size_t first = 0;
    while (changes_.differ_privately(states_of(walk)[first], from_)) ++first;
    if (first + 1 == walk.expanded) return false;
    walk.arcs.emplace_back(walk.expanded - 1, first);
  }
  for (std::size_t i = 0; i < firings_.size; ++i) {
    if (!is_meant(firings_.edges[i])) continue;
    const std::span<ir::Word> to = firings_.successors()[i];
    if (multisets_.needed()) multisets_.sort_changed(to.data(), from_.data());
    // As in a stored state, or they would pile up from step to step.
    if (const ir::Variable* const events = model_.specifications.events)
      zero(*events->type, ir::Address{to.data()} + events->offset);
    const ir::Role change = changes_.classify(from_, to);
    const bool may_spin = model_.rules[rule].may_spin;
    if (change == ir::Role::Ghost && (!may_spin || !model_.spinning.ghosts_steer)) continue;
    if (change == ir::Role::Plain || !may_spin) return false;
    const std::size_t known = number_in(walk, to);
    walk.arcs.emplace_back(walk.expanded - 1, known);
    if (known < walk.size) continue;
    walk.words.insert(walk.words.end(), to.begin(), to.end());
    ++walk.size;
  }
  return true;
}

/// Returns the state's position in the walk, or the size of the walk if the state is new to it.
std::size_t SpinCheck::number_in(const Walk& walk, lts::StateView state) const {
  for (std::size_t i = 0; i < walk.size; ++i) {
    const lts::StateView other = states_of(walk)[i];
    if (model_.spinning.ghosts_steer ? std::ranges::equal(other, state) : !changes_.differ_privately(other, state))
      return i;
  }
  return walk.size;
}

/// Can the walk always return to its start? If not, the threads are on their way to a rest, and not yet there.
bool SpinCheck::comes_back(const Walk& walk) const {
  // A stop that a ghost has picked may never come again, and is as much at rest as the next that none picks.
  const std::span<const Thread> movers = walk.thread == nullptr ? std::span(threads_) : std::span(walk.thread, 1);
  std::size_t home = 0;
  const auto is_steered = [&](const Thread& thread) {
    const ir::Actor::Stop& stop = thread.stop_in(states_of(walk)[home]);
    return stop.is_steered && stop.spin_rule;
  };
  while (home < walk.size && std::ranges::any_of(movers, is_steered)) ++home;
  if (home == walk.size) return true;
  std::vector<bool> returns(walk.size);
  for (std::size_t i = 0; i < walk.size; ++i)
    returns[i] = !changes_.differ_privately(states_of(walk)[home], states_of(walk)[i]);
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = walk.arcs.size(); i-- > 0;) {
      const auto [from, to] = walk.arcs[i];
      if (returns[to] && !returns[from]) returns[from] = grew = true;
    }
  }
  return std::ranges::count(returns, false) == 0;
}

/// A thread whose loop passes an `idle` label rests there, and nowhere else on the loop.
bool SpinCheck::is_most_idle(const Walk& walk) const {
  const auto idle_in = [&](std::size_t state) {
    return std::ranges::count_if(threads_,
                                 [&](const Thread& thread) { return thread.stop_in(states_of(walk)[state]).is_idle; });
  };
  for (std::size_t state = 1; state < walk.size; ++state) {
    if (idle_in(state) > idle_in(0)) return false;
  }
  return true;
}

}  // namespace weft::lang
