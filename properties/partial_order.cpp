#include "properties/partial_order.h"

#include <cstdio>
#include <cstdlib>

namespace weft::properties {
namespace {

using explorer::Interference;

/// Below this, a plain search is over before the analysis has paid for itself.
constexpr std::uint64_t worth_reducing = 20'000;
/// In actions weighed: a few milliseconds.
constexpr std::uint64_t head_start = 300'000;

}  // namespace

std::optional<Interference> PartialOrder::review(std::uint64_t states) {
  if (states > 0) plain_.push_back(states);
  if (wanted_ == Por::Off || (wanted_ == Por::Auto && states < worth_reducing)) return std::nullopt;
  if (!analysis_) analysis_ = analyse();
  const auto* const interference = std::get_if<Interference>(&*analysis_);
  if (interference == nullptr) return std::nullopt;
  if (getenv("POR_DEBUG") && !scout_)
    fprintf(stderr, "{%zu steps %zu actions %zu conds} ", interference->steps, interference->actions.size(),
            interference->conditions.size());
  if (getenv("POR_FORCE")) return *interference;
  if (!scout_) scout_.emplace(system_, *interference, budget_, head_start);
  return scout_->pays(plain_) ? std::optional(*interference) : std::nullopt;
}

std::variant<Interference, std::string> PartialOrder::analyse() const {
  std::vector<bool> open(docket_.properties().size());
  for (std::size_t i = 0; i < open.size(); ++i) {
    const explorer::Property& property = docket_.properties()[i];
    open[i] = docket_[i].open;
    if (open[i] && property.needs_graph()) return property.name + " depends on all the runs";
  }
  return system_.interference(open);
}

std::optional<std::string> PartialOrder::note() const {
  if (!analysis_) return std::nullopt;
  const auto* obstacle = std::get_if<std::string>(&*analysis_);
  return "no partial-order reduction: " + (obstacle != nullptr ? *obstacle : "it would leave out too little to pay");
}

}  // namespace weft::properties
