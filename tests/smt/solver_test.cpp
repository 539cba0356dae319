#include "smt/solver.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <vector>

namespace weft::smt {
namespace {

using Answer = Solver::Answer;

bool go_on() { return false; }

/// One pigeon more than there are holes, in clauses alone, which takes many conflicts to refute.
void add_pigeons(Solver& solver, std::size_t holes) {
  std::vector<std::vector<Solver::Bool>> sits(holes + 1);
  for (std::size_t pigeon = 0; pigeon <= holes; ++pigeon) {
    for (std::size_t hole = 0; hole < holes; ++hole) {
      sits[pigeon].push_back(solver.boolean());
      for (std::size_t other = 0; other < pigeon; ++other)
        solver.require_any({!sits[pigeon][hole], !sits[other][hole]});
    }
    solver.require_any(sits[pigeon]);
  }
}

TEST(Solver, OrdersIntegersAndTakesMoreConstraintsLater) {
  Solver solver(Solver::Logic::Differences);
  const Solver::Int a = solver.integer(2, 9);
  const Solver::Int b = solver.integer(0, 7);
  solver.require_any({solver.precedes(a, 5, b), solver.precedes(b, 10, a)});
  ASSERT_EQ(solver.solve(go_on), Answer::Satisfiable);
  EXPECT_EQ(solver.value(a), 2);
  EXPECT_EQ(solver.value(b), 7);
  solver.require(solver.at_most(b, 6));
  EXPECT_EQ(solver.solve(go_on), Answer::Unsatisfiable);
}

class EitherLogic : public testing::TestWithParam<Solver::Logic> {};

TEST_P(EitherLogic, BoundsWeightedSums) {
  Solver solver(GetParam());
  const std::vector<Solver::Term> sum{
      {solver.boolean(), 3}, {solver.boolean(), 5}, {solver.boolean(), 9}, {Solver::always, 1}, {Solver::never, 2}};
  solver.require_at_least(sum, 13);
  solver.require_at_most(sum, 14);
  ASSERT_EQ(solver.solve(go_on), Answer::Satisfiable);
  EXPECT_TRUE(solver.value(solver.all_of({sum[0].condition, !sum[1].condition, sum[2].condition})));
  solver.require_at_most(sum, 12);
  EXPECT_EQ(solver.solve(go_on), Answer::Unsatisfiable);
  EXPECT_THROW(solver.require_at_most({{{solver.boolean(), Solver::max_sum + 1}}}, 1), std::overflow_error);
}

TEST_P(EitherLogic, GoesOnAfterItsConflictsAreSpent) {
  Solver solver(GetParam());
  add_pigeons(solver, 7);
  ASSERT_EQ(solver.solve(go_on, 10), Answer::Unknown);
  EXPECT_EQ(solver.solve(go_on), Answer::Unsatisfiable);
}

TEST_P(EitherLogic, StopsForGoodWhenToldTo) {
  Solver solver(GetParam());
  add_pigeons(solver, 20);
  std::atomic<int> polls = 0;
  EXPECT_EQ(solver.solve([&] { return ++polls > 3; }), Answer::Unknown);
  EXPECT_EQ(solver.solve(go_on), Answer::Unknown);
}

INSTANTIATE_TEST_SUITE_P(Solver, EitherLogic, testing::Values(Solver::Logic::Boolean, Solver::Logic::Differences));

}  // namespace
}  // namespace weft::smt
