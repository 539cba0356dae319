#include "lang/system/engine.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace weft::lang {
namespace {

using namespace std::chrono_literals;

/// How long units run before they are compiled: for a round, and for each node of the IR. That is over half of what
/// compiling takes. A search that outlasts it has usually far to go.
struct Patience {
  Engine::Clock::duration round;
  Engine::Clock::duration node;
};
constexpr Patience for_quick{2ms, 5us};
constexpr Patience for_optimized{4ms, 45us};

}  // namespace

Engine::Engine(const ir::Model& model, analysis::LoopOrderChecks order_checks, EngineChoice choice)
    : model_(model),
      order_checks_(std::move(order_checks)),
      choice_(choice),
      rules_(model.units()),
      waived_(model.properties.size()),
      native_(rules_.size()),
      times_(rules_.size()),
      next_review_(for_quick.round.count()) {
  if (choice != EngineChoice::Native) return;
  std::vector<std::size_t> all(units());
  std::iota(all.begin(), all.end(), 0);
  compile(jit::Tier::Optimized, all);
}

void Engine::add_run_time(std::size_t unit, Clock::duration time) {
  if (native(unit) != nullptr && native(unit)->tier() == jit::Tier::Optimized) return;
  times_[unit].fetch_add(time.count(), std::memory_order_relaxed);
  total_time_.fetch_add(time.count(), std::memory_order_relaxed);
}

void Engine::compile_what_is_due() {
  if (jit::NativeCode* const code = under_way_.load(std::memory_order_acquire)) code->help();
  if (total_time_.load(std::memory_order_relaxed) < next_review_.load(std::memory_order_relaxed) ||
      is_reviewing_.exchange(true))
    return;
  review();
  next_review_ = total_time_ + std::max(total_time_ / 8, Clock::duration(500us).count());
  is_reviewing_ = false;
}

void Engine::review() {
  std::vector<std::size_t> interpreted;
  std::vector<std::size_t> unoptimized;
  for (std::size_t unit = 0; unit < units(); ++unit) {
    if (native(unit) == nullptr || native(unit)->tier() == jit::Tier::Quick)
      (native(unit) == nullptr ? interpreted : unoptimized).push_back(unit);
  }
  compile(jit::Tier::Quick, worth_compiling(jit::Tier::Quick, std::move(interpreted)));
  compile(jit::Tier::Optimized, worth_compiling(jit::Tier::Optimized, std::move(unoptimized)));
}

/// Takes the hottest units, since those may share functions that none of them would pay for alone.
std::vector<std::size_t> Engine::worth_compiling(jit::Tier tier, std::vector<std::size_t> units) {
  const Patience patience = tier == jit::Tier::Quick ? for_quick : for_optimized;
  const std::vector<Clock::rep> times(times_.begin(), times_.end());
  const auto time_of = [&](std::size_t unit) { return Clock::duration(times[unit]); };
  if (std::transform_reduce(units.begin(), units.end(), Clock::duration(), std::plus(), time_of) < patience.round)
    return {};
  const jit::NativeCode& code = code_for(tier);
  std::vector<double> heat(times.size());
  for (const std::size_t unit : units)
    heat[unit] = static_cast<double>(times[unit]) / static_cast<double>(code.sizes_of({&unit, 1}).front());
  std::ranges::sort(units, std::greater(), [&](std::size_t unit) { return heat[unit]; });

  const std::vector<std::size_t> sizes = code.sizes_of(units);
  std::size_t count = 0;
  Clock::duration gain = -patience.round;
  for (std::size_t i = 0; i < units.size(); ++i) {
    gain += time_of(units[i]) - (patience.node * sizes[i]);
    // What the hottest have run beyond their due goes to the next, which spares a round for those.
    if (gain > Clock::duration() && 2 * time_of(units[i]) >= patience.node * sizes[i]) count = i + 1;
  }
  units.resize(count);
  return units;
}

jit::NativeCode& Engine::code_for(jit::Tier tier) {
  std::unique_ptr<jit::NativeCode>& code = tier == jit::Tier::Quick ? quick_ : optimized_;
  if (!code) code = std::make_unique<jit::NativeCode>(model_, rules_, order_checks_, tier);
  return *code;
}

void Engine::compile(jit::Tier tier, const std::vector<std::size_t>& units) {
  if (units.empty()) return;
  jit::NativeCode& code = code_for(tier);
  under_way_.store(&code, std::memory_order_release);
  code.compile(units);
  for (const std::size_t unit : units) {
    native_[unit].store(&code, std::memory_order_release);
    times_[unit] = 0;
  }
  has_compiled_ = true;
}

}  // namespace weft::lang
