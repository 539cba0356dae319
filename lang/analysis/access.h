#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lang/ir/code.h"

namespace weft::analysis {

/// A Key is what is known of a field or an index. Equal keys stand for equal values.
struct Key {
  enum class Kind : std::uint8_t {
    Fixed,     ///< a field or a constant: it differs from every other fixed key
    Variable,  ///< the variable of a loop
    Unknown,
  };
  Kind kind = Kind::Unknown;
  ir::Integer id = 0;

  static Key of(const ir::Variable& loop_variable);
  auto operator<=>(const Key&) const = default;
};

/// A Path is a place with every reference resolved.
struct Path {
  const ir::Variable* root = nullptr;
  std::vector<Key> steps;

  bool operator==(const Path&) const = default;
};

/// Tells whether two paths may share a bit. With `own`, they are from different trips of the loop with that variable.
bool may_overlap(const Path& a, const Path& b, std::optional<Key> own = std::nullopt);

struct Access {
  enum class Mode : std::uint8_t {
    Read,
    Write,
    Set,       ///< a write of `constant`
    Zero,      ///< a write of all-zero bits
    Increase,  ///< a rise by an amount that does not depend on the old value
    Decrease,
    Insert,
    Declare,  ///< the variable starts afresh
    Opaque,   ///< an effect that this analysis cannot describe
  };
  Mode mode{};
  Path path;
  ir::Integer constant = 0;
  /// A jump to the end of this scope follows, 0 for the routine. A jump on its own is a Set with no root.
  std::optional<ir::Label> exit;
};

}  // namespace weft::analysis
