#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lang/tla/values/function_ref.h"
#include "lang/tla/values/value.h"

namespace weft::tla {

/// The group that the permutations of a SYMMETRY generate.
class Symmetry {
 public:
  /// The most permutations in a group.
  static constexpr std::size_t most = 50'000;

  /// Takes a set of functions on model values. Throws std::invalid_argument with the reason if they give no group.
  explicit Symmetry(Value permutations);

  /// Returns the number of permutations. The first is the identity.
  std::size_t size() const { return images_.size(); }
  /// Returns the model values that some permutation moves.
  std::span<const Value> members() const { return members_; }

  Value permuted(Arena& arena, Value value, std::size_t permutation) const;
  /// Returns the image of a set or a function, given those of its parts.
  static Value with_parts(Arena& arena, Value whole, FunctionRef<Value(Value)> image_of);
  /// Returns the least image under some permutations, and leaves of them only those that give it.
  Value least_image(Arena& arena, Value value, std::vector<std::size_t>& permutations) const;
  /// Is any member in the value?
  bool moves_part_of(Value value) const;
  /// Does every permutation leave the value as it is?
  bool is_invariant(Arena& arena, Value value) const;

 private:
  using Images = std::vector<std::uint16_t>;

  std::optional<std::size_t> position_of(Value member) const;
  Images images_of(Value function) const;
  void add_generator(const Images& generator);

  std::vector<Value> members_;
  std::vector<Images> images_;
  std::map<Images, std::size_t> positions_;
  std::vector<std::size_t> generators_;
};

}  // namespace weft::tla
