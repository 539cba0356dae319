#include "lang/tla/spec/natives.h"

#include <array>

namespace weft::tla {

std::span<const NativeName> natives() {
  static constexpr auto all = std::to_array<NativeName>({
      {Native::Len, "Sequences", "Len", 1},
      {Native::Concatenate, "Sequences", "\\o", 2},
      {Native::Append, "Sequences", "Append", 2},
      {Native::Head, "Sequences", "Head", 1},
      {Native::Tail, "Sequences", "Tail", 1},
      {Native::SubSeq, "Sequences", "SubSeq", 3},
      {Native::SelectSeq, "Sequences", "SelectSeq", 2},
      {Native::Cardinality, "FiniteSets", "Cardinality", 1},
      {Native::HasCounts, "Bags", "HasCounts", 1},
      {Native::SumOfItems, "Bags", "SumOfItems", 1},
      {Native::Singleton, "TLC", ":>", 2},
      {Native::Merge, "TLC", "@@", 2},
      {Native::Permutations, "TLC", "Permutations", 1},
      {Native::SortSeq, "TLC", "SortSeq", 2},
      {Native::ToString, "TLC", "ToString", 1},
      {Native::Assert, "TLC", "Assert", 2},
      {Native::TlcEval, "TLC", "TLCEval", 1},
      {Native::Print, "TLC", "Print", 2},
      {Native::PrintT, "TLC", "PrintT", 1},
      {Native::RandomElement, "TLC", "RandomElement", 1},
      {Native::TlcGet, "TLC", "TLCGet", 1},
      {Native::TlcSet, "TLC", "TLCSet", 2},
      {Native::ModelValue, "TLCExt", "TLCModelValue", 1},
      {Native::RandomSubset, "Randomization", "RandomSubset", 2},
      {Native::RandomSetOfSubsets, "Randomization", "RandomSetOfSubsets", 3},
      // The definitions of these in the community modules take exponential or quadratic time, or recurse deeply.
      {Native::SetToSeq, "SequencesExt", "SetToSeq", 1},
      {Native::SetToSeqs, "SequencesExt", "SetToSeqs", 1},
      {Native::FoldLeft, "SequencesExt", "FoldLeft", 3},
      {Native::FoldRight, "SequencesExt", "FoldRight", 3},
      {Native::MapThenFoldSet, "Folds", "MapThenFoldSet", 5},
      {Native::Max, "FiniteSetsExt", "Max", 1},
      {Native::Min, "FiniteSetsExt", "Min", 1},
      {Native::KSubset, "FiniteSetsExt", "kSubset", 2},
      // Of these, TLC gives other values than their definitions do, and specs rely on that.
      {Native::FoldSet, "FiniteSetsExt", "FoldSet", 3},
      {Native::FoldFunction, "Functions", "FoldFunction", 3},
      {Native::FoldFunctionOnSet, "Functions", "FoldFunctionOnSet", 4},
      {Native::FoldBag, "BagsExt", "FoldBag", 3},
      {Native::SelectInSubSeq, "SequencesExt", "SelectInSubSeq", 4},
      {Native::SelectLastInSubSeq, "SequencesExt", "SelectLastInSubSeq", 4},
      {Native::Binomial, "Combinatorics", "choose", 2},
      {Native::Atoi, "IOUtils", "atoi", 1},
  });
  return all;
}

}  // namespace weft::tla
