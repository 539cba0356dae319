#include "hw/cache/formulas.h"

#include <bit>

namespace weft::hw::cache {

AccessTime access_time(std::span<const double> miss_ratios, std::span<const double> times) {
  AccessTime result{.times = {times.begin(), times.end()}};
  double arriving = 1;
  for (std::size_t level = 0; level < times.size(); ++level) {
    const double passing = level < miss_ratios.size() ? arriving * miss_ratios[level] : 0;
    result.shares.push_back(arriving - passing);
    result.effective += (arriving - passing) * times[level];
    result.additive += arriving * times[level];
    arriving = passing;
  }
  return result;
}

std::array<DirectoryCost, 3> directory_costs(std::uint32_t cores, std::uint32_t pointers, std::uint32_t line_size) {
  const std::uint32_t pointer = std::bit_width(cores - 1);
  std::array<DirectoryCost, 3> costs{
      {{"full-map", cores}, {"limited", pointers * pointer}, {"chained", pointer, pointer}}};
  for (DirectoryCost& cost : costs) cost.overhead = cost.bits / (8.0 * line_size);
  return costs;
}

}  // namespace weft::hw::cache
