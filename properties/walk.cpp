#include "properties/walk.h"

#include <algorithm>

#include "properties/replay.h"

namespace weft::properties {
namespace {

explorer::State last_of(const Path& path) { return path.empty() ? explorer::State() : path.back().to; }

}  // namespace

Walk::Walk(explorer::System& system, const CheckOptions& options)
    : system_(system), options_(options), model_(system.replayer()), judge_(system, options) {
  look();
}

TraceStep Walk::describe_option(std::size_t option) {
  if (option < moves_.size()) return describe(*model_, last_of(path_), moves_[option]);
  return {model_->describe_fault(last_of(path_), faults_[option - moves_.size()]).first};
}

void Walk::take(std::size_t option) {
  trace_.push_back(describe_option(option));
  if (option < moves_.size()) {
    path_.push_back(moves_[option]);
    look();
    return;
  }
  const explorer::Fault fault = faults_[option - moves_.size()];
  lose({.kind = Finding::Kind::FailingStep,
        .subject = judge_.docket().subject_of(fault),
        .fault = fault,
        .is_real = true});
  moves_.clear();
  faults_.clear();
}

bool Walk::undo() {
  if (trace_.empty()) return false;
  trace_.pop_back();
  path_.resize(trace_.size());
  look();
  return true;
}

void Walk::look() {
  const Judge::Look seen = judge_.look(*model_, last_of(path_));
  const auto is_step = [&](const explorer::Fault& fault) { return !fault.in_guard || path_.empty(); };
  faults_.clear();
  std::ranges::copy_if(seen.next.faults, std::back_inserter(faults_), [&](const explorer::Fault& fault) {
    return is_step(fault) && judge_.docket()[judge_.docket().subject_of(fault)].open;
  });
  moves_.clear();
  for (std::size_t i = 0; i < seen.next.edges.size(); ++i) {
    // A step that refutes an assertion goes on, but is offered only as the failure that it is.
    const explorer::StepId step = seen.next.edges[i].step;
    const auto is_this = [&](const auto& edge) { return edge.step == step; };
    const auto failing =
        std::ranges::count_if(faults_, [&](const auto& each) { return each.property && is_this(each.edge); });
    if (failing < std::ranges::count_if(seen.next.edges, is_this))
      moves_.push_back({step, explorer::copy_of(seen.next.successors[i])});
  }
  verdict_ = open_verdict(system_, options_);
  verdict_.counts = {path_.size(), std::max<std::size_t>(path_.size(), 1) - 1,
                     std::max<std::size_t>(path_.size(), 1) - 1};
  if (!seen.findings.empty() && seen.findings.front().kind != Finding::Kind::FailingStep) lose(seen.findings.front());
}

void Walk::lose(const Finding& finding) {
  record(verdict_, judge_.docket()[finding.subject], as_witnessed(replay(system_, path_, finding)));
}

}  // namespace weft::properties
