#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "explorer/backends/cpu/search.h"
#include "properties/driver/checkpointer.h"
#include "properties/driver/partial_order.h"
#include "properties/safety/monitor.h"
#include "properties/traces/validate.h"

namespace weft::properties {

/// What the searches of one check have in common.
struct CheckContext {
  explorer::System& system;
  const CheckOptions& options;
  explorer::Control& control;
  explorer::Communicator& comm;
  std::size_t budget = 0;                ///< in bytes
  Checkpointer* checkpointer = nullptr;  ///< if there is a checkpoint
  Plan plan;

  KnownViolations& known() const { return *options.known; }
};

/// One search, under the reductions of the inquiry's stage. All ranks take the same way through it.
class SearchRun {
 public:
  /// Throws std::bad_alloc.
  SearchRun(const CheckContext& context, const explorer::Interference* interference);

  /// Adds what it finds to an open verdict. That is void if a reduction has failed by the end, or it has a successor.
  void run(Verdict& verdict);

  /// If it has made way for a search with partial-order reduction, what that needs.
  std::optional<PartialOrder::Reduction>& successor() { return successor_; }
  /// Did it take its partial-order reduction from a checkpoint that has turned out to be of another model?
  bool is_misguided() const { return is_misguided_; }
  bool has_candidate() const { return table_.first_candidate() != nullptr; }

 private:
  using Progress = explorer::Search::Progress;

  bool has_graph() const;
  std::vector<explorer::Observer*> add_monitors();
  explorer::SearchOptions search_options();

  /// Was every reachable state explored, and may the rest be judged?
  bool explore();
  bool resume(Checkpointer& checkpointer, const SavedFindings& notes);
  /// False if it makes way for another search.
  bool begin_level();
  Progress finish_level();
  /// Puts what any thread of any rank has found on the docket.
  void merge_candidates();
  void exchange_candidates();
  /// Is it a violation even if it is never replayed? Only between rounds.
  bool is_certain(const Candidate& candidate) const;
  void make_known(const Candidate& candidate) const;
  /// Can nothing that the next level holds come before it?
  bool is_final(const Candidate& candidate) const;
  void waive_closed_cases();

  Coverage own_coverage() const;
  Coverage of_all_ranks(const Coverage& own) const;
  SavedFindings notes() const;
  Storage storage() const;

  /// False if a reduction has failed.
  bool trace_candidates();
  /// Nothing if a reduction has failed.
  std::optional<Violation> trace(const Candidate& candidate, const Tracing& tracing);

  const CheckContext& context_;
  explorer::System& system_;
  std::span<const lts::Property> properties_;
  const CheckOptions& options_;
  explorer::Control& control_;
  bool is_reduced_;  ///< now, or before its checkpoint
  bool has_interference_;
  bool is_misguided_ = false;
  PropertyTable table_;
  explorer::Budget budget_;
  Labels labels_;
  explorer::Graph graph_;
  std::deque<Monitor> monitors_;
  explorer::Search search_;
  PartialOrder por_;
  std::optional<PartialOrder::Reduction> successor_;
  Coverage restored_;     ///< on rank 0
  Coverage at_snapshot_;  ///< this rank's, if there is a checkpoint
};

}  // namespace weft::properties
