#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/ir/firings.h"
#include "lang/ir/model.h"
#include "lang/jit/batch.h"
#include "lang/jit/cost.h"
#include "lang/jit/library.h"

namespace weft::jit {

/// Rules of a model, compiled for this machine as they are asked for.
class NativeCode {
 public:
  /// Compiles nothing yet.
  NativeCode(const ir::Model& model, std::vector<const ir::Rule*> units, const analysis::LoopOrderChecks& order_checks,
             Tier tier);

  /// Returns the size of what each of these units would add to the code, after those before it, in nodes of the IR.
  std::vector<std::size_t> sizes_of(std::span<const std::size_t> units) const;
  /// Compiles units that it does not have, on all idle threads. Only one thread at a time may call this or sizes_of().
  /// Throws std::runtime_error if LLVM fails.
  void compile(std::span<const std::size_t> units);
  /// Does it on this thread alone. TBB's threads must not start before a search has given them their stacks.
  void compile_all_alone();
  /// Takes a share of what another thread is compiling, if there is any left.
  void help() {
    if (has_shares_.load(std::memory_order_relaxed)) compile_shares();
  }

  Tier tier() const { return tier_; }
  /// Tries every instance of a unit that it has on the states at positions [first, end), of which there is one at
  /// least. It does not report faults: if anything fails in any of the states, or calls need too much stack, it adds no
  /// firings and returns false.
  bool run(std::size_t unit, Batch& batch, std::size_t first, std::size_t end, ir::Firings& out) const {
    return units_[unit].code(batch.states().data(), batch.columns(units_[unit].words), first, end, &out);
  }

 private:
  using Code = bool(const ir::Word* states, const ir::Word* columns, std::uint64_t first, std::uint64_t end,
                    ir::Firings* out);
  struct Unit {
    Code* code = nullptr;
    std::vector<std::uint32_t> words;  ///< the words whose columns it reads
  };
  /// What becomes one module.
  using Share = std::vector<CostModel::Piece>;

  std::vector<CostModel::Piece> prepare(std::span<const std::size_t> units);
  void link(std::span<const std::size_t> units);
  void compile_shares();
  void compile_share(const Share& share);

  const ir::Model& model_;
  std::vector<const ir::Rule*> rules_;
  const analysis::LoopOrderChecks& order_checks_;
  Tier tier_;
  CostModel costs_;
  std::optional<CostModel> guard_costs_;  ///< for the scalar guards, if there are to be vector guards
  std::vector<Unit> units_;
  CostModel::Functions functions_;  ///< those that it has
  std::unique_ptr<Library> library_;

  std::atomic<bool> has_shares_ = false;
  std::mutex mutex_;  ///< for all that follows
  std::vector<Share> shares_;
  std::size_t unfinished_ = 0;
  std::condition_variable has_finished_;
  std::exception_ptr error_;
};

}  // namespace weft::jit
