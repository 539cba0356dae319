#pragma once

// Small well-typed weft models, for use inside a RapidCheck property. They may fail in any way as they run.

#include <string>

namespace weft::test {

std::string random_nodes();
std::string random_threads();
/// Rules and functions over identities and collections, with choices, jumps, and statements within expressions.
std::string random_rules();
/// Any of these, or threads on weak memory.
std::string random_weft();

}  // namespace weft::test
