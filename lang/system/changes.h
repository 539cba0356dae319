#pragma once

#include <cstdint>
#include <vector>

#include "lang/ir/packed.h"
#include "lts/state.h"

namespace weft::lang {

/// Returns a value without its ghost fields, in a form that is equal for values that differ only in those.
std::vector<ir::Word> without_ghosts(const ir::Type& type, ir::ConstAddress at);

/// Tells which kind of variable differs between two states. Ghosts have no say in rest or fairness, and what is private
/// to threads has none in whether they spin.
class ChangeClassifier {
 public:
  explicit ChangeClassifier(const ir::Type& state);

  bool has_ghosts() const { return has_ghosts_; }
  /// Can a change fail to show in plain_bits() and private_bits()?
  bool has_mixed_values() const { return !plain_mixed_.empty() || !private_mixed_.empty(); }
  /// Returns the most public role that differs, or Ghost if none does. Multisets must be sorted.
  ir::Role classify(lts::StateView from, lts::StateView to) const;
  bool differ_privately(lts::StateView from, lts::StateView to) const;

  /// Returns the bits in which any difference is a change of a plain variable. Most such changes show there.
  const lts::State& plain_bits() const { return plain_bits_; }
  const lts::State& private_bits() const { return private_bits_; }

 private:
  /// A value whose bits are ghosts or not according to what it holds, such as a bag of messages with ghost fields.
  struct Mixed {
    const ir::Type* type = nullptr;
    ir::Bits offset = 0;

    bool differs(lts::StateView from, lts::StateView to) const;
  };

  void sort_out(const ir::Type& type, ir::Bits offset, ir::Role role);

  bool has_ghosts_;
  lts::State plain_bits_;
  lts::State private_bits_;
  std::vector<Mixed> plain_mixed_;
  std::vector<Mixed> private_mixed_;
};

}  // namespace weft::lang
