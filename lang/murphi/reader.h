#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "lang/ir/model.h"

namespace weft::murphi {

/// A new value for a top-level `const`, written as Murphi would have it.
struct Definition {
  std::string name;
  std::string value;
};

struct Options {
  std::vector<Definition> definitions;
  std::uint64_t loop_limit = 1'000'000;
};

/// Parses, checks and lowers a Murphi model. Throws InputError.
std::unique_ptr<const ir::Model> read(std::shared_ptr<const Source> source, const Options& options = {});

}  // namespace weft::murphi
