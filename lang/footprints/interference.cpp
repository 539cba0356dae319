#include "lang/footprints/interference.h"

#include <algorithm>
#include <bit>

#include "lang/footprints/model_footprints.h"

namespace weft::footprints {
namespace {

using explorer::Interference;

/// The search goes through many of the relations in every state.
constexpr std::size_t most_relations = 1'000'000;

Codes allowed(const Cube& cube, CellId cell, Codes otherwise) {
  const auto found = cube.find(cell);
  return found == cube.end() ? otherwise : found->second;
}

bool may_coincide(const Footprint& a, const Footprint& b) {
  return std::ranges::all_of(a.needs,
                             [&](auto need) { return (allowed(b.needs, need.first, any_code) & need.second) != 0; });
}

bool only(const Footprint& footprint, CellId channel, ChannelUse kind) {
  const auto use = footprint.channels.find(channel);
  return use != footprint.channels.end() && use->second == kind;
}

class InterferenceBuilder {
 public:
  InterferenceBuilder(const AnalysisContext& context, ModelFootprints footprints)
      : cells_(context.cells),
        predicates_(context.predicates),
        all_(std::move(footprints.steps)),
        may_stutter_(std::move(footprints.may_stutter)),
        users_(cells_.size()) {
    result_.steps = all_.size();
    result_.cases = std::move(footprints.cases);
    std::ranges::move(footprints.alarms, std::back_inserter(all_));
    result_.actions.resize(all_.size());
    for (std::uint32_t i = 0; i < all_.size(); ++i) {
      result_.actions[i].owed = i < result_.steps && footprints.owed[i];
      for (const ReadPredicateId predicate : all_[i].reads)
        users_[position(predicates_[predicate].cell)].push_back({i, &predicates_[predicate]});
      for (const auto& [cell, codes] : all_[i].writes) users_[position(cell)].push_back({i, nullptr, codes});
      for (const auto& need : all_[i].needs) result_.actions[i].needs.push_back(condition(need));
    }
  }

  Interference relate() && {
    for (std::uint32_t writer = 0; writer < result_.steps; ++writer) {
      for (const auto& [cell, to] : all_[writer].writes) relate_write(writer, cell, to);
    }
    for (Interference::Action& action : result_.actions) {
      for (Interference::Indices* list : {&action.wakers, &action.conflicts}) {
        std::ranges::sort(*list);
        list->erase(std::ranges::unique(*list).begin(), list->end());
      }
    }
    return std::move(result_);
  }

 private:
  /// An action that reads a cell through a predicate, or writes it.
  struct User {
    std::uint32_t action = 0;
    const ReadPredicate* predicate = nullptr;
    Codes writes = 0;

    bool notices(Codes from, Codes to) const {
      return predicate != nullptr ? predicate->notices(from, to) : !std::has_single_bit(to) || to != writes;
    }
  };
  using Need = std::pair<CellId, Codes>;

  static std::size_t position(CellId cell) { return static_cast<std::size_t>(cell); }

  std::uint32_t condition(Need need) {
    const auto [entry, is_new] = conditions_.emplace(need, result_.conditions.size());
    if (is_new) result_.conditions.push_back(cells_.condition(need.first, need.second));
    return entry->second;
  }

  void relate_write(std::uint32_t writer, CellId cell, Codes to) {
    const Codes from = allowed(all_[writer].needs, cell, cells_.all(cell));
    for (auto each = conditions_.lower_bound({cell, 0}); each != conditions_.end() && each->first.first == cell;
         ++each) {
      const Codes wanted = each->first.second;
      if ((from & ~wanted) != 0 && (to & wanted) != 0) result_.actions[writer].brings.push_back(each->second);
    }
    for (const User& user : users_[position(cell)]) {
      // Two steps that write the same value commute, but the second may then change too little to end a rest.
      const bool preempts = user.predicate == nullptr && (may_stutter_[writer] || may_stutter_[user.action]);
      if (user.action == writer || !(preempts || user.notices(from, to))) continue;
      const Footprint& other = all_[user.action];
      const Codes needed = allowed(other.needs, cell, cells_.all(cell));
      // An answer that follows from what the action needs is the same whenever it has that.
      if (user.predicate == nullptr || user.predicate->notices(needed, needed))
        note(result_.actions[user.action].wakers, writer);
      if (!may_coincide(all_[writer], other) || !(preempts || user.notices(from & needed, to))) continue;
      add_conflict(writer, user.action, cell);
      if (user.action < result_.steps) add_conflict(user.action, writer, cell);
    }
  }

  /// A send may go before a receipt on its channel. The reverse could hide an overflow.
  void add_conflict(std::uint32_t first, std::uint32_t put_off, CellId cell) {
    const std::optional<CellId> channel = cells_.channel_of(cell);
    if (!channel || !only(all_[first], *channel, ChannelUse::OnlySends) ||
        !only(all_[put_off], *channel, ChannelUse::OnlyReceives))
      note(result_.actions[first].conflicts, put_off);
  }

  void note(Interference::Indices& list, std::uint32_t action) {
    if (!list.empty() && list.back() == action) return;
    if (++relations_ > most_relations) throw TooHard{};
    list.push_back(action);
  }

  const Cells& cells_;
  const ReadPredicates& predicates_;
  std::vector<Footprint> all_;
  std::vector<bool> may_stutter_;
  std::vector<std::vector<User>> users_;  ///< by cell
  std::map<Need, std::uint32_t> conditions_;
  std::size_t relations_ = 0;
  Interference result_;
};

}  // namespace

std::optional<Interference> interference_of(const ir::Model& model, const analysis::LoopOrderChecks& order_checks,
                                            const std::vector<bool>& open, std::size_t effort) {
  try {
    AnalysisContext context{model, order_checks, open, Cells(*model.state), {}, effort};
    return InterferenceBuilder(context, ModelFootprints(context)).relate();
  } catch (const TooHard&) {
    return std::nullopt;
  }
}

}  // namespace weft::footprints
