#pragma once

// A variable is made of cells, which threads access one by one. A shadow of it has the same arrays and records around
// something else for each cell, so it is permuted with the variable when identities are.

#include <cstdint>
#include <functional>

#include "lang/builders/code.h"

namespace weft::weftlang {

using namespace builders;

enum class Grain : std::uint8_t {
  Elements,  ///< the grain of an atomic variable, where a struct is one cell
  Fields,
};

bool is_cell(const Type& type, Grain grain);

const Type& shadow_type(ir::Types& types, const Type& original, Grain grain,
                        const std::function<const Type&(const Type& cell)>& for_cell);

/// Returns the part of `shadow` that stands for `part`, which is a place in the variable.
Place shadow_of(const Code& code, Place shadow, const Place& part);

/// Writes `action` for each cell within `part`.
void for_each_cell(Code& code, const Place& part, Grain grain, const std::function<void(const Place&)>& action);

}  // namespace weft::weftlang
