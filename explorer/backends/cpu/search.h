#pragma once

#include <memory>
#include <span>

#include "explorer/state_space.h"

namespace weft::explorer {

/// Begins a search on the threads of the calling TBB arena, one for each observer. Throws std::bad_alloc.
std::unique_ptr<StateSpace> search_on_cpus(System& system, std::span<Observer* const> observers, Budget& budget,
                                           Control& control, const SearchOptions& options = {});

}  // namespace weft::explorer
