#include "properties/driver/search_run.h"

#include <algorithm>
#include <new>
#include <stdexcept>
#include <utility>

#include "explorer/backends/cpu/path.h"
#include "properties/driver/decide.h"
#include "properties/driver/statistics.h"
#include "properties/traces/trace_limits.h"

namespace weft::properties {

using explorer::Limit;
using lts::Flaw;
using Kind = lts::Property::Kind;

SearchRun::SearchRun(const CheckContext& context, const explorer::Interference* interference)
    : context_(context),
      system_(context.system),
      properties_(system_.properties()),
      options_(context.options),
      control_(context.control),
      is_reduced_(context.plan.effort > 0),
      has_interference_(interference != nullptr),
      table_(system_, options_),
      budget_(context.budget),
      labels_(properties_, table_.on_graph(), budget_),
      graph_(budget_),
      search_(system_, add_monitors(), budget_, control_, search_options()),
      por_(system_, table_, options_, !is_reduced_ && !context.plan.seeks_shortest, budget_) {
  if (interference != nullptr) search_.reduce(*interference);
}

std::vector<explorer::Observer*> SearchRun::add_monitors() {
  std::vector<explorer::Observer*> observers(options_.threads);
  for (auto& observer : observers) observer = &monitors_.emplace_back(table_, labels_);
  for (Monitor& monitor : monitors_) {
    // Whoever resumes the search may want them.
    if (options_.statistics != Detail::None || context_.checkpointer != nullptr) monitor.count_steps(steps_of(system_));
    // One long step can keep the round from ever ending.
    if (!system_.has_unproven_reduction()) monitor.notify(std::bind_front(&SearchRun::make_known, this));
  }
  return observers;
}

bool SearchRun::has_graph() const { return std::ranges::count(table_.on_graph(), true) > 0; }

explorer::SearchOptions SearchRun::search_options() {
  return {has_graph() ? &graph_ : nullptr, options_.scale.compression, options_.scale.spill, &context_.comm,
          context_.checkpointer != nullptr};
}

void SearchRun::run(Verdict& verdict) {
  bool complete = false;
  try {
    complete = explore();
    search_.seal();
    if (system_.reduction_failed() || successor_ || is_misguided_) return;
    if (complete) decide_safety(table_);
    if (complete && has_graph()) {
      graph_.index(search_.id_bound());
      decide_liveness(table_,
                      {search_, graph_, labels_, budget_, control_, std::bind_front(&SearchRun::make_known, this)});
    }
    if (const auto fairness = system_.fairness(); fairness && complete) verdict.assumptions.push_back(*fairness);
  } catch (const std::bad_alloc&) {
    // The other ranks would not know.
    if (context_.comm.size() > 1) throw;
    control_.stop(Limit::Memory);
    search_.seal();
    merge_candidates();
  }
  verdict.storage = storage();
  if (is_reduced_) {
    verdict.assumptions.emplace_back(has_interference_ && !verdict.storage.spilled
                                         ? "partial-order reduction"
                                         : "partial-order reduction, for a first part of the search");
  }
  if (const auto note = por_.note()) verdict.assumptions.push_back(*note);
  const Coverage coverage = of_all_ranks(own_coverage());
  decide_coverage(table_, coverage, complete, verdict);
  const bool is_vacuous = complete && decide_vacuity(table_, coverage, search_.levels() > 0);
  if (!trace_candidates()) return;
  verdict.statistics = statistics_of(system_, search_, coverage.taken, options_.statistics, control_);
  if (const Candidate* first = table_.first_candidate()) verdict.violation = table_[first->subject].violation;
  if (verdict.violation) {
    verdict.outcome = Outcome::Violated;
  } else if (is_vacuous) {
    verdict.limit = Limit::Vacuous;
  } else if (complete) {
    verdict.outcome = Outcome::Verified;
  }
  verdict.properties = table_.verdicts();
  verdict.runs_cut = complete && table_.any_step_failed();
}

Storage SearchRun::storage() const {
  Storage storage{.compressed = context_.comm.any(search_.was_compressed()),
                  .spilled = context_.comm.any(search_.has_spilled()),
                  .has_graph = has_graph()};
  for (std::string& trouble : context_.comm.gather(search_.trouble())) {
    if (!trouble.empty()) storage.troubles = {std::move(trouble)};
  }
  return storage;
}

bool SearchRun::explore() {
  Checkpointer* const checkpointer = context_.checkpointer;
  const std::optional<SavedFindings> saved = checkpointer == nullptr ? std::nullopt : checkpointer->saved();
  if (saved ? !resume(*checkpointer, *saved) : !begin_level()) return false;
  while (true) {
    const Progress progress = finish_level();
    if (progress == Progress::Deeper && checkpointer != nullptr && !checkpointer->revalidate(search_, table_))
      is_misguided_ = is_reduced_;
    const Candidate* const first = table_.first_candidate();
    if (is_misguided_ || system_.reduction_failed() || (first != nullptr && is_reduced_)) return false;
    if (progress != Progress::Deeper) return progress == Progress::Exhausted && (options_.all || first == nullptr);
    if (first != nullptr && is_final(*first) && (!options_.all || table_.all_violated())) return false;
    if (!begin_level()) return false;
  }
}

/// A checkpoint is always of a level that has begun.
bool SearchRun::resume(Checkpointer& checkpointer, const SavedFindings& notes) {
  if (!checkpointer.restore(search_)) return false;
  for (const std::size_t property : notes.closed) table_[property].open = false;
  for (const Candidate& candidate : notes.candidates) table_[candidate.subject].candidate = candidate;
  waive_closed_cases();
  if (context_.comm.rank() == 0) restored_ = notes.coverage;
  at_snapshot_ = own_coverage();

  // The choice of a partial-order reduction rests on the sizes of all levels.
  successor_ = por_.review(0);
  std::uint64_t states = 0;
  for (const std::uint64_t size : search_.level_sizes()) {
    if (!successor_) successor_ = por_.review(states += size);
  }
  if (!notes.candidates.empty()) successor_.reset();
  return !successor_;
}

bool SearchRun::begin_level() {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (table_[i].candidate) table_[i].open = false;
  }
  waive_closed_cases();
  if (table_.first_candidate() == nullptr) successor_ = por_.review(control_.counts().states);
  return !successor_;
}

void SearchRun::waive_closed_cases() {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (!table_[i].open && properties_[i].kind == Kind::OfSteps) system_.waive(static_cast<lts::PropertyId>(i));
  }
}

SearchRun::Progress SearchRun::finish_level() {
  if (options_.max_depth && search_.levels() > *options_.max_depth) control_.stop(Limit::Depth);
  Checkpointer* const checkpointer = context_.checkpointer;
  while (true) {
    // A search whose reduction has failed is not worth saving, but it ends its level, to find the same evidence always.
    const bool saves = checkpointer != nullptr && !checkpointer->is_revalidating() && !system_.reduction_failed();
    const Progress progress = search_.work(saves ? checkpointer->due() : Checkpointer::Clock::time_point::max());
    merge_candidates();
    if (checkpointer != nullptr && progress != Progress::Broken) at_snapshot_ = own_coverage();
    if (progress == Progress::Deeper || progress == Progress::Exhausted) return progress;
    if (saves && !system_.reduction_failed() && search_.snapshot().levels > 0) {
      SavedFindings all = notes();
      all.coverage = of_all_ranks(at_snapshot_);
      all.known = context_.known().candidates();
      checkpointer->save(search_, all.text(table_));
    }
    if (progress != Progress::Paused) return progress;
  }
}

void SearchRun::merge_candidates() {
  for (Monitor& monitor : monitors_) monitor.hand_over(table_);
  if (context_.comm.size() > 1) exchange_candidates();
  for (std::size_t i = 0; i < table_.size(); ++i) {
    if (const std::optional<Candidate>& candidate = table_[i].candidate; candidate && is_certain(*candidate))
      make_known(*candidate);
  }
}

void SearchRun::exchange_candidates() {
  const bool has_news = has_candidate() || system_.reduction_failed();
  for (const std::string& text : context_.comm.gather(has_news ? notes().text(table_) : "")) {
    if (text.empty()) continue;
    SavedFindings news = SavedFindings::parse(text, table_);
    for (Candidate& candidate : news.candidates) {
      std::optional<Candidate>& first = table_[candidate.subject].candidate;
      keep_first(first, std::move(candidate));
    }
    if (!news.evidence.empty()) system_.accept_evidence(news.evidence);
  }
}

/// While the reduction has passed its check in every state expanded, each stored state stands for a reachable one. But
/// code that is run in all orders at once may fail where the real order does not.
bool SearchRun::is_certain(const Candidate& candidate) const {
  return !system_.reduction_failed() && !(candidate.is_fault() && system_.has_unproven_reduction());
}

void SearchRun::make_known(const Candidate& candidate) const {
  context_.known().add(candidate, table_.failed(candidate, table_.without_trace(candidate)));
}

bool SearchRun::is_final(const Candidate& candidate) const {
  const bool has_races = std::ranges::count(properties_, Flaw::DataRace, &lts::Property::flaw) > 0;
  return candidate.steps() + 1 < search_.levels() ||
         candidate.kind < (has_races ? Candidate::Kind::Race : Candidate::Kind::FailingGuard);
}

Coverage SearchRun::own_coverage() const {
  Coverage coverage = restored_;
  for (std::size_t thread = 0; thread < monitors_.size(); ++thread) {
    coverage.add(monitors_[thread].coverage());
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (search_.stepper(thread).met_in_passing(static_cast<lts::PropertyId>(i)))
        coverage.met[i].assign(coverage.met[i].size(), true);
    }
  }
  return coverage;
}

Coverage SearchRun::of_all_ranks(const Coverage& own) const {
  if (context_.comm.size() == 1) return own;
  Coverage all;
  for (const std::string& text : context_.comm.gather(SavedFindings{.coverage = own}.text(table_)))
    all.add(SavedFindings::parse(text, table_).coverage);
  return all;
}

SavedFindings SearchRun::notes() const {
  SavedFindings notes{.plan = context_.plan, .evidence = system_.evidence()};
  for (std::size_t i = 0; i < table_.size(); ++i) {
    if (i < properties_.size() && !table_[i].open) notes.closed.push_back(i);
    if (const std::optional<Candidate>& candidate = table_[i].candidate) notes.candidates.push_back(*candidate);
  }
  return notes;
}

bool SearchRun::trace_candidates() {
  const Candidate* const first = table_.first_candidate();
  if (system_.reduction_failed()) return false;
  if (first == nullptr) return true;
  control_.enter(explorer::Control::Phase::Tracing);
  const bool was_stopped = context_.comm.agree(control_) != Limit::None;
  std::vector<const Candidate*> wanted;
  for (std::size_t i = 0; i < table_.size(); ++i) {
    const std::optional<Candidate>& candidate = table_[i].candidate;
    if (candidate && (options_.all || i == first->subject || candidate->kind >= Candidate::Kind::Unreached))
      wanted.push_back(&*candidate);
  }
  // If a limit comes, the trace to have is the one that is shown.
  std::ranges::sort(wanted, [](const Candidate* a, const Candidate* b) { return a->precedes(*b); });
  TraceLimits limits(control_, options_.max_memory);
  for (const Candidate* candidate : wanted) {
    std::optional<Violation> violation = trace(*candidate, {system_, options_.traces, [&] { limits.poll(); }});
    if (!violation) {
      control_.enter(explorer::Control::Phase::Searching);
      return false;
    }
    const bool is_of_a_run = candidate->kind < Candidate::Kind::Unreached;
    violation->shortest =
        !(is_of_a_run && is_reduced_) && (!was_stopped || (is_of_a_run && candidate->steps() + 1 < search_.levels()));
    context_.known().add(*candidate, table_.failed(*candidate, *violation));
    table_[candidate->subject].violation = std::move(violation);
    table_[candidate->subject].outcome = Outcome::Violated;
  }
  return true;
}

std::optional<Violation> SearchRun::trace(const Candidate& candidate, const Tracing& tracing) {
  std::optional<Violation> violation;
  explorer::Control own;
  own.stop(explorer::until_limit([&] {
    const auto path = candidate.state.empty() ? std::vector<lts::State>{}
                                              : path_to(search_, candidate.state, candidate.depth, tracing.poll);
    violation = validate(tracing, path, candidate);
  }));
  const Limit limit = context_.comm.agree(own);
  if (limit == Limit::None && violation) return violation;
  control_.stop(limit);
  if (limit == Limit::None || !is_certain(candidate)) system_.suspect(candidate.state);
  if (system_.reduction_failed()) return std::nullopt;
  if (limit == Limit::None) throw std::logic_error("a counterexample does not replay");
  make_known(candidate);
  Violation untraced = table_.without_trace(candidate);
  explain_without_trace(system_, candidate, limit, untraced);
  return untraced;
}

}  // namespace weft::properties
