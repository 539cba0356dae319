#include "properties/driver/partial_order.h"

#include <algorithm>

namespace weft::properties {
namespace {

using explorer::Interference;

/// Below this many states, a plain search is over before the analysis has paid for itself.
constexpr std::uint64_t worth_reducing = 20'000;
/// About a second of analysis, for a user who asks for it.
constexpr std::uint64_t effort_on_request = 3'000'000;
/// In actions weighed: a few milliseconds.
constexpr std::uint64_t head_start = 300'000;

std::variant<Interference, std::string> analyse(const explorer::System& system, const PropertyTable& table,
                                                const CheckOptions& options, std::uint64_t effort) {
  if (options.max_depth) return "the depth is limited";
  std::vector<bool> open(table.properties().size());
  for (std::size_t i = 0; i < open.size(); ++i) {
    const lts::Property& property = table.properties()[i];
    open[i] = table[i].open;
    if (open[i] && property.needs_graph()) return property.name + " depends on all the runs";
  }
  return system.interference(open, effort);
}

}  // namespace

std::optional<PartialOrder::Reduction> PartialOrder::review(std::uint64_t states) {
  if (states > 0) plain_.push_back(states);
  if (wanted_ == Por::Off || (wanted_ == Por::Auto && states < worth_reducing)) return std::nullopt;
  // An analysis that ran out of effort is tried again once the search has grown enough to afford more.
  if (!trial_ && states >= 4 * effort_) {
    effort_ = std::max(states, wanted_ == Por::On ? effort_on_request : 0);
    analysis_ = analyse(system_, table_, options_, effort_);
    if (const auto* found = std::get_if<Interference>(&analysis_)) trial_.emplace(system_, *found, budget_, head_start);
  }
  // Each rank has a scout of its own. They agree, unless one is out of memory.
  if (!trial_ || options_.scale.comm->any(!trial_->pays(plain_))) return std::nullopt;
  return Reduction{std::get<Interference>(analysis_), effort_};
}

std::optional<PartialOrder::Reduction> PartialOrder::recall(const explorer::System& system, const CheckOptions& options,
                                                            std::uint64_t effort) {
  if (effort == 0) return std::nullopt;
  auto analysis = analyse(system, PropertyTable(system, options), options, effort);
  auto* const found = std::get_if<Interference>(&analysis);
  return found == nullptr ? std::nullopt : std::optional(Reduction{std::move(*found), effort});
}

std::optional<std::string> PartialOrder::note() const {
  if (effort_ == 0) return std::nullopt;
  const auto* obstacle = std::get_if<std::string>(&analysis_);
  return "no partial-order reduction: " + (obstacle != nullptr ? *obstacle : "it would leave out too little to pay");
}

}  // namespace weft::properties
