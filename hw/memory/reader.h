#pragma once

#include <memory>

#include "base/source.h"
#include "hw/memory/test.h"

namespace weft::hw::memory {

/// Reads a test in herd7's format. Throws InputError.
Test read_test(std::shared_ptr<const Source> source);

}  // namespace weft::hw::memory
