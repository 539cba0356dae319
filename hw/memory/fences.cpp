// An edit only ever removes runs. So a set of edits that is not enough, grown until any other would be, shows that
// every repair has one of the others. The best set that meets all such demands is tried next, until one is enough.

#include "hw/memory/fences.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/diagnostic.h"

namespace weft::hw::memory {
namespace {

/// Positions among the possible edits.
using Selection = std::vector<std::size_t>;

struct Stopped {};

class Repairer {
 public:
  Repairer(const Test& test, Model model, const Resources& resources, std::string_view option)
      : test_(test), model_(model), resources_(resources), option_(option), edits_(possible_edits(test)) {}

  Repair repair() {
    if (suffices({})) return {Repair::Kind::Needless};
    Selection chosen;
    do {
      demands_.push_back(what_would_help(chosen));
      if (demands_.back().empty()) return {Repair::Kind::Impossible};
      chosen = best_selection(chosen.size());
    } while (!suffices(chosen));
    std::ranges::sort(chosen);
    return {Repair::Kind::Found, edits_of(chosen)};
  }

 private:
  struct Best {
    Selection selection;
    unsigned cost = 0;
  };

  std::vector<Edit> edits_of(const Selection& selection) const {
    std::vector<Edit> edits;
    edits.reserve(selection.size());
    for (const std::size_t index : selection) edits.push_back(edits_[index]);
    return edits;
  }

  bool suffices(const Selection& selection) const {
    try {
      const std::optional<Outcomes> outcomes =
          find_outcomes(edited(test_, edits_of(selection)), model_, false, resources_);
      if (!outcomes) throw Stopped{};
      return !outcomes->has_asked_outcome && !outcomes->race;
    } catch (const InputError& error) {
      Diagnostic cause = error.errors().front();
      if (!selection.empty())
        cause.message += fmt::format("; {} passes that limit with the fences that it tries", option_);
      throw InputError(std::move(cause));
    }
  }

  Selection what_would_help(Selection too_weak) const {
    Selection all(edits_.size());
    std::iota(all.begin(), all.end(), 0);
    Selection helpful;
    grow(too_weak, all, helpful);
    return helpful;
  }

  /// Most edits are beside the point, so they are tried by halves.
  void grow(Selection& too_weak, std::span<const std::size_t> candidates, Selection& helpful) const {
    Selection larger = too_weak;
    larger.insert(larger.end(), candidates.begin(), candidates.end());
    if (!suffices(larger)) {
      too_weak = std::move(larger);
    } else if (candidates.size() == 1) {
      helpful.push_back(candidates.front());
    } else {
      grow(too_weak, candidates.first(candidates.size() / 2), helpful);
      grow(too_weak, candidates.subspan(candidates.size() / 2), helpful);
    }
  }

  Selection best_selection(std::size_t least_size) const {
    for (std::size_t size = least_size;; ++size) {
      std::optional<Best> best;
      Selection partial;
      extend(partial, 0, size, best);
      if (best) return best->selection;
    }
  }

  void extend(Selection& partial, unsigned cost, std::size_t size, std::optional<Best>& best) const {
    if (resources_.control.stopped()) throw Stopped{};
    // Demands that are unmet and have no edit in common need one each.
    const Selection* first_unmet = nullptr;
    Selection spoken_for = partial;
    std::size_t least_size = partial.size();
    unsigned least_cost = cost;
    for (const Selection& demand : demands_) {
      if (std::ranges::find_first_of(demand, spoken_for) != demand.end()) continue;
      if (first_unmet == nullptr) first_unmet = &demand;
      spoken_for.insert(spoken_for.end(), demand.begin(), demand.end());
      ++least_size;
      least_cost += edits_[std::ranges::min(demand, {}, [&](std::size_t edit) { return edits_[edit].cost; })].cost;
    }
    if (least_size > size || (best && least_cost >= best->cost)) return;
    if (first_unmet == nullptr) {
      best = {partial, cost};
      return;
    }
    for (const std::size_t edit : *first_unmet) {
      partial.push_back(edit);
      extend(partial, cost + edits_[edit].cost, size, best);
      partial.pop_back();
    }
  }

  const Test& test_;
  Model model_;
  const Resources& resources_;
  std::string_view option_;
  std::vector<Edit> edits_;
  std::vector<Selection> demands_;  ///< a repair has an edit of each
};

}  // namespace

std::optional<Repair> find_repair(const Test& test, Model model, const Resources& resources, std::string_view option) {
  try {
    return Repairer(test, model, resources, option).repair();
  } catch (const Stopped&) {
    return std::nullopt;
  }
}

}  // namespace weft::hw::memory
