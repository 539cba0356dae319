#include "explorer/backends/cpu/worker.h"

#include <cassert>
#include <utility>

namespace weft::explorer {

Worker::Worker(Workload& work, std::size_t thread, std::unique_ptr<Stepper> stepper, Observer& observer,
               Graph::Recorder* recorder, std::unique_ptr<Outbox> outbox)
    : work_(work),
      thread_(thread),
      stepper_(std::move(stepper)),
      observer_(observer),
      recorder_(recorder),
      outbox_(std::move(outbox)),
      cache_(work.visited.width()) {}

void Worker::work() {
  // The states may have moved while room was made.
  if (has_task()) task_states_ = work_.visited.read(task_, task_buffer_);
  while (store_successors() && take_more()) continue;
  close_segment();
  publish_counts();
}

bool Worker::take_more() {
  if (const Arrival arrival = work_.arrivals.take(); !arrival.states.empty()) {
    hold(arrival.states);
    answers_ = arrival.answers;
    return true;
  }
  if (work_.arrivals_only) return false;
  if (reducer_ && (outbox_ ? std::exchange(has_answers_, false) : reducer_->has_open_parents())) {
    const MutableStates rest = reducer_->second_round();
    fired_ += rest.size();
    prepare(rest);
    return true;
  }
  if (outbox_ && (outbox_->is_full() || (reducer_ && reducer_->is_full()))) return false;
  if (const MutableStates restored = work_.restored.take(); !restored.empty()) {
    prepare(restored);
    return true;
  }
  if (!work_.finishes_tasks && work_.control.stopped()) task_ = {};
  if (!has_task() && !take_task()) return false;
  const States parents = task_states_.slice(0, work_.batch_size);
  const Segment ids{task_.begin, task_.begin + parents.size()};
  task_.begin = ids.end;
  task_states_ = task_states_.slice(parents.size(), task_.size());
  accept(ids, parents, stepper_->expand(parents));
  return true;
}

bool Worker::take_task() {
  publish_counts();
  if (!work_.has_parents()) return false;
  if (work_.control.stopped() || std::chrono::steady_clock::now() >= work_.pause_at) {
    work_.halted = true;
    return false;
  }
  task_ = work_.parents.take();
  if (has_task()) task_states_ = work_.visited.read(task_, task_buffer_);
  return has_task();
}

void Worker::accept(Segment ids, States parents, const Expansion& expansion) {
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
    prepare(expansion.successors);
    return;
  }
  const MutableStates chosen = reducer_->first_round(parents, expansion);
  fired_ -= expansion.successors.size() - chosen.size();
  prepare(chosen, reducer_->chosen_by());
}

void Worker::prepare(MutableStates successors, std::span<const StubbornReducer::Parent> askers) {
  // Edges and the reduction need the id of every successor.
  if (recorder_ == nullptr && !reducer_) successors = cache_.drop_known(successors);
  stepper_->canonicalize(successors);
  if (outbox_) {
    outbox_->add(successors);
    if (reducer_) outbox_->list_askers(successors, askers);
  } else {
    hold(successors);
    askers_ = askers;
  }
}

void Worker::hold(States states) {
  pending_ = states;
  stored_ = 0;
  askers_ = {};
  answers_ = {};
  if (ids_.size() < states.size()) ids_.resize(states.size());
}

bool Worker::store_successors() {
  if (!store_pending()) return false;
  if (reducer_ && !work_.visited.has_spilled()) {
    for (std::size_t i = 0; i < askers_.size(); ++i) {
      if (work_.frontier.contains(ids_[i])) reducer_->note_progress(askers_[i]);
    }
    for (std::size_t i = 0; i < answers_.size(); ++i) answers_[i] = work_.frontier.contains(ids_[i]) ? 1 : 0;
  }
  if (recorder_ != nullptr && parents_.size() > 0) recorder_->add(parents_, expansion_, ids_);
  parents_ = {};
  hold({});
  return true;
}

void Worker::take_answers(std::span<std::span<const Word>> answers) {
  if (!reducer_) return;
  outbox_->take_answers(answers, *reducer_);
  has_answers_ = reducer_->has_open_parents();
}

bool Worker::store_pending() {
  while (blocked()) {
    const States rest = pending_.slice(stored_, pending_.size());
    if (DiskStore* const spill = work_.visited.spill()) {
      spill->offer(thread_, rest);
      stored_ += rest.size();
      break;
    }
    Store& store = *work_.visited.store();
    if (chunk_.size() == 0) {
      close_segment();
      chunk_ = store.take_chunk();
      unreported_ = chunk_.begin;
    }
    const std::size_t done = chunk_.size() == 0 ? 0 : store.insert(rest, chunk_, std::span(ids_).subspan(stored_));
    if (done == 0) return false;
    stored_ += done;
  }
  return true;
}

/// Hands over the states stored since the last call, while they are still in the cache.
void Worker::close_segment() {
  const Segment fresh{std::exchange(unreported_, chunk_.begin), chunk_.begin};
  if (fresh.size() > 0) report(work_.visited.read(fresh, fresh_buffer_), fresh.begin);
}

void Worker::drop_duplicates(std::size_t partition) {
  work_.visited.spill()->drop_duplicates(partition, [&](States fresh, StateId first) { report(fresh, first); });
  publish_counts();
}

void Worker::report(States fresh, StateId first) {
  found_.push_back({first, first + fresh.size()});
  discovered_ += fresh.size();
  for (std::size_t done = 0; done < fresh.size() && !work_.is_restoring; done += work_.batch_size)
    observer_.discovered(*stepper_, fresh.slice(done, work_.batch_size), first + done, work_.depth);
}

void Worker::publish_counts() {
  if (discovered_ > 0) work_.control.reach_depth(work_.depth);
  work_.control.count(std::exchange(discovered_, 0), std::exchange(fired_, 0));
}

}  // namespace weft::explorer
