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
struct Inquiry {
  explorer::System& system;
  const CheckOptions& options;
  explorer::Control& control;
  explorer::Team& team;
  std::size_t budget = 0;    ///< in bytes
  Keeper* keeper = nullptr;  ///< if there is a checkpoint
  Stage stage;

  KnownViolations& known() const { return *options.known; }
};

/// One search, under the reductions of the inquiry's stage. All ranks take the same way through it.
class Attempt {
 public:
  /// Throws std::bad_alloc.
  Attempt(const Inquiry& inquiry, const explorer::Interference* interference);

  /// Adds what it finds to an open verdict. That is void if a reduction has failed by the end, or it has a successor.
  void run(Verdict& verdict);

  /// If it has made way for a search with partial-order reduction, what that needs.
  std::optional<PartialOrder::Reduction>& successor() { return successor_; }
  /// Did it take its partial-order reduction from a checkpoint that has turned out to be of another model?
  bool is_misguided() const { return is_misguided_; }
  bool has_finding() const { return docket_.first_finding() != nullptr; }

 private:
  using Progress = explorer::Search::Progress;

  bool has_graph() const;
  std::vector<explorer::Observer*> add_monitors();
  explorer::SearchOptions search_options();

  /// Was every reachable state explored, and may the rest be judged?
  bool explore();
  bool resume(Keeper& keeper, const Notes& notes);
  /// False if it makes way for another search.
  bool begin_level();
  Progress finish_level();
  /// Puts what any thread of any rank has found on the docket.
  void confer();
  void exchange_findings();
  /// Is it a violation even if it is never replayed? Only between rounds.
  bool is_certain(const Finding& finding) const;
  void make_known(const Finding& finding) const;
  /// Can nothing that the next level holds come before it?
  bool is_final(const Finding& finding) const;
  void waive_closed_cases();

  Tally own_tally() const;
  Tally of_all_ranks(const Tally& own) const;
  Notes notes() const;
  Storage storage() const;

  /// False if a reduction has failed.
  bool trace_findings();
  /// Nothing if a reduction has failed.
  std::optional<Violation> trace(const Finding& finding, const Tracing& tracing);

  const Inquiry& inquiry_;
  explorer::System& system_;
  std::span<const explorer::Property> properties_;
  const CheckOptions& options_;
  explorer::Control& control_;
  bool is_reduced_;  ///< now, or before its checkpoint
  bool has_interference_;
  bool is_misguided_ = false;
  Docket docket_;
  explorer::Budget budget_;
  Labels labels_;
  explorer::Graph graph_;
  std::deque<Monitor> monitors_;
  explorer::Search search_;
  PartialOrder por_;
  std::optional<PartialOrder::Reduction> successor_;
  Tally restored_;  ///< on rank 0
  Tally at_cut_;    ///< this rank's, if there is a checkpoint
};

}  // namespace weft::properties
