#include <gmock/gmock.h>

#include <vector>

#include "hw/cache/analysis.h"
#include "hw/cache/banks.h"

namespace weft::hw::cache {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(AccessTime, WeighsEachLevelByItsShare) {
  const AccessTime time = access_time(std::vector{0.1, 0.2}, std::vector{1.0, 10.0, 100.0});
  EXPECT_THAT(time.shares, Pointwise(DoubleNear(1e-9), {0.9, 0.08, 0.02}));
  EXPECT_NEAR(time.effective, 3.7, 1e-9);
  EXPECT_NEAR(time.additive, 4.0, 1e-9);
}

TEST(Directories, CostTheirShareOfABlock) {
  const auto percentages = [](std::uint32_t cores) {
    std::vector<double> all;
    for (const DirectoryCost& cost : directory_costs(cores, 4, 64)) all.push_back(100 * cost.overhead);
    return all;
  };
  EXPECT_THAT(percentages(64), Pointwise(DoubleNear(0.05), {12.5, 4.7, 1.2}));
  EXPECT_THAT(percentages(1024), Pointwise(DoubleNear(0.05), {200.0, 7.8, 2.0}));
  EXPECT_EQ(directory_costs(65, 4, 64)[2].bits, 7);
}

TEST(Interleaving, PlacesAWordByItsLowOrItsHighBits) {
  EXPECT_EQ((Interleaving{Interleaving::Order::Low, 4, 1, 8}.place(29)), (Interleaving::Place{1, 7}));
  EXPECT_EQ((Interleaving{Interleaving::Order::High, 4, 1, 8}.place(29)), (Interleaving::Place{3, 5}));
}

Banks walk(Interleaving::Order order, Address stride) {
  Banks banks({order, 8, 1, 64, 8}, false);
  for (Address i = 0; i < 32; ++i) banks.run(std::vector{Access{i * stride}});
  return banks;
}

TEST(Banks, AStrideReachesThoseThatItsDivisorLeaves) {
  for (const auto& [stride, reached] : {std::pair{1, 8}, {2, 4}, {3, 8}, {4, 2}, {8, 1}}) {
    const Banks banks = walk(Interleaving::Order::Low, stride);
    EXPECT_EQ(banks.banks_reached(), reached);
    // Each round over the banks reached, after the first, waits for the rest of the eight cycles.
    EXPECT_EQ(banks.stall_cycles(), ((32 / reached) - 1) * (8 - reached));
    EXPECT_EQ(banks.requests(), 32);
  }
}

TEST(Banks, NeighboursConflictUnderHighOrder) {
  EXPECT_EQ(walk(Interleaving::Order::High, 1).conflicts(), 31);
  EXPECT_EQ(walk(Interleaving::Order::High, 64).conflicts(), 0);
}

}  // namespace
}  // namespace weft::hw::cache
