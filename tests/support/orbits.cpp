#include "support/orbits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "lang/ir/describe.h"

namespace weft::test {
namespace {

std::string spell(const explorer::Datum& datum, const std::map<std::string, std::string>& renaming) {
  const auto renamed = [&](const std::string& name) { return renaming.contains(name) ? renaming.at(name) : name; };
  if (datum.kind == explorer::Datum::Kind::Scalar) return renamed(to_string(datum));
  std::multiset<std::string> parts;
  for (const explorer::Datum& part : datum.parts) parts.insert(renamed(part.label) + ":" + spell(part, renaming));
  return fmt::format("({})", fmt::join(parts, ","));
}

}  // namespace

Orbits::Orbits(const std::vector<const ir::Type*>& scalarsets) {
  for (const ir::Type* scalarset : scalarsets) {
    std::vector<std::string> names;
    for (ir::Integer i = 0; i <= scalarset->values.hi; ++i) names.push_back(to_string(describe(*scalarset, i)));
    std::ranges::sort(names);
    std::vector<std::string> images = names;
    const auto others = std::exchange(renamings_, {});
    for (bool more = true; more; more = std::ranges::next_permutation(images).found) {
      for (auto renaming : others) {
        for (std::size_t i = 0; i < names.size(); ++i) renaming[names[i]] = images[i];
        renamings_.push_back(std::move(renaming));
      }
    }
  }
}

std::string Orbits::representative(const explorer::Datum& state) const {
  std::string least = spell(state, {});
  for (const auto& renaming : renamings_) least = std::min(least, spell(state, renaming));
  return least;
}

}  // namespace weft::test
