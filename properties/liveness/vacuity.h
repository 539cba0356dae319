#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "explorer/system.h"
#include "properties/liveness/automaton.h"

namespace weft::properties {

// If a goal is called for and met in no state, and yet no run refutes the property, that can only be because every run
// that waits for it was cut.

/// Adds to the atoms that some stored state has those of its renamings.
void add_renamed_atoms(std::vector<bool>& met, lts::PropertyId property, const explorer::Renamer& renamer);

/// Counts the formulas of an automaton that has read the graph, for which a run comes to wait for what no state has.
std::size_t count_untested(const Automaton& automaton, const std::vector<bool>& met);

/// Returns why a property could not have failed, or an empty string if none of its instances is untested.
std::string why_untested(std::size_t untested, std::size_t instances);

}  // namespace weft::properties
