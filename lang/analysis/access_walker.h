#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lang/analysis/access.h"
#include "lang/analysis/held_slots.h"
#include "lang/analysis/may_fail.h"
#include "lang/ir/visitor.h"

namespace weft::analysis {

/// Returns the blocks that a loop's body may narrow down to: the arm of the `if` that it ends with, if that has no
/// other, and so on within that.
std::vector<const ir::Block*> filtered_blocks(const ir::Block& body);

/// Follows a rule into the functions that it calls, and lists what the body of each loop reads and writes.
class AccessWalker : private ir::Visitor {
 public:
  /// This is thrown when the calls unfold to more than can be followed.
  struct TooLarge {};

  void walk(const ir::Rule& rule);

 protected:
  /// Tells whether the accesses of this loop are to be listed.
  virtual bool wants(const ir::Loop& loop) const = 0;
  /// Tells whether this function must be entered even outside such a loop.
  virtual bool wants(const ir::Function& function) = 0;

  struct Trips {
    bool exit_early = false;  ///< those of a quantifier that stops once it is decided
    bool may_fail = true;
  };
  /// Takes a loop's accesses, once for each context.
  /// Each of the filtered_blocks() starts with a read of the loop's variable.
  virtual void on_loop(const ir::Loop& loop, std::span<const Access> body, Trips trips) = 0;
  /// Reports that the loop's variable, a slot, may be used in another multiset than its own, or for another element.
  virtual void on_stray_slot(const ir::Loop& loop) = 0;
  virtual void on_fill(const ir::Fill& fill, Span span) = 0;

  void spend(std::size_t effort);

 private:
  /// What a Reference or a Value stands for: a place, or else a value.
  struct Meaning {
    Path path;
    Key key;
    const ir::Loop* slots = nullptr;  ///< the loop, if this is a slot of the multiset at `path`
  };

  void expr(const ir::Expr& expr) override;
  void stmt(const ir::Stmt& stmt) override;
  void place(const ir::Place& place) override;
  void block(const ir::Block& block) override;

  void compare_slots(const ir::Binary& comparison);
  Key key(const ir::Expr& expr);
  Key fresh() { return {Key::Kind::Unknown, ++fresh_}; }
  Key content(const Path& path);
  void set_up(const ir::Block& setup);
  void check_slots(const Path& path);
  Meaning resolve(const ir::Place& place);
  Meaning meaning(const ir::Operand& operand);
  void record(Access::Mode mode, Path path, ir::Integer constant = 0);
  void assign(const ir::Assign& assign);
  void for_loop(const ir::For& each);
  void branch(const ir::If& choice);
  void call(const ir::Call& call);
  void land(ir::Label label, std::size_t first);
  void bind_loop(const ir::Loop& loop);
  bool hold(const ir::Loop& loop);
  template <class Body>
  void iterate(const ir::Loop& loop, Trips trips, const Body& body);
  template <class Body>
  void repeat(const Body& body);

  std::unordered_map<const ir::Variable*, Meaning> meanings_;
  std::vector<Access> accesses_;
  /// The keys of what places hold, by root, until it may have been written.
  std::unordered_map<const ir::Variable*, std::vector<std::pair<Path, Key>>> contents_;
  std::unordered_map<const ir::Block*, const ir::Variable*> filtered_;  ///< the loop of each filtered block
  Failures failures_;
  HeldSlots held_;
  std::vector<Path> addressed_;  ///< the paths that the current statement has resolved
  std::vector<const ir::Function*> recursing_;
  std::size_t open_loops_ = 0;
  std::size_t call_depth_ = 0;
  ir::Integer fresh_ = 0;
  std::size_t effort_ = 0;
};

}  // namespace weft::analysis
