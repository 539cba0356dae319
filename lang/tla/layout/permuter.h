#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lang/tla/layout/layout.h"

namespace weft::tla {

/// Applies the permutations of a Symmetry to packed states, on one thread. Its members throw Misfit.
class Permuter {
 public:
  /// If some `bits` are given, which are those of whole variables, it leaves the others out of its images.
  Permuter(const Layout& layout, const Symmetry& symmetry, ValueTable& values, std::span<const Word> bits = {});

  std::size_t size() const { return symmetry_.size(); }
  void permute(const Word* state, std::size_t permutation, Word* image);
  /// Replaces the state by the one image that stands for all of them.
  void canonicalize(std::span<Word> state);

 private:
  struct Leaf {
    const Layout::Cell* cell = nullptr;
    Field field;  ///< its first
    bool is_bitset = false;
    std::vector<std::uint32_t>* images = nullptr;  ///< one more than the image of each number under each permutation
  };

  void add_sources(const Layout::Cell& from, const Layout::Cell& to, std::size_t permutation);
  const Leaf& source(std::size_t leaf, std::size_t permutation) const {
    return leaves_[sources_[(leaf * size()) + permutation]];
  }
  Word image_of(const Leaf& leaf, Word id, std::size_t permutation) {
    const std::size_t position = (id * size()) + permutation;
    const std::vector<std::uint32_t>& images = *leaf.images;
    return position < images.size() && images[position] != 0 ? images[position] - 1 : new_image(leaf, id, permutation);
  }
  Word new_image(const Leaf& leaf, Word id, std::size_t permutation);
  Value image_of_whole(Value value, std::size_t permutation);
  Value image_of_part(Value value, std::size_t permutation);
  Word narrow_image(const Word* state, std::size_t leaf, std::size_t permutation);

  const Symmetry& symmetry_;
  ValueTable& values_;
  Arena arena_;
  std::size_t width_;
  std::vector<Leaf> leaves_;
  std::vector<std::size_t> order_;      ///< the leaves that it permutes, with those last whose images take long to find
  std::vector<std::uint32_t> sources_;  ///< for each leaf and permutation, the leaf whose value comes there
  std::map<const Shape*, std::vector<std::uint32_t>> images_;
  tsl::robin_map<WordPair, Value, WordPairHash> images_of_parts_;  ///< by an interned value and a permutation
  std::vector<std::uint32_t> candidates_;
  lts::State image_;
  lts::State least_;
};

}  // namespace weft::tla
