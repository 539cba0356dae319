#pragma once

#include <span>
#include <vector>

#include "lang/tla/eval/evaluator.h"
#include "lang/tla/layout/layout.h"

namespace weft::tla {

/// Packs the values that an action has given the variables, as a patch: the bits of the state before to keep, and those
/// to set. What is still unread is kept.
class Packer {
 public:
  Packer(const Layout& layout, Evaluator& evaluator) : layout_(layout), evaluator_(evaluator) {}

  /// Returns twice the width of words, until the next call. Throws Misfit.
  std::span<const Word> patch_for(std::span<const Value> variables, const Expr& site);
  /// Makes a patch give the bits of `mask` in a field these contents.
  static void write(std::span<Word> patch, Field field, Word mask, Word contents) {
    patch[field.word] &= ~(mask << field.shift);
    patch[(patch.size() / 2) + field.word] |= contents << field.shift;
  }

 private:
  void pack(const Layout::Cell& cell, Value value);
  void pack_set(const Layout::Cell& cell, Value set);
  Word number_of(const Layout::Cell& cell, Value value) {
    return number_in(*cell.shape, evaluator_.constants().values().intern(value));
  }

  const Layout& layout_;
  Evaluator& evaluator_;
  std::vector<Word> patch_;
  const Expr* site_ = nullptr;
};

}  // namespace weft::tla
