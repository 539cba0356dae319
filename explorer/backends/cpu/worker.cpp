#include "explorer/backends/cpu/worker.h"

#include <cassert>
#include <utility>

namespace weft::explorer {

Worker::Worker(Workload& work, std::size_t thread, std::unique_ptr<Stepper> stepper, Observer& observer,
               const SearchOptions& options)
    : work_(work),
      stepper_(std::move(stepper)),
      observer_(observer),
      recorder_(options.graph == nullptr ? nullptr : &options.graph->add_recorder()),
      cache_(work.visited.width()),
      inserter_(work, thread, *stepper_, observer) {
  if (options.interference != nullptr) reducer_.emplace(*options.interference);
  if (options.comm->size() > 1) outbox_ = std::make_unique<Outbox>(*options.comm, work.visited.width());
}

MutableStates Worker::start(std::size_t most) {
  const Expansion initial = stepper_->start();
  if (initial.successors.size() <= most || outbox_) {
    reduce({}, {}, initial);
    return {};
  }
  observer_.expanded(*stepper_, {}, initial, 0);
  return initial.successors;
}

void Worker::work() {
  // The states may have moved while room was made.
  if (task_.size() > 0) task_states_ = work_.visited.read(task_, task_buffer_);
  while (store() && take_input()) continue;
  inserter_.flush();
  inserter_.publish_counts(std::exchange(fired_, 0));
}

bool Worker::take_input() {
  if (const Arrival arrival = work_.arrivals.take(); !arrival.states.empty()) {
    inserter_.hold(arrival.states);
    answers_ = arrival.answers;
    return true;
  }
  if (work_.arrivals_only) return false;
  if (reducer_ && (outbox_ ? std::exchange(has_answers_, false) : reducer_->has_open_parents())) {
    const MutableStates rest = reducer_->second_round();
    fired_ += rest.size();
    route(rest);
    return true;
  }
  if (outbox_ && (outbox_->is_full() || (reducer_ && reducer_->is_full()))) return false;
  if (const MutableStates given = work_.given.take(); !given.empty()) {
    route(given);
    return true;
  }
  return expand_batch();
}

bool Worker::expand_batch() {
  if (!work_.finishes_tasks && work_.control.stopped()) task_ = {};
  if (task_.size() == 0 && !take_task()) return false;
  const States parents = task_states_.slice(0, work_.batch_size);
  const Segment ids{task_.begin, task_.begin + parents.size()};
  task_.begin = ids.end;
  task_states_ = task_states_.slice(parents.size(), task_.size());
  reduce(ids, parents, stepper_->expand(parents));
  return true;
}

bool Worker::take_task() {
  inserter_.publish_counts(std::exchange(fired_, 0));
  if (!work_.has_parents()) return false;
  if (work_.control.stopped() || std::chrono::steady_clock::now() >= work_.pause_at) {
    work_.halted = true;
    return false;
  }
  task_ = work_.parents.take();
  if (task_.size() > 0) task_states_ = work_.visited.read(task_, task_buffer_);
  return task_.size() > 0;
}

void Worker::reduce(Segment ids, States parents, const Expansion& expansion) {
  const bool initial = parents.empty();
  assert(expansion.edges.size() == expansion.successors.size());
  assert(expansion.successors.empty() || expansion.successors.width() == work_.visited.width());
  assert(initial || expansion.moved.size() >= parents.size());
  assert(initial || std::ranges::all_of(expansion.edges, [&](Edge edge) { return edge.parent < parents.size(); }));
  observer_.expanded(*stepper_, parents, expansion, initial ? 0 : work_.depth - 1);
  if (!initial) fired_ += expansion.fired;
  parents_ = ids;
  expansion_ = expansion;
  // On disk it cannot be told at once whether a successor is new, so then no step is left out.
  if (!reducer_ || initial || work_.visited.has_spilled()) {
    route(expansion.successors);
    return;
  }
  const MutableStates chosen = reducer_->first_round(parents, expansion);
  fired_ -= expansion.successors.size() - chosen.size();
  route(chosen, reducer_->chosen_by());
}

void Worker::route(MutableStates successors, std::span<const StubbornReducer::Parent> proviso_parents) {
  // Edges and the reduction need the id of every successor.
  if (recorder_ == nullptr && !reducer_) successors = cache_.drop_known(successors);
  stepper_->canonicalize(successors);
  if (outbox_) {
    outbox_->add(successors);
    if (reducer_) outbox_->list_askers(successors, proviso_parents);
  } else {
    inserter_.hold(successors);
    askers_ = proviso_parents;
  }
}

bool Worker::store() {
  if (!inserter_.insert()) return false;
  const std::span<const StateId> ids = inserter_.ids();
  if (reducer_ && !work_.visited.has_spilled()) {
    for (std::size_t i = 0; i < askers_.size(); ++i) {
      if (work_.frontier.contains(ids[i])) reducer_->note_progress(askers_[i]);
    }
    for (std::size_t i = 0; i < answers_.size(); ++i) answers_[i] = work_.frontier.contains(ids[i]) ? 1 : 0;
  }
  if (recorder_ != nullptr && parents_.size() > 0) recorder_->add(parents_, expansion_, ids);
  parents_ = {};
  askers_ = {};
  answers_ = {};
  return true;
}

void Worker::take_answers(std::span<std::span<const Word>> answers) {
  if (!reducer_) return;
  outbox_->take_answers(answers, *reducer_);
  has_answers_ = reducer_->has_open_parents();
}

}  // namespace weft::explorer
