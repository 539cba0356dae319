#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/analysis/loop_order.h"
#include "lang/ir/model.h"

namespace weft::analysis {

/// What an engine must do about a loop.
struct LoopOrderCheck {
  Order order = Order::Free;
  std::uint64_t watch = 0;  ///< the bit to set in Firings::watches
  std::size_t filters = 0;  ///< see LoopFact

  /// Returns the block whose second run in one pass of the loop sets the bit. If it is null, the loop's start does.
  const ir::Block* watched_block(const ir::Block& body) const;
};

/// The check for each loop, by the loop's variable. Loops not listed run as they are written.
class LoopOrderChecks {
 public:
  void set(const ir::Variable& loop, LoopOrderCheck check) { loops_[&loop] = check; }
  bool empty() const { return loops_.empty(); }
  LoopOrderCheck operator[](const ir::Variable& loop) const {
    const auto found = loops_.find(&loop);
    return found == loops_.end() ? LoopOrderCheck{} : found->second;
  }

 private:
  std::unordered_map<const ir::Variable*, LoopOrderCheck> loops_;
};

/// What must stay the same, but for its names, when a state is renamed.
enum class Preserved : std::uint8_t {
  Orbits,    ///< the orbits that it leads to
  Steps,     ///< its very successors, so that a member can be followed through a step
  Fairness,  ///< those, the fairness constraint of each, and the atoms of temporal formulas
};

/// Which scalarsets a search may permute, and on what conditions.
class Symmetry {
 public:
  static constexpr ir::Integer max_members = 1024;

  /// Permutes nothing.
  Symmetry() = default;
  /// Finds the symmetry that is sound for the properties that are `checked`, or for all if the list is empty.
  explicit Symmetry(const ir::Model& model, const std::vector<bool>& checked = {});

  void give_up(const ir::Asymmetry& asymmetry);
  /// Returns all that give_up() has acted on.
  const std::vector<ir::Asymmetry>& given_up() const { return given_up_; }
  /// Permutes only what is among these too.
  void keep_only(const std::vector<const ir::Type*>& scalarsets);

  /// Returns the permuted scalarsets, in the order of declaration.
  const std::vector<const ir::Type*>& scalarsets() const { return scalarsets_; }
  Preserved preserved() const { return preserved_; }
  const LoopOrderChecks& order_checks() const { return order_checks_; }
  /// Returns the loops that one of Model::units() may run.
  std::vector<const LoopFact*> loops(std::size_t unit) const;
  /// Returns the unit's loops that set any of these bits of Firings::watches.
  std::vector<const LoopFact*> watched_loops(std::size_t unit, std::uint64_t watches) const;
  const LoopFact& fact(const ir::Variable& loop) const { return facts_.loops.at(&loop); }
  /// Returns the permuted scalarsets whose order the loop follows.
  std::vector<const ir::Type*> scalarsets_of(const LoopFact& loop) const;

  /// Returns sentences on what is permuted, and on what is not and why.
  std::vector<std::string> notes() const;

 private:
  void plan();

  const ir::Model* model_ = nullptr;
  Preserved preserved_ = Preserved::Orbits;
  LoopFacts facts_;
  std::vector<const ir::Type*> scalarsets_;
  std::vector<ir::Asymmetry> given_up_;
  LoopOrderChecks order_checks_;
};

}  // namespace weft::analysis
