#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/ir/packed.h"
#include "lang/ir/type.h"

namespace weft::test {

/// Symmetry by brute force, on states as text: it shares nothing with the canonicalizer.
class Orbits {
 public:
  /// For each scalarset, the image of each member.
  using Renaming = std::map<const ir::Type*, std::vector<int>>;

  Orbits(const ir::Type& state, const std::vector<const ir::Type*>& scalarsets);

  /// The least spelling of `state` under all permutations.
  std::string representative(const lts::State& state) const;

 private:
  const ir::Type& type_;
  std::vector<Renaming> renamings_{1};
};

}  // namespace weft::test
