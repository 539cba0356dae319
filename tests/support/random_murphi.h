#pragma once

#include <string>

namespace weft::test {

/// A small well-typed Murphi model, for use inside a RapidCheck property. It may fail as it runs, and may only look
/// symmetric. Its scalarsets are `Node` and `Data`.
std::string random_murphi();

}  // namespace weft::test
