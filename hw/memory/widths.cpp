#include "hw/memory/widths.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"

namespace weft::hw::memory {

void Widths::add(const Node& access) {
  const Width width = access.instruction->width;
  const Cell& cell = test_.locations[access.location];
  const auto refuse = [&](std::string_view conflict) {
    throw InputError(access.instruction->span,
                     fmt::format("'{}' {} bits, and mixed sizes are not supported", cell.name, conflict));
  };
  if (const Width other = widths_[access.location].value_or(width); other != width)
    refuse(fmt::format("is accessed with {} and with {}", bits_of(std::min(width, other)),
                       bits_of(std::max(width, other))));
  // The low part of a location can stand for it while the rest is zero.
  if (const std::optional<Type> type = cell.type;
      type && (type->width < width || narrowed(cell.initial, type->width) != narrowed(cell.initial, width)))
    refuse(fmt::format("is declared with {} and accessed with {}", bits_of(type->width), bits_of(width)));
  widths_[access.location] = width;
}

std::vector<Value> Widths::initial_values() const {
  std::vector<Value> values;
  values.reserve(widths_.size());
  for (const Cell& cell : test_.locations)
    values.push_back(narrowed(cell.initial, widths_[values.size()].value_or(Width::Bits64)));
  return values;
}

}  // namespace weft::hw::memory
