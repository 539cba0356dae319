#include "support/orbits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::test {
namespace {

ir::Integer renamed(const ir::Type& type, ir::Integer value, const Orbits::Renaming& renaming) {
  for (const ir::Member& member : members_of(type)) {
    if (renaming.contains(member.type) && member.values().contains(value))
      return member.first + renaming.at(member.type)[static_cast<std::size_t>(value - member.first)];
  }
  return value;
}

std::string spell(const ir::Type& type, ir::ConstAddress at, const Orbits::Renaming& renaming) {
  if (type.is_scalar()) return ir::to_string(renamed(type, load(type, at), renaming));
  std::vector<std::string> parts;
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) {
    const ir::Integer index = renamed(*type.index, type.index->values.lo + i, renaming);
    parts.push_back((type.kind == ir::Type::Kind::Array ? ir::to_string(index) + ":" : "") +
                    spell(*type.element, at + type.element_offset(i), renaming));
  }
  std::ranges::sort(parts);
  for (const ir::Field& field : type.fields) parts.push_back(spell(*field.type, at + field.offset, renaming));
  return fmt::format("({})", fmt::join(parts, ","));
}

}  // namespace

Orbits::Orbits(const ir::Type& state, const std::vector<const ir::Type*>& scalarsets) : type_(state) {
  for (const ir::Type* scalarset : scalarsets) {
    std::vector<int> images(static_cast<std::size_t>(scalarset->values.size()));
    std::iota(images.begin(), images.end(), 0);
    const auto others = std::exchange(renamings_, {});
    for (bool more = true; more; more = std::ranges::next_permutation(images).found) {
      for (Renaming renaming : others) {
        renaming[scalarset] = images;
        renamings_.push_back(std::move(renaming));
      }
    }
  }
}

std::string Orbits::representative(const lts::State& state) const {
  std::string least = spell(type_, {state.data()}, {});
  for (const Renaming& renaming : renamings_) least = std::min(least, spell(type_, {state.data()}, renaming));
  return least;
}

}  // namespace weft::test
