#include "lang/tla/layout/permuter.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace weft::tla {

Permuter::Permuter(const Layout& layout, const Symmetry& symmetry, ValueTable& values, std::span<const Word> bits)
    : symmetry_(symmetry),
      values_(values),
      width_(layout.width()),
      sources_(layout.leaves().size() * symmetry.size()),
      candidates_(symmetry.size()),
      image_(width_),
      least_(width_) {
  for (const Layout::Cell* const cell : layout.leaves())
    leaves_.push_back({cell, cell->fields.front(), cell->shape->form == Shape::Form::Bitset, &images_[cell->shape]});
  for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    if (bits.empty() || leaves_[leaf].field.from(bits.data()) != 0) order_.push_back(leaf);
  }
  std::ranges::stable_partition(order_, [&](std::size_t leaf) { return !leaves_[leaf].cell->shape->collection; });
  for (std::size_t permutation = 0; permutation < size(); ++permutation) {
    for (const Layout::Cell* const variable : layout.variables()) add_sources(*variable, *variable, permutation);
    arena_.release();
  }
}

void Permuter::add_sources(const Layout::Cell& from, const Layout::Cell& to, std::size_t permutation) {
  if (from.parts.empty()) sources_[(to.leaf * size()) + permutation] = static_cast<std::uint32_t>(from.leaf);
  for (std::size_t i = 0; i < from.parts.size(); ++i) {
    const Value domain = from.shape->domain;
    const std::size_t position = find_element(domain, symmetry_.permuted(arena_, domain[i], permutation)).value_or(i);
    add_sources(*from.parts[i], *to.parts[position], permutation);
  }
}

Word Permuter::new_image(const Leaf& leaf, Word id, std::size_t permutation) {
  const Shape& shape = *leaf.cell->shape;
  arena_.release();
  const Word image = number_in(shape, image_of_whole((*shape.dictionary)[id], permutation));
  // Beyond this, finding an image again is better than running out of memory.
  constexpr std::size_t most_kept = std::size_t{1} << 25U;
  if (const std::size_t end = (id + 1) * size(); end <= most_kept) {
    if (end > leaf.images->size()) leaf.images->resize(end);
    (*leaf.images)[(id * size()) + permutation] = static_cast<std::uint32_t>(image + 1);
  }
  return image;
}

Value Permuter::image_of_whole(Value value, std::size_t permutation) {
  if (permutation == 0) return value;
  if (value.kind() < Kind::Set) return symmetry_.permuted(arena_, value, permutation);
  return values_.intern(
      Symmetry::with_parts(arena_, value, [&](Value part) { return image_of_part(part, permutation); }));
}

/// The values of a variable, such as bags of messages, are many, but they are made of few parts.
Value Permuter::image_of_part(Value value, std::size_t permutation) {
  constexpr std::size_t most_kept = std::size_t{1} << 16U;
  if (value.kind() < Kind::Set) return symmetry_.permuted(arena_, value, permutation);
  const WordPair key(value.bits(), permutation);
  if (const auto known = images_of_parts_.find(key); known != images_of_parts_.end()) return known->second;
  const Value image = image_of_whole(value, permutation);
  if (images_of_parts_.size() == most_kept) images_of_parts_.clear();
  return images_of_parts_[key] = image;
}

/// Returns what a leaf that has one field holds in an image of the state.
Word Permuter::narrow_image(const Word* state, std::size_t leaf, std::size_t permutation) {
  const Leaf& from = source(leaf, permutation);
  const Word contents = from.field.from(state);
  if (!from.is_bitset) return image_of(from, contents, permutation);
  Word bits = 0;
  for_each_bit(contents, [&](std::size_t id) { bits |= Word{1} << image_of(from, id, permutation); });
  return bits;
}

void Permuter::permute(const Word* state, std::size_t permutation, Word* image) {
  std::fill_n(image, width_, 0);
  for (const std::size_t leaf : order_) {
    const std::vector<Field>& fields = leaves_[leaf].cell->fields;
    if (fields.size() == 1) {
      image[leaves_[leaf].field.word] |= narrow_image(state, leaf, permutation) << leaves_[leaf].field.shift;
      continue;
    }
    const Leaf& from = source(leaf, permutation);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      for_each_bit(from.cell->fields[i].from(state), [&](std::size_t bit) {
        const Word id = image_of(from, (i * lts::word_bits) + bit, permutation);
        const Field field = fields[id / lts::word_bits];
        image[field.word] |= Word{1} << (field.shift + (id % lts::word_bits));
      });
    }
  }
}

/// Takes the least image, one leaf after another, so that most permutations are ruled out by a few leaves.
void Permuter::canonicalize(std::span<Word> state) {
  std::iota(candidates_.begin(), candidates_.end(), 0);
  std::span<std::uint32_t> left = candidates_;
  bool has_wide_leaves = false;
  for (const std::size_t leaf : order_) {
    if (left.size() == 1) break;
    if (leaves_[leaf].cell->fields.size() > 1) {
      has_wide_leaves = true;
      continue;
    }
    Word least = ~Word{0};
    std::size_t kept = 0;
    for (const std::uint32_t permutation : left) {
      const Word contents = narrow_image(state.data(), leaf, permutation);
      if (contents < least) kept = 0;
      least = std::min(least, contents);
      if (contents == least) left[kept++] = permutation;
    }
    left = left.first(kept);
  }
  if (!has_wide_leaves) left = left.first(1);
  if (left.size() == 1 && left.front() == 0) return;
  permute(state.data(), left.front(), least_.data());
  for (const std::uint32_t permutation : left.subspan(1)) {
    permute(state.data(), permutation, image_.data());
    if (image_ < least_) image_.swap(least_);
  }
  std::ranges::copy(least_, state.begin());
}

}  // namespace weft::tla
