#pragma once

#include <map>
#include <string>
#include <vector>

#include "explorer/description.h"
#include "lang/ir/type.h"

namespace weft::test {

/// Symmetry by brute force, on states as text: it shares nothing with the canonicalizer.
class Orbits {
 public:
  explicit Orbits(const std::vector<const ir::Type*>& scalarsets);

  /// The least spelling of `state` under all permutations.
  std::string representative(const explorer::Datum& state) const;

 private:
  std::vector<std::map<std::string, std::string>> renamings_{1};
};

}  // namespace weft::test
