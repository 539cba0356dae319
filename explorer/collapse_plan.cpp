#include "explorer/collapse_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace weft::explorer {
namespace {

/// Each part costs a lookup for every transition, and each cut that is weighed costs a pass over the sample.
constexpr std::size_t most_parts = 16;
constexpr double word_bits = 64;
/// A plan is made early, and the dictionaries will grow.
constexpr double bits_to_grow = 2;

class Planner {
 public:
  Planner(const Sample& sample, std::size_t count) : sample_(sample), count_(static_cast<double>(count)) {}

  /// `cuts` has the first word of each part, and then the width.
  CollapsePlan plan(const std::vector<std::size_t>& cuts) {
    CollapsePlan plan;
    double spare_bits = 0;
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
      const std::size_t words = cuts[i + 1] - cuts[i];
      const double bits = std::ceil(std::log2(values(cuts[i], cuts[i + 1]))) + bits_to_grow;
      const double shared = dictionary_share(cuts[i], cuts[i + 1]);
      const auto verbatim_bytes = static_cast<double>(words * sizeof(Word));
      const bool verbatim = shared + (bits / 8) >= verbatim_bytes;
      plan.parts.push_back({cuts[i], words, verbatim});
      plan.bytes += verbatim ? verbatim_bytes : shared;
      if (verbatim) continue;
      if (spare_bits < bits) {
        spare_bits = word_bits;
        plan.bytes += sizeof(Word);
      }
      spare_bits -= bits;
    }
    return plan;
  }

  /// In bytes for each state. A dictionary is two-thirds full on average.
  double dictionary_share(std::size_t first, std::size_t end) {
    return 1.5 * values(first, end) * static_cast<double>(Dictionary::bytes_for(end - first, 1)) / count_;
  }

 private:
  /// How many the words in [first, end) take, by linear counting: the share of a bitmap that their hashes miss.
  double values(std::size_t first, std::size_t end) {
    const auto [known, is_new] = values_.try_emplace({first, end});
    if (!is_new) return known->second;
    std::vector<Word> bitmap((static_cast<std::size_t>(count_) / 64) + 64);
    const std::size_t bits = bitmap.size() * 64;
    sample_([&](States states) {
      for (std::size_t i = 0; i < states.size(); ++i) {
        const std::size_t bit = scaled(hash_of(&states[i][first], end - first), bits);
        bitmap[bit / 64] |= Word{1} << (bit % 64);
      }
    });
    double missed = 0;
    for (const Word word : bitmap) missed += std::popcount(~word);
    return known->second = std::max(1.0, static_cast<double>(bits) * std::log(static_cast<double>(bits) / missed));
  }

  const Sample& sample_;
  double count_;
  std::map<std::pair<std::size_t, std::size_t>, double> values_;
};

}  // namespace

CollapsePlan plan_collapse(const Sample& sample, std::size_t count, std::size_t width) {
  const std::size_t parts = std::min(width, most_parts);
  std::vector<std::size_t> cuts(parts + 1);
  for (std::size_t i = 0; i <= parts; ++i) cuts[i] = i * width / parts;

  Planner planner(sample, count);
  CollapsePlan best = planner.plan(cuts);
  while (cuts.size() > 3) {
    const auto cost_of_joining = [&](const std::size_t& cut) {
      const std::size_t before = *std::prev(&cut);
      const std::size_t after = *std::next(&cut);
      return planner.dictionary_share(before, after) - planner.dictionary_share(before, cut) -
             planner.dictionary_share(cut, after);
    };
    cuts.erase(std::ranges::min_element(cuts.begin() + 1, cuts.end() - 1, {}, cost_of_joining));
    // Fewer parts are faster, which is worth a little memory.
    if (CollapsePlan plan = planner.plan(cuts); plan.bytes < 1.05 * best.bytes) best = std::move(plan);
  }
  return best;
}

}  // namespace weft::explorer
