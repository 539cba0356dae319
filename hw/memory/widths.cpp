#include "hw/memory/widths.h"

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace weft::hw::memory {

void Widths::add(const Node& access) {
  const Width width = access.instruction->width;
  if (widths_[access.location].value_or(width) != width) {
    throw InputError(access.instruction->span,
                     fmt::format("'{}' is accessed with 32 and with 64 bits, and mixed sizes are not supported",
                                 test_.locations[access.location].name));
  }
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
