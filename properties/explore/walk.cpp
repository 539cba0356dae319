#include "properties/explore/walk.h"

#include <algorithm>

#include "properties/traces/validate.h"

namespace weft::properties {
namespace {

lts::State last_of(const Path& path) { return path.empty() ? lts::State() : path.back().to; }

}  // namespace

Walk::Walk(const CheckContext& context) : context_(context), model_(context.system.replayer()), checker_(context) {
  look();
}

Trace Walk::trace() const { return trace_of({context_}, path_, failed_); }

std::optional<lts::Datum> Walk::state() {
  return path_.empty() ? std::nullopt : std::optional(model_->describe_state(path_.back().to));
}

lts::StepDescription Walk::describe_failing(std::size_t option) {
  return model_->describe_fault(last_of(path_), faults_[option - moves_.size()]).first;
}

Trace Walk::preview(std::size_t option) {
  std::vector<TraceStep> steps;
  if (!path_.empty()) steps.push_back({.state = state()});
  if (option < moves_.size()) {
    const Move& move = moves_[option];
    steps.push_back({model_->describe_step(last_of(path_), move.step, move.to), model_->describe_state(move.to)});
  } else {
    steps.push_back({describe_failing(option)});
  }
  return Trace(std::move(steps));
}

void Walk::take(std::size_t option) {
  if (option < moves_.size()) {
    path_.push_back(moves_[option]);
    taken_.push_back(option);
    look();
    return;
  }
  const auto fail = [&] {
    failed_ = describe_failing(option);
    const lts::Fault fault = faults_[option - moves_.size()];
    record_violation({.kind = Candidate::Kind::FailingStep,
                      .entry = context_.table.entry_of(fault),
                      .fault = fault,
                      .is_real = true});
  };
  for (context_.unless_refuted(fail); context_.speculation().is_refuted(); context_.unless_refuted(fail)) widen();
  moves_.clear();
  faults_.clear();
}

bool Walk::undo() {
  if (steps() == 0) return false;
  path_.resize(steps() - 1);
  taken_.resize(path_.size());
  failed_.reset();
  look();
  return true;
}

void Walk::look() {
  context_.unless_refuted([&] { find_options(); });
  widen();
}

/// If the states have turned out too narrow, the same options are taken again with wider ones.
void Walk::widen() {
  while (context_.speculation().is_refuted()) {
    verdict_ = {};
    model_.reset();
    context_.abandon_speculation();
    model_ = context_.system.replayer();
    path_.clear();
    context_.unless_refuted([&] {
      for (find_options(); path_.size() < taken_.size(); find_options())
        path_.push_back(moves_.at(taken_[path_.size()]));
    });
  }
}

void Walk::find_options() {
  const StateChecker::Result seen = checker_.check(*model_, last_of(path_));
  const auto is_step = [&](const lts::Fault& fault) { return !fault.in_guard || path_.empty(); };
  faults_.clear();
  std::ranges::copy_if(seen.next.faults, std::back_inserter(faults_), [&](const lts::Fault& fault) {
    return is_step(fault) && context_.table[context_.table.entry_of(fault)].checked;
  });
  moves_.clear();
  for (std::size_t i = 0; i < seen.next.edges.size(); ++i) {
    // A step that refutes an assertion goes on, but is offered only as the failure that it is.
    const lts::StepId step = seen.next.edges[i].step;
    const auto is_this = [&](const auto& edge) { return edge.step == step; };
    const auto failing =
        std::ranges::count_if(faults_, [&](const auto& each) { return each.property && is_this(each.edge); });
    if (failing == 0 || failing < std::ranges::count_if(seen.next.edges, is_this))
      moves_.push_back({step, lts::copy_of(seen.next.successors[i])});
  }
  verdict_ = context_.open_verdict();
  verdict_.counts = {path_.size(), std::max<std::size_t>(path_.size(), 1) - 1,
                     std::max<std::size_t>(path_.size(), 1) - 1};
  if (!seen.candidates.empty() && seen.candidates.front().kind != Candidate::Kind::FailingStep)
    record_violation(seen.candidates.front());
}

void Walk::record_violation(const Candidate& candidate) {
  record(verdict_, context_.table.failed(candidate, as_witnessed(validate({context_}, path_, candidate))));
}

}  // namespace weft::properties
