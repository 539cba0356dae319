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

using explorer::Flaw;
using explorer::Limit;
using Kind = explorer::Property::Kind;

Attempt::Attempt(const Inquiry& inquiry, const explorer::Interference* interference)
    : inquiry_(inquiry),
      system_(inquiry.system),
      properties_(system_.properties()),
      options_(inquiry.options),
      control_(inquiry.control),
      is_reduced_(inquiry.stage.effort > 0),
      has_interference_(interference != nullptr),
      docket_(system_, options_),
      budget_(inquiry.budget),
      labels_(properties_, docket_.on_graph(), budget_),
      graph_(budget_),
      search_(system_, add_monitors(), budget_, control_, search_options()),
      por_(system_, docket_, options_, !is_reduced_ && !inquiry.stage.seeks_shortest, budget_) {
  if (interference != nullptr) search_.reduce(*interference);
}

std::vector<explorer::Observer*> Attempt::add_monitors() {
  std::vector<explorer::Observer*> observers(options_.threads);
  for (auto& observer : observers) observer = &monitors_.emplace_back(docket_, labels_);
  for (Monitor& monitor : monitors_) {
    // Whoever resumes the search may want them.
    if (options_.statistics != Detail::None || inquiry_.keeper != nullptr) monitor.count_steps(steps_of(system_));
    // One long step can keep the round from ever ending.
    if (!system_.has_unproven_reduction()) monitor.notify(std::bind_front(&Attempt::make_known, this));
  }
  return observers;
}

bool Attempt::has_graph() const { return std::ranges::count(docket_.on_graph(), true) > 0; }

explorer::SearchOptions Attempt::search_options() {
  return {has_graph() ? &graph_ : nullptr, options_.scale.compression, options_.scale.spill, &inquiry_.team,
          inquiry_.keeper != nullptr};
}

void Attempt::run(Verdict& verdict) {
  bool complete = false;
  try {
    complete = explore();
    search_.seal();
    if (system_.reduction_failed() || successor_ || is_misguided_) return;
    if (complete) rule_on_safety(docket_);
    if (complete && has_graph()) {
      graph_.index(search_.id_bound());
      rule_on_liveness(docket_,
                       {search_, graph_, labels_, budget_, control_, std::bind_front(&Attempt::make_known, this)});
    }
    if (const auto fairness = system_.fairness(); fairness && complete) verdict.assumptions.push_back(*fairness);
  } catch (const std::bad_alloc&) {
    // The other ranks would not know.
    if (inquiry_.team.size() > 1) throw;
    control_.stop(Limit::Memory);
    search_.seal();
    confer();
  }
  verdict.storage = storage();
  if (is_reduced_) {
    verdict.assumptions.emplace_back(has_interference_ && !verdict.storage.spilled
                                         ? "partial-order reduction"
                                         : "partial-order reduction, for a first part of the search");
  }
  if (const auto note = por_.note()) verdict.assumptions.push_back(*note);
  const Tally tally = of_all_ranks(own_tally());
  rule_on_what_was_met(docket_, tally, complete, verdict);
  const bool is_vacuous = complete && rule_on_vacuity(docket_, tally, search_.levels() > 0);
  if (!trace_findings()) return;
  verdict.statistics = take_census(system_, search_, tally.taken, options_.statistics, control_);
  if (const Finding* first = docket_.first_finding()) verdict.violation = docket_[first->subject].violation;
  if (verdict.violation) {
    verdict.outcome = Outcome::Violated;
  } else if (is_vacuous) {
    verdict.limit = Limit::Vacuous;
  } else if (complete) {
    verdict.outcome = Outcome::Verified;
  }
  verdict.properties = docket_.verdicts();
  verdict.runs_cut = complete && docket_.any_step_failed();
}

Storage Attempt::storage() const {
  Storage storage{.compressed = inquiry_.team.any(search_.was_compressed()),
                  .spilled = inquiry_.team.any(search_.has_spilled()),
                  .has_graph = has_graph()};
  for (std::string& trouble : inquiry_.team.gather(search_.trouble())) {
    if (!trouble.empty()) storage.troubles = {std::move(trouble)};
  }
  return storage;
}

bool Attempt::explore() {
  Keeper* const keeper = inquiry_.keeper;
  const std::optional<Notes> saved = keeper == nullptr ? std::nullopt : keeper->saved();
  if (saved ? !resume(*keeper, *saved) : !begin_level()) return false;
  while (true) {
    const Progress progress = finish_level();
    if (progress == Progress::Deeper && keeper != nullptr && !keeper->revalidate(search_, docket_))
      is_misguided_ = is_reduced_;
    const Finding* const first = docket_.first_finding();
    if (is_misguided_ || system_.reduction_failed() || (first != nullptr && is_reduced_)) return false;
    if (progress != Progress::Deeper) return progress == Progress::Exhausted && (options_.all || first == nullptr);
    if (first != nullptr && is_final(*first) && (!options_.all || docket_.all_lost())) return false;
    if (!begin_level()) return false;
  }
}

/// A checkpoint is always of a level that has begun.
bool Attempt::resume(Keeper& keeper, const Notes& notes) {
  if (!keeper.restore(search_)) return false;
  for (const std::size_t property : notes.closed) docket_[property].open = false;
  for (const Finding& finding : notes.findings) docket_[finding.subject].finding = finding;
  waive_closed_cases();
  if (inquiry_.team.rank() == 0) restored_ = notes.tally;
  at_cut_ = own_tally();

  // The choice of a partial-order reduction rests on the sizes of all levels.
  successor_ = por_.review(0);
  std::uint64_t states = 0;
  for (const std::uint64_t size : search_.level_sizes()) {
    if (!successor_) successor_ = por_.review(states += size);
  }
  if (!notes.findings.empty()) successor_.reset();
  return !successor_;
}

bool Attempt::begin_level() {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (docket_[i].finding) docket_[i].open = false;
  }
  waive_closed_cases();
  if (docket_.first_finding() == nullptr) successor_ = por_.review(control_.counts().states);
  return !successor_;
}

void Attempt::waive_closed_cases() {
  for (std::size_t i = 0; i < properties_.size(); ++i) {
    if (!docket_[i].open && properties_[i].kind == Kind::OfSteps) system_.waive(static_cast<explorer::PropertyId>(i));
  }
}

Attempt::Progress Attempt::finish_level() {
  if (options_.max_depth && search_.levels() > *options_.max_depth) control_.stop(Limit::Depth);
  Keeper* const keeper = inquiry_.keeper;
  while (true) {
    // A search whose reduction has failed is not worth saving, but it ends its level, to find the same evidence always.
    const bool saves = keeper != nullptr && !keeper->is_revalidating() && !system_.reduction_failed();
    const Progress progress = search_.work(saves ? keeper->due() : Keeper::Clock::time_point::max());
    confer();
    if (keeper != nullptr && progress != Progress::Broken) at_cut_ = own_tally();
    if (progress == Progress::Deeper || progress == Progress::Exhausted) return progress;
    if (saves && !system_.reduction_failed() && search_.cut().levels > 0) {
      Notes all = notes();
      all.tally = of_all_ranks(at_cut_);
      all.known = inquiry_.known().findings();
      keeper->save(search_, all.text(docket_));
    }
    if (progress != Progress::Paused) return progress;
  }
}

void Attempt::confer() {
  for (Monitor& monitor : monitors_) monitor.hand_over(docket_);
  if (inquiry_.team.size() > 1) exchange_findings();
  for (std::size_t i = 0; i < docket_.size(); ++i) {
    if (const std::optional<Finding>& finding = docket_[i].finding; finding && is_certain(*finding))
      make_known(*finding);
  }
}

void Attempt::exchange_findings() {
  const bool has_news = has_finding() || system_.reduction_failed();
  for (const std::string& text : inquiry_.team.gather(has_news ? notes().text(docket_) : "")) {
    if (text.empty()) continue;
    Notes news = Notes::parse(text, docket_);
    for (Finding& finding : news.findings) {
      std::optional<Finding>& first = docket_[finding.subject].finding;
      keep_first(first, std::move(finding));
    }
    if (!news.evidence.empty()) system_.accept_evidence(news.evidence);
  }
}

/// While the reduction has passed its check in every state expanded, each stored state stands for a reachable one. But
/// code that is run in all orders at once may fail where the real order does not.
bool Attempt::is_certain(const Finding& finding) const {
  return !system_.reduction_failed() && !(finding.is_fault() && system_.has_unproven_reduction());
}

void Attempt::make_known(const Finding& finding) const {
  inquiry_.known().add(finding, docket_.failed(finding, docket_.without_trace(finding)));
}

bool Attempt::is_final(const Finding& finding) const {
  const bool has_races = std::ranges::count(properties_, Flaw::DataRace, &explorer::Property::flaw) > 0;
  return finding.steps() + 1 < search_.levels() ||
         finding.kind < (has_races ? Finding::Kind::Race : Finding::Kind::FailingGuard);
}

Tally Attempt::own_tally() const {
  Tally tally = restored_;
  for (std::size_t thread = 0; thread < monitors_.size(); ++thread) {
    tally.add(monitors_[thread].tally());
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      if (search_.stepper(thread).met_in_passing(static_cast<explorer::PropertyId>(i)))
        tally.met[i].assign(tally.met[i].size(), true);
    }
  }
  return tally;
}

Tally Attempt::of_all_ranks(const Tally& own) const {
  if (inquiry_.team.size() == 1) return own;
  Tally all;
  for (const std::string& text : inquiry_.team.gather(Notes{.tally = own}.text(docket_)))
    all.add(Notes::parse(text, docket_).tally);
  return all;
}

Notes Attempt::notes() const {
  Notes notes{.stage = inquiry_.stage, .evidence = system_.evidence()};
  for (std::size_t i = 0; i < docket_.size(); ++i) {
    if (i < properties_.size() && !docket_[i].open) notes.closed.push_back(i);
    if (const std::optional<Finding>& finding = docket_[i].finding) notes.findings.push_back(*finding);
  }
  return notes;
}

bool Attempt::trace_findings() {
  const Finding* const first = docket_.first_finding();
  if (system_.reduction_failed()) return false;
  if (first == nullptr) return true;
  control_.enter(explorer::Control::Phase::Tracing);
  const bool was_stopped = inquiry_.team.agree(control_) != Limit::None;
  std::vector<const Finding*> wanted;
  for (std::size_t i = 0; i < docket_.size(); ++i) {
    const std::optional<Finding>& finding = docket_[i].finding;
    if (finding && (options_.all || i == first->subject || finding->kind >= Finding::Kind::Unreached))
      wanted.push_back(&*finding);
  }
  // If a limit comes, the trace to have is the one that is shown.
  std::ranges::sort(wanted, [](const Finding* a, const Finding* b) { return a->precedes(*b); });
  TraceLimits limits(control_, options_.max_memory);
  for (const Finding* finding : wanted) {
    std::optional<Violation> violation = trace(*finding, {system_, options_.traces, [&] { limits.poll(); }});
    if (!violation) {
      control_.enter(explorer::Control::Phase::Searching);
      return false;
    }
    const bool is_of_a_run = finding->kind < Finding::Kind::Unreached;
    violation->shortest =
        !(is_of_a_run && is_reduced_) && (!was_stopped || (is_of_a_run && finding->steps() + 1 < search_.levels()));
    inquiry_.known().add(*finding, docket_.failed(*finding, *violation));
    docket_[finding->subject].violation = std::move(violation);
    docket_[finding->subject].outcome = Outcome::Violated;
  }
  return true;
}

std::optional<Violation> Attempt::trace(const Finding& finding, const Tracing& tracing) {
  std::optional<Violation> violation;
  explorer::Control own;
  own.stop(explorer::until_limit([&] {
    const auto path = finding.state.empty() ? std::vector<explorer::State>{}
                                            : path_to(search_, finding.state, finding.depth, tracing.poll);
    violation = replay(tracing, path, finding);
  }));
  const Limit limit = inquiry_.team.agree(own);
  if (limit == Limit::None && violation) return violation;
  control_.stop(limit);
  if (limit == Limit::None || !is_certain(finding)) system_.suspect(finding.state);
  if (system_.reduction_failed()) return std::nullopt;
  if (limit == Limit::None) throw std::logic_error("a counterexample does not replay");
  make_known(finding);
  Violation untraced = docket_.without_trace(finding);
  explain_without_trace(system_, finding, limit, untraced);
  return untraced;
}

}  // namespace weft::properties
