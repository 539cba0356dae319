#include "lang/tla/system/slow_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <mutex>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace weft::tla {
namespace {

void add_expressions(Setup& setup, std::vector<std::string>& sentences) {
  constexpr std::size_t most_listed = 5;
  constexpr std::uint64_t least_evaluations = 10'000;
  std::vector<std::pair<Cache::Use, const Expr*>> uses;
  for (const Expr& expr : setup.constants.spec().expressions) {
    Cache::Use all;
    for (const Cache* const cache : setup.caches) {
      all.evaluated += cache->uses()[expr.id].evaluated;
      all.found += cache->uses()[expr.id].found;
    }
    if (all.evaluated >= least_evaluations && 20 * all.evaluated > all.found) uses.emplace_back(all, &expr);
  }
  std::ranges::stable_sort(uses, std::greater(), [](const auto& each) { return each.first.evaluated; });
  for (const auto& [use, expr] : uses | std::views::take(most_listed)) {
    sentences.push_back(
        fmt::format("{}:{}: evaluated {} times and looked up {} times, since what it reads seldom comes again: {}",
                    std::filesystem::path(expr->span.source->path()).filename().string(), expr->span.line(),
                    fmt::group_digits(use.evaluated), fmt::group_digits(use.found), expr->span.quote()));
  }
}

}  // namespace

std::vector<std::string> slow_parts_of(Setup& setup, const Shapes& shapes, std::size_t widenings) {
  constexpr std::size_t least_values = 1000;
  std::vector<std::string> sentences;
  for (const Shape* const shape : leaves_of(shapes)) {
    if (shape->why_numbered.empty() || shape->dictionary->size() < least_values) continue;
    sentences.push_back(fmt::format("{} is stored as a whole, and took {} values: {}", shape->name,
                                    fmt::group_digits(shape->dictionary->size()), shape->why_numbered));
  }
  const std::scoped_lock lock(setup.mutex);
  add_expressions(setup, sentences);
  if (const Expr* const site = setup.asymmetry; site != nullptr && setup.constants.symmetry() != nullptr) {
    sentences.push_back(fmt::format(
        "each image of each state is checked too, since line {} may tell the members of the SYMMETRY apart: {}",
        site->span.line(), site->span.quote()));
  }
  if (widenings > 0)
    sentences.push_back(fmt::format("the search began again {} time{}, for values that did not fit", widenings,
                                    widenings == 1 ? "" : "s"));
  return sentences;
}

}  // namespace weft::tla
