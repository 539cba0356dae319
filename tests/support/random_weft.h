#pragma once

// Small well-typed weft models, for use inside a RapidCheck property. They may fail in any way as they run.

#include <string>

namespace weft::test {

std::string random_nodes();
std::string random_threads();

}  // namespace weft::test
