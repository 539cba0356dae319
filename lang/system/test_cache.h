#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "lang/ir/model.h"
#include "lang/jit/batch.h"

namespace weft::lang {

/// Remembers, for one thread, the contents of the variables that a property reads for which its test had no hit and no
/// fault. Most steps leave those variables alone, so most new states need no test.
class TestCache {
 public:
  TestCache(const ir::Model& model, const ir::Rule& test) : model_(model), test_(test) {}

  /// Returns those of up to 64 states that must be tested. They last until the next call.
  lts::States unknown_among(lts::States batch);
  /// Returns the position in the batch of one of those.
  std::uint32_t position_of(std::uint32_t unknown) const { return is_in_use_ ? positions_[unknown] : unknown; }
  /// Takes a bit for each of those that had a hit or a fault.
  void remember_all_but(ir::Word special);

 private:
  struct ReadWord {
    std::size_t word = 0;
    ir::Word mask = 0;
  };

  bool pays_for(std::size_t states);
  void plan();

  const ir::Model& model_;
  const ir::Rule& test_;
  std::vector<ReadWord> read_;
  std::vector<ir::Word> entries_;  ///< a key has a word for each of `read_`; it is empty until one is known
  std::int64_t rest_ = 4096;       ///< the states that are to pass it by before it is tried
  std::int64_t credit_ = 0;
  bool is_in_use_ = false;  ///< for the last batch
  std::vector<ir::Word> keys_;
  std::size_t count_ = 0;  ///< that of the unknown states
  std::array<std::size_t, jit::Batch::capacity> slots_{};
  std::array<std::uint32_t, jit::Batch::capacity> positions_{};
  std::vector<ir::Word> unknown_;
};

}  // namespace weft::lang
