#include "explorer/store/collapse_plan.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace weft::explorer {
namespace {

using Part = Collapse::Part;

/// Each part costs a lookup for every transition, and each one that is weighed costs a pass over the sample.
constexpr std::size_t most_parts = 16;
/// A whole word often has nearly as many values as there are states, where its halves have few.
constexpr std::size_t least_bits = 32;
/// A plan is made early, and the dictionaries will grow.
constexpr double bits_to_grow = 2;

class Planner {
 public:
  /// What a part costs for each state.
  struct Cost {
    double bits = 0;   ///< the bits of its number
    double bytes = 0;  ///< the bytes of its dictionary, or of its value if it is verbatim
    bool verbatim = false;
  };

  Planner(const Sample& sample, std::size_t count) : sample_(sample), count_(count) {}

  /// `boundaries` has the first bit of each part, and then the end of the last.
  CollapsePlan plan(const std::vector<std::size_t>& boundaries) {
    weigh(boundaries);
    CollapsePlan plan;
    double spare_bits = 0;
    for (std::size_t i = 0; i + 1 < boundaries.size(); ++i) {
      const auto [bits, bytes, verbatim] = cost(boundaries[i], boundaries[i + 1]);
      plan.parts.push_back({boundaries[i], boundaries[i + 1], verbatim});
      plan.bytes += bytes;
      if (spare_bits < bits) {
        spare_bits = word_bits;
        plan.bytes += sizeof(Word);
      }
      spare_bits -= bits;
    }
    return plan;
  }

  /// Works out the cost of each part, and of each two neighbours as one, on all threads.
  void weigh(const std::vector<std::size_t>& boundaries) {
    std::vector<std::pair<Part, Cost*>> unknown;
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
      for (std::size_t end = i + 1; end < std::min(i + 3, boundaries.size()); ++end) {
        if (const auto [entry, is_new] = costs_.try_emplace({boundaries[i], boundaries[end]}); is_new)
          unknown.push_back({{boundaries[i], boundaries[end]}, &entry->second});
      }
    }
    tbb::parallel_for_each(unknown.begin(), unknown.end(),
                           [&](const std::pair<Part, Cost*>& each) { *each.second = cost_of(each.first); });
  }

  Cost cost(std::size_t first_bit, std::size_t end_bit) const { return costs_.at({first_bit, end_bit}); }

 private:
  Cost cost_of(Part part) const {
    const double values = count_values(part);
    // A dictionary is two-thirds full on average.
    const Cost numbered{
        std::ceil(std::log2(values)) + bits_to_grow,
        1.5 * values * static_cast<double>(Dictionary::bytes_for(part.words(), 1)) / static_cast<double>(count_)};
    const Cost verbatim{0, static_cast<double>(part.words() * sizeof(Word)), true};
    return numbered.bytes + (numbered.bits / 8) < verbatim.bytes ? numbered : verbatim;
  }

  /// Estimates the number of values by linear counting: from the share of a bitmap that their hashes miss.
  double count_values(Part part) const {
    std::vector<Word> bitmap((count_ / word_bits) + 64);
    const std::size_t bits = bitmap.size() * word_bits;
    sample_([&](States states) {
      const Slices values = part.values(states);
      with_width(values.width(), [&, words = bitmap.data()](auto width) {
        for (std::size_t i = 0; i < values.size(); ++i) {
          const std::size_t bit = scaled(lts::mix(0, values.hash(i, width)), bits);
          words[bit / word_bits] |= Word{1} << (bit % word_bits);
        }
      });
    });
    double missed = 0;
    for (const Word word : bitmap) missed += std::popcount(~word);
    return std::max(1.0, static_cast<double>(bits) * std::log(static_cast<double>(bits) / missed));
  }

  const Sample& sample_;
  std::size_t count_;
  std::map<std::pair<std::size_t, std::size_t>, Cost> costs_;
};

}  // namespace

CollapsePlan plan_collapse(const Sample& sample, std::size_t count, std::size_t width) {
  const std::size_t units = width * word_bits / least_bits;
  const std::size_t parts = std::min(units, most_parts);
  std::vector<std::size_t> boundaries(parts + 1);
  for (std::size_t i = 0; i <= parts; ++i) boundaries[i] = i * units / parts * least_bits;

  Planner planner(sample, count);
  CollapsePlan best = planner.plan(boundaries);
  double least = best.bytes;
  while (boundaries.size() > 3) {
    const auto cost_of_joining = [&](const std::size_t& boundary) {
      const std::size_t before = *std::prev(&boundary);
      const std::size_t after = *std::next(&boundary);
      return planner.cost(before, after).bytes - planner.cost(before, boundary).bytes -
             planner.cost(boundary, after).bytes;
    };
    boundaries.erase(std::ranges::min_element(boundaries.begin() + 1, boundaries.end() - 1, {}, cost_of_joining));
    CollapsePlan plan = planner.plan(boundaries);
    least = std::min(least, plan.bytes);
    // Fewer parts are faster, which is worth a little memory.
    if (plan.bytes < 1.05 * least) best = std::move(plan);
  }
  return best;
}

}  // namespace weft::explorer
