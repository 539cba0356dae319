#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft::tla {

/// The operators that are written in C++. Each takes the place of the definition with that name in that module,
/// whether the module is a standard one or is read from a file.
enum class Native : std::uint8_t {
  Len,
  Concatenate,
  Append,
  Head,
  Tail,
  SubSeq,
  Singleton,
  Merge,
  Assert,
  TlcEval,
  ModelValue,
  Atoi,
  Binomial,
  // From here on, they may take long.
  Cardinality,
  HasCounts,
  SumOfItems,
  SelectSeq,
  SortSeq,
  Permutations,
  ToString,
  SetToSeq,
  SetToSeqs,
  MapThenFoldSet,
  FoldLeft,
  FoldRight,
  FoldSet,
  FoldFunction,
  FoldFunctionOnSet,
  FoldBag,
  SelectInSubSeq,
  SelectLastInSubSeq,
  Max,
  Min,
  KSubset,
  // From here on, they have effects.
  Print,
  PrintT,
  TlcGet,
  TlcSet,
  RandomElement,
  RandomSubset,
  RandomSetOfSubsets,
};

struct NativeName {
  Native native{};
  std::string_view module;
  std::string_view name;
  std::size_t parameters = 0;  ///< a definition with another number of them is not replaced
};

/// Returns all of them. An Op::Native has a position in this list.
std::span<const NativeName> natives();

}  // namespace weft::tla
