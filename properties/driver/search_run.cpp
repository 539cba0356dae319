#include "properties/driver/search_run.h"

#include <algorithm>
#include <deque>
#include <new>
#include <utility>

#include "explorer/backends/cpu/search.h"
#include "properties/driver/por_trial.h"
#include "properties/driver/ranks.h"
#include "properties/driver/statistics.h"
#include "properties/liveness/conditions.h"
#include "properties/liveness/possibility.h"
#include "properties/liveness/temporal.h"
#include "properties/liveness/vacuity.h"
#include "properties/safety/monitor.h"
#include "properties/traces/counterexamples.h"

namespace weft::properties {
namespace {

class SearchRun {
 public:
  SearchRun(const CheckContext& context, const Plan& plan, std::size_t budget, Checkpointer* checkpointer)
      : context_(context),
        table_(context.table),
        plan_(plan),
        checkpointer_(checkpointer),
        open_(table_.checked()),
        budget_(budget),
        labels_(table_.properties(), table_.on_graph(), budget_),
        graph_(budget_),
        por_(context, plan, open_, budget_) {
    const CheckOptions& options = context.options;
    std::vector<explorer::Observer*> observers(options.threads);
    for (auto& observer : observers) observer = &monitors_.emplace_back(context, open_, labels_);
    for (Monitor& monitor : monitors_) {
      // Whoever resumes the search may want the counts.
      if (options.statistics != Detail::None || checkpointer != nullptr) monitor.count_steps(steps_of(context.system));
      // One long step can keep the round from ever ending.
      if (!context.speculation().is_unproven()) monitor.notify(std::bind_front(&CheckContext::make_known, &context));
    }
    space_ = search_on_cpus(context.system, observers, budget_, context.control,
                            {table_.on_graph().empty() ? nullptr : &graph_, options.scale.compression,
                             options.scale.spill, &context.comm(), checkpointer != nullptr, plan.interference.get()});
  }

  SearchRun(const SearchRun&) = delete;
  SearchRun& operator=(const SearchRun&) = delete;
  ~SearchRun() { context_.capabilities.memory.charge_to(nullptr); }

  SearchResult run() {
    try {
      context_.capabilities.memory.charge_to(&budget_);
      findings_.is_exhaustive = explore();
      space_->seal();
      if (must_restart()) return restart();
      if (findings_.is_exhaustive) context_.unless_refuted([&] { pass_over_graph(); });
      if (must_restart()) return restart();
    } catch (const std::bad_alloc&) {
      // The other ranks would not know.
      if (context_.comm().size() > 1) throw;
      context_.control.stop(explorer::Limit::Memory);
      space_->seal();
      merge_candidates();
    }
    // A trace has limits of its own.
    context_.capabilities.memory.charge_to(nullptr);
    describe_search();
    if (findings_.is_exhaustive) find_unreached();
    findings_.violations = counterexamples(context_, *space_, findings_.candidates, is_reduced());
    if (must_restart()) return restart();
    findings_.statistics = statistics_of(context_, *space_, findings_.coverage.taken);
    // Partial-order reduction finds a violation if there is one, but not the shortest, nor all of them.
    const Violation* const first = findings_.first_violation();
    const bool may_be_shorter = first != nullptr && !first->shortest && !plan_.seeks_shortest;
    return {std::move(findings_), may_be_shorter ? std::optional(Plan{plan_.refutations, 0, true}) : std::nullopt};
  }

 private:
  using Progress = explorer::StateSpace::Progress;

  /// Has it a partial-order reduction, or had it one before its checkpoint?
  bool is_reduced() const { return plan_.por_effort > 0; }
  bool must_restart() const { return reduced_plan_ || is_of_another_model_ || context_.speculation().is_refuted(); }

  SearchResult restart() const {
    SearchResult result{.next = reduced_plan_.value_or(Plan{plan_.refutations, 0, plan_.seeks_shortest})};
    if (!findings_.candidates.empty() && !is_of_another_model_ && context_.speculation().is_unproven())
      result.findings.assumptions = {
          "a failure was seen that symmetry may have caused; a search without it would tell"};
    return result;
  }

  /// Returns true if every reachable state was explored, and the rest may be decided.
  bool explore() {
    const std::optional<SavedFindings> saved = checkpointer_ == nullptr ? std::nullopt : checkpointer_->saved();
    if (saved ? !resume(*saved) : !begin_level()) return false;
    const Candidates& candidates = findings_.candidates;
    while (true) {
      const Progress progress = finish_level();
      if (progress == Progress::Deeper && checkpointer_ != nullptr && !checkpointer_->revalidate(*space_, candidates))
        is_of_another_model_ = is_reduced();
      if (must_restart() || (!candidates.empty() && is_reduced())) return false;
      if (progress != Progress::Deeper)
        return progress == Progress::Exhausted && (context_.options.all || candidates.empty());
      if (has_its_answer() || !begin_level()) return false;
    }
  }

  /// Is there a candidate that nothing in the next level can precede, and nothing more to be asked?
  bool has_its_answer() const {
    if (findings_.candidates.empty()) return false;
    const Candidate first = by_precedence(findings_.candidates).front();
    const bool has_races = std::ranges::count(table_.properties(), lts::Flaw::DataRace, &lts::Property::flaw) > 0;
    if (first.steps() + 1 >= space_->levels() &&
        first.kind >= (has_races ? Candidate::Kind::Race : Candidate::Kind::FailingGuard))
      return false;
    for (std::size_t i = 0; i < table_.size() && context_.options.all; ++i) {
      const auto is_of_it = [&](const auto& each) { return table_[each.first].name == table_[i].name; };
      if (table_[i].listed && std::ranges::none_of(findings_.candidates, is_of_it)) return false;
    }
    return true;
  }

  /// A checkpoint is always of a level that has begun.
  bool resume(const SavedFindings& saved) {
    if (!checkpointer_->restore(*space_)) return false;
    findings_.candidates = saved.candidates;
    for (const std::size_t property : saved.closed) open_[property] = false;
    waive_closed_properties();
    if (context_.comm().rank() == 0) restored_ = saved.coverage;
    at_snapshot_ = own_coverage();

    // The choice of a partial-order reduction rests on the sizes of all levels.
    reduced_plan_ = por_.review(0);
    std::uint64_t states = 0;
    for (const std::uint64_t size : space_->level_sizes()) {
      if (!reduced_plan_) reduced_plan_ = por_.review(states += size);
    }
    if (!saved.candidates.empty()) reduced_plan_.reset();
    return !reduced_plan_;
  }

  /// Returns false if it gives way to a reduced search.
  bool begin_level() {
    for (const auto& [entry, candidate] : findings_.candidates) {
      if (entry < table_.deadlock()) open_[entry] = false;
    }
    waive_closed_properties();
    if (findings_.candidates.empty()) reduced_plan_ = por_.review(context_.control.counts().states);
    return !reduced_plan_;
  }

  void waive_closed_properties() {
    for (std::size_t i = 0; i < table_.deadlock(); ++i) {
      if (!open_[i] && table_.properties()[i].kind == lts::Property::Kind::OfSteps)
        context_.capabilities.filter.waive(static_cast<lts::PropertyId>(i));
    }
  }

  Progress finish_level() {
    if (const auto most = context_.options.max_depth; most && space_->levels() > *most)
      context_.control.stop(explorer::Limit::Depth);
    while (true) {
      const Progress progress = space_->work(checkpointer_ == nullptr ? explorer::StateSpace::Clock::time_point::max()
                                                                      : checkpointer_->due());
      merge_candidates();
      if (checkpointer_ != nullptr && progress != Progress::Broken) at_snapshot_ = own_coverage();
      if (progress == Progress::Deeper || progress == Progress::Exhausted) return progress;
      if (checkpointer_ != nullptr) checkpointer_->save(*space_, plan_, open_, findings_.candidates, at_snapshot_);
      if (progress != Progress::Paused) return progress;
    }
  }

  /// Gathers what any thread of any rank has found.
  void merge_candidates() {
    for (Monitor& monitor : monitors_) {
      for (auto& [entry, candidate] : monitor.take_candidates())
        keep_first(findings_.candidates, std::move(candidate), context_.numbering());
    }
    exchange_candidates(context_, findings_.candidates);
    for (const auto& [entry, candidate] : findings_.candidates) {
      if (context_.is_certain(candidate)) context_.make_known(candidate);
    }
  }

  Coverage own_coverage() const {
    Coverage coverage = restored_;
    for (std::size_t thread = 0; thread < monitors_.size(); ++thread) {
      coverage.add(monitors_[thread].coverage());
      for (std::size_t i = 0; i < table_.deadlock(); ++i) {
        if (space_->stepper(thread).met_in_passing(static_cast<lts::PropertyId>(i)))
          coverage.met[i].assign(coverage.met[i].size(), true);
      }
    }
    return coverage;
  }

  void pass_over_graph() {
    if (table_.on_graph().empty()) return;
    graph_.index(space_->id_bound());
    const ExploredGraph explored{*space_,
                                 graph_,
                                 labels_,
                                 [&] { return context_.system.replayer()->describe_variables(); },
                                 budget_,
                                 context_.control,
                                 std::bind_front(&CheckContext::make_known, &context_)};
    const Coverage coverage = own_coverage();
    std::vector<std::size_t> order = table_.on_graph();
    // To label actions adds arcs, which the search for traps would take for failing steps.
    if (!context_.system.actions().empty())
      std::ranges::stable_partition(order, [&](std::size_t i) { return !table_.properties()[i].formulas; });
    std::optional<TemporalCheck> temporal;
    for (const std::size_t i : order) {
      const lts::Property& property = table_.properties()[i];
      if (findings_.candidates.contains(i)) continue;
      if (property.formulas && !temporal)
        temporal.emplace(explored, context_.system.actions().size(), shared_fairness(table_.properties(), order));
      if (must_restart()) return;
      const std::vector<bool>& met = coverage.met[i];
      const auto [found, untested] =
          property.formulas && temporal
              ? temporal->check(i, property, met)
              : TemporalCheck::Result{find_trap(explored, i, property.instances),
                                      static_cast<std::size_t>(std::ranges::count(met, false))};
      if (found) keep_first(findings_.candidates, *found);
      if (!context_.control.stopped())
        findings_.completed[i] = why_untested(untested, property.formulas ? property.formulas->size() : met.size());
    }
    if (temporal) describe_fairness(*temporal);
  }

  void describe_fairness(const TemporalCheck& temporal) {
    const std::string fairness = context_.capabilities.assumptions.fairness();
    if (!fairness.empty()) findings_.assumptions.push_back(fairness);
    if (temporal.lacks_fair_runs())
      findings_.assumptions.emplace_back("no run meets the fairness conditions, so no temporal property could fail");
  }

  /// What was met stays met, but only an exhaustive search shows that something never is.
  void find_unreached() {
    for (std::size_t i = 0; i < table_.deadlock(); ++i) {
      if (!open_[i] || table_.properties()[i].kind != lts::Property::Kind::Reachable) continue;
      if (const std::optional<std::uint32_t> missing = findings_.coverage.unmet(i, table_.properties()[i]))
        findings_.candidates.try_emplace(
            i, Candidate{.kind = Candidate::Kind::Unreached, .entry = i, .instance = *missing});
    }
  }

  void describe_search() {
    findings_.lacks_states = space_->levels() == 0 && context_.system.has_behaviours();
    findings_.storage = storage_of_all_ranks(*space_);
    findings_.storage.has_graph = !table_.on_graph().empty();
    findings_.coverage = of_all_ranks(context_, own_coverage());
    if (is_reduced()) {
      findings_.assumptions.emplace_back(plan_.interference && !findings_.storage.spilled
                                             ? "partial-order reduction"
                                             : "partial-order reduction, for a first part of the search");
    }
    if (const auto note = por_.note()) findings_.assumptions.push_back(*note);
  }

  const CheckContext& context_;
  const PropertyTable& table_;
  const Plan& plan_;
  Checkpointer* checkpointer_;
  std::vector<bool> open_;  ///< for each entry, whether more candidates are wanted
  explorer::Budget budget_;
  Labels labels_;
  explorer::Graph graph_;
  std::deque<Monitor> monitors_;
  std::unique_ptr<explorer::StateSpace> space_;
  PorTrial por_;
  Findings findings_;
  std::optional<Plan> reduced_plan_;  ///< the search to give way to, once a partial-order reduction pays
  bool is_of_another_model_ = false;  ///< its reduction came from a checkpoint that has turned out not to fit
  Coverage restored_;                 ///< the checkpoint's coverage, on rank 0
  Coverage at_snapshot_;              ///< this rank's coverage, if there is a checkpoint
};

}  // namespace

SearchResult run_search(const CheckContext& context, const Plan& plan, std::size_t budget, Checkpointer* checkpointer) {
  return SearchRun(context, plan, budget, checkpointer).run();
}

}  // namespace weft::properties
