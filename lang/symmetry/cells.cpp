#include "lang/symmetry/cells.h"

#include <algorithm>
#include <map>
#include <set>

namespace weft::symmetry {

Cells::Cells(const ir::Type& state, std::span<const ir::Type* const> scalarsets)
    : scalarsets_(scalarsets.begin(), scalarsets.end()),
      fixed_bits_(std::max<std::size_t>(state.words(), 1), ~Word{0}) {
  for (const ir::Type* scalarset : scalarsets)
    groups_.push_back({identities(), static_cast<Identity>(scalarset->values.size())});
  cut(state, 0, {});
  owners_.resize(cells_.empty() ? 0 : fixed_bits_.size() * ir::word_bits);
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    cells_[i].coordinates = {coordinates_.data() + ends_[i].first, coordinates_.data() + ends_[i + 1].first};
    cells_[i].holders = {holders_.data() + ends_[i].second, holders_.data() + ends_[i + 1].second};
    for_each_bit(cells_[i].mask << cells_[i].shift, [&](std::size_t bit) {
      owners_[(cells_[i].word * ir::word_bits) + bit] = static_cast<std::uint32_t>(i);
    });
  }
}

Identities Cells::group_of(const ir::Type& scalarset) const {
  const auto found = std::ranges::find(scalarsets_, &scalarset);
  return found == scalarsets_.end() ? Identities{} : groups_[found - scalarsets_.begin()];
}

/// A swap and a rotation generate every permutation of a scalarset.
std::vector<lts::Renaming> Cells::generators(std::span<const ir::Type* const> scalarsets) const {
  std::vector<lts::Renaming> renamings;
  for (const ir::Type* scalarset : scalarsets) {
    const Identities group = group_of(*scalarset);
    for (const Identity length : std::set{Identity{2}, group.count}) {
      const auto cycle = std::span(renamings.emplace_back(lts::no_renaming(identities()))).subspan(group.first, length);
      std::ranges::rotate(cycle, cycle.begin() + 1);
    }
  }
  return renamings;
}

Word Cells::renamed(const ir::Type& scalar, Word position, const lts::Renaming& renaming) const {
  const Identities group = group_of(scalar);
  return group.count == 0 ? position : renaming[group.first + position] - group.first;
}

bool Cells::has_identities(const ir::Type& scalar) const {
  return std::ranges::any_of(members_of(scalar),
                             [&](const ir::Member& member) { return group_of(*member.type).count > 0; });
}

bool Cells::mentions(const ir::Type& type) const {
  if (type.bits == 0) return false;
  if (type.element != nullptr) return has_identities(*type.index) || mentions(*type.element);
  return has_identities(type) ||
         std::ranges::any_of(type.fields, [&](const ir::Field& f) { return mentions(*f.type); });
}

bool Cells::moves_inside(const ir::Type& type) const {
  if (type.bits == 0) return false;
  if (type.kind == ir::Type::Kind::Multiset) return mentions(type);
  if (type.kind == ir::Type::Kind::Array) return has_identities(*type.index) || moves_inside(*type.element);
  return std::ranges::any_of(type.fields, [&](const ir::Field& field) { return moves_inside(*field.type); });
}

std::vector<Cells::Part> Cells::parts_of(const ir::Type& type) {
  std::vector<Part> parts;
  for (const ir::Field& field : type.fields) parts.push_back({field.type, field.offset});  // NOLINT(performance-*)
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) {
    parts.push_back({type.element, type.element_offset(i)});
  }
  return parts;
}

void Cells::cut(const ir::Type& type, ir::Bits offset, const Path& path) {
  if (type.bits == 0 || (path.coordinates.empty() && !mentions(type))) return;
  if (type.is_scalar()) {
    add_cell(std::vector<Part>{{&type, 0}}, offset, path);
    return;
  }
  if (type.kind == ir::Type::Kind::Array && has_identities(*type.index)) {
    cut_elements(type, offset, path);
    return;
  }
  const bool resorted = type.kind == ir::Type::Kind::Multiset && mentions(type);
  std::map<ir::Bits, std::vector<Part>> whole_parts;  // by word
  for (const Part& part : parts_of(type)) {
    if (resorted) {
      cut(*part.type, offset + part.offset, {path.coordinates, path.shape, ++slots_});
    } else if (part.type->is_wide() || moves_inside(*part.type)) {
      cut(*part.type, offset + part.offset, path.then(2 * part.offset));
    } else if (part.type->bits > 0) {
      whole_parts[part.offset / ir::word_bits * ir::word_bits].push_back({part.type, part.offset % ir::word_bits});
    }
  }
  for (const auto& [start, parts] : whole_parts) add_cell(parts, offset + start, path.then((2 * start) + 1));
}

void Cells::cut_elements(const ir::Type& array, ir::Bits offset, const Path& path) {
  const std::size_t depth = path.coordinates.size();
  for (const ir::Member& member : members_of(*array.index)) {
    const Identities group = group_of(*member.type);
    for (Identity i = 0; i < member.type->values.size(); ++i) {
      const auto position = static_cast<std::size_t>(member.first + i);
      Path inner = path.then(group.count > 0 ? position - i : position);
      if (group.count > 0) inner.coordinates.push_back({group.first + i, 0, scramble(inner.shape) | 1U});
      const std::size_t first = cells_.size();
      cut(*array.element, offset + array.element_offset(position), inner);
      for (std::size_t cell = first; group.count > 0 && cell < cells_.size(); ++cell) {
        coordinates_[ends_[cell].first + depth].stride = static_cast<std::int32_t>(cells_.size() - first);
      }
    }
  }
}

void Cells::add_cell(std::span<const Part> parts, ir::Bits offset, const Path& path) {
  Cell cell{.word = static_cast<std::uint32_t>(offset / ir::word_bits),
            .shift = static_cast<std::uint8_t>(offset % ir::word_bits),
            .slot = path.slot,
            .shape = scramble(path.shape + 1)};
  for (const Part& part : parts) {
    cell.mask |= ir::low_mask(part.type->bits) << part.offset;
    add_holders(*part.type, part.offset);
  }
  if (path.coordinates.empty() && holders_.size() == ends_.back().second) return;
  coordinates_.insert(coordinates_.end(), path.coordinates.begin(), path.coordinates.end());
  ends_.emplace_back(coordinates_.size(), holders_.size());
  fixed_bits_[cell.word] &= ~(cell.mask << cell.shift);
  cells_.push_back(cell);
}

void Cells::add_holders(const ir::Type& type, ir::Bits shift) {
  if (!mentions(type)) return;
  for (const Part& part : parts_of(type)) add_holders(*part.type, shift + part.offset);
  for (const ir::Member& member : members_of(type)) {
    const Identities group = group_of(*member.type);
    if (group.count == 0) continue;
    holders_.push_back({shift, ir::low_mask(type.bits), static_cast<Word>(member.first - type.base()), group,
                        scramble(scramble(shift + 1) + group.first) | 1U});
  }
}

}  // namespace weft::symmetry
