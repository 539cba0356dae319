#include "properties/driver/por_trial.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "explorer/backends/cpu/search.h"

namespace weft::properties {
namespace {

/// Choosing a stubborn set takes several times as long as expanding a state does.
constexpr std::uint64_t least_gain = 10;
/// Below this many states, a plain search is over before the analysis has paid for itself.
constexpr std::uint64_t worth_reducing = 20'000;
/// This is about a second of analysis, for a user who asks for it.
constexpr std::uint64_t effort_on_request = 3'000'000;
/// The trial may weigh this many actions, a few milliseconds' worth, however small the plain search is.
constexpr std::uint64_t head_start = 300'000;

bool random_runs_end(explorer::Stepper& stepper) {
  constexpr unsigned runs = 16;
  constexpr std::size_t longest = 1000;
  const lts::States first = stepper.start().successors;
  const std::vector<lts::Word> initial(first.words().begin(), first.words().end());
  for (unsigned seed = 0; seed < runs && !first.empty(); ++seed) {
    std::mt19937 random(seed);
    lts::States next(initial.data(), first.size(), initial.size() / first.size());
    for (std::size_t steps = 0; !next.empty(); ++steps) {
      if (steps == longest) return false;
      const lts::State state = lts::copy_of(next[random() % next.size()]);
      next = stepper.expand(lts::States(lts::StateView(state))).successors;
    }
  }
  return true;
}

}  // namespace

std::variant<Plan, std::string> with_por(const CheckContext& context, Plan plan, const std::vector<bool>& open,
                                         std::uint64_t effort) {
  if (context.options.max_depth) return "the depth is limited";
  for (const std::size_t property : context.table.on_graph()) {
    if (open[property]) return context.table[property].name + " depends on all the runs";
  }
  const auto properties = std::ssize(context.table.properties());
  auto analysis = context.system.interference({open.begin(), open.begin() + properties}, effort);
  if (const auto* obstacle = std::get_if<std::string>(&analysis)) return *obstacle;
  plan.por_effort = effort;
  plan.interference = std::make_shared<explorer::Interference>(std::move(std::get<0>(analysis)));
  return plan;
}

std::optional<Plan> PorTrial::review(std::uint64_t states) {
  if (states > 0) plain_.push_back(states);
  const Por wanted = plan_.por_effort > 0 || plan_.seeks_shortest ? Por::Off : context_.options.por;
  if (wanted == Por::Off || (wanted == Por::Auto && states < worth_reducing)) return std::nullopt;
  // An analysis that ran out of effort is tried again once the search has grown enough to afford more.
  if (!std::holds_alternative<Plan>(analysis_) && states >= 4 * effort_) {
    effort_ = std::max(states, wanted == Por::On ? effort_on_request : 0);
    analysis_ = with_por(context_, plan_, open_, effort_);
    if (const Plan* const found = std::get_if<Plan>(&analysis_))
      reduced_ = search_on_cpus(context_.system, std::array{&null_observer_}, budget_, control_,
                                {.interference = found->interference.get()});
  }
  // Each rank has a trial of its own. They agree, unless one is out of memory.
  const Plan* const found = std::get_if<Plan>(&analysis_);
  return found == nullptr || context_.comm().any(!pays(*found->interference)) ? std::nullopt : std::optional(*found);
}

bool PorTrial::pays(const explorer::Interference& interference) {
  // An action for each plain state is a few hundredths of what those take.
  const std::uint64_t cost = interference.actions.size() + interference.conditions.size() + 1;
  const std::uint64_t allowance = (head_start + (plain_.empty() ? 0 : plain_.back())) / cost;
  if (!reduced_ || (!plain_.empty() && plain_.front() > allowance)) return false;
  while (control_.counts().states <= allowance) {
    if (reduced_->advance()) continue;
    if (control_.stopped()) reduced_.reset();
    return reduced_ != nullptr;
  }
  if (plain_.empty() || plain_[std::min(plain_.size(), reduced_->levels()) - 1] < least_gain * control_.counts().states)
    return false;
  // Round cycles, a reduced search tends to find the same states as a plain one, only later.
  runs_end_ = runs_end_ && random_runs_end(reduced_->stepper(0));
  return runs_end_;
}

std::optional<std::string> PorTrial::note() const {
  if (effort_ == 0) return std::nullopt;
  const auto* obstacle = std::get_if<std::string>(&analysis_);
  return "no partial-order reduction: " + (obstacle != nullptr ? *obstacle : "it would leave out too little to pay");
}

}  // namespace weft::properties
