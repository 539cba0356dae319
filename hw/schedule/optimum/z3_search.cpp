#include <mutex>

#include "hw/schedule/optimum/encoding.h"
#include "hw/schedule/optimum/strategy.h"

namespace weft::hw::schedule {
namespace {

class Z3Search : public Strategy {
 public:
  Z3Search(SharedBounds& bounds, Encoding encoding) : bounds_(bounds), by_time_(encoding == Encoding::TimeIndexed) {}

  bool work(const TimeSlice& slice) override {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || bounds_.lower() >= bounds_.upper()) return false;
    if (!solver_ || !bounds_.is_open(target_)) ask();
    const auto moot = [&] { return slice.stopped() || !bounds_.is_open(target_); };
    const smt::Solver::Answer answer = solver_->solve(moot, conflicts_);
    if (answer == smt::Solver::Answer::Satisfiable) bounds_.offer(bounds_.forward(), decode_(), FoundBy::Z3);
    if (answer == smt::Solver::Answer::Unsatisfiable)
      bounds_.refute(target_, by_time_ ? Proof::Z3TimeIndexed : Proof::Z3Differences);
    conflicts_ = std::min(conflicts_ + (conflicts_ / 2), most_conflicts);
    return true;
  }

 private:
  static constexpr unsigned first_conflicts = 1000;
  static constexpr unsigned most_conflicts = 1'000'000;

  void ask() {
    target_ = bounds_.upper() - 1;
    solver_ = std::make_unique<smt::Solver>(by_time_ ? smt::Solver::Logic::Boolean : smt::Solver::Logic::Differences);
    decode_ = (by_time_ ? encode_time_indexed : encode_differences)(*solver_, bounds_.forward(), target_);
    conflicts_ = first_conflicts;
  }

  SharedBounds& bounds_;
  bool by_time_;
  std::mutex mutex_;
  std::unique_ptr<smt::Solver> solver_;
  Decoder decode_;
  Time target_ = 0;
  unsigned conflicts_ = 0;  ///< for the next turn
};

}  // namespace

std::optional<EncodingPlan> plan_encoding(const Problem& problem, Time target) {
  constexpr std::size_t largest = 100'000;  // about half a second to state, during which nothing can interrupt
  if (!problem.is_small()) return std::nullopt;
  const Time capacity = static_cast<Time>(problem.processors) * target;
  const bool is_tight = (capacity - problem.graph.work()) * 5 <= capacity;
  const std::size_t by_time = problem.duplicate ? largest + 1 : size_time_indexed(problem, target);
  const std::size_t by_pairs = size_with_differences(problem, target);
  if (by_time <= largest && (is_tight || by_pairs > largest)) return {{Encoding::TimeIndexed, by_time}};
  if (by_pairs <= largest) return {{Encoding::Differences, by_pairs}};
  return std::nullopt;
}

std::unique_ptr<Strategy> z3_search(SharedBounds& bounds, Encoding encoding) {
  return std::make_unique<Z3Search>(bounds, encoding);
}

}  // namespace weft::hw::schedule
