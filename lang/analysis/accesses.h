#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lang/ir/visitor.h"

namespace weft::analysis {

/// What is known of a field or an index. Equal keys stand for equal values.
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

/// A place, with every reference resolved.
struct Path {
  const ir::Variable* root = nullptr;
  std::vector<Key> steps;

  bool operator==(const Path&) const = default;
};

struct Access {
  enum class Mode : std::uint8_t {
    Read,
    Write,
    Set,       ///< to `constant`
    Zero,      ///< to all-zero bits
    Increase,  ///< by an amount that does not depend on the old value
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

/// Follows a rule into the functions that it calls, and lists what the body of each loop reads and writes.
class AccessWalker : private ir::Visitor {
 public:
  /// Thrown when the calls unfold to more than can be followed.
  struct TooLarge {};

  void walk(const ir::Rule& rule);

 protected:
  /// Is this a loop whose accesses are wanted?
  virtual bool wants(const ir::Loop& loop) const = 0;
  /// Must this function be entered even outside such a loop?
  virtual bool wants(const ir::Function& function) = 0;

  /// `exits_early` for a quantifier that stops once it is decided. Called for each context that the loop is met in.
  virtual void on_loop(const ir::Loop& loop, std::span<const Access> body, bool exits_early) = 0;
  /// The loop's variable, a slot, may be used in another multiset than its own.
  virtual void on_foreign_slot(const ir::Loop& loop) = 0;
  virtual void on_fill(const ir::Fill& fill, Span span) = 0;

  void spend(std::size_t effort);

 private:
  /// What a Reference or a Value stands for: a place, or else a value.
  struct Meaning {
    Path path;
    Key key;
    const ir::Loop* slots = nullptr;  ///< if it is a slot, of the multiset at `path`
  };

  void expr(const ir::Expr& expr) override;
  void stmt(const ir::Stmt& stmt) override;
  void place(const ir::Place& place) override;
  void block(const ir::Block& block) override;

  Key key(const ir::Expr& expr);
  Key fresh() { return {Key::Kind::Unknown, ++fresh_}; }
  Key content(const Path& path);
  Meaning resolve(const ir::Place& place);
  Meaning meaning(const ir::Operand& operand);
  void record(Access::Mode mode, Path path, ir::Integer constant = 0);
  void assign(const ir::Assign& assign);
  void call(const ir::Call& call);
  void land(ir::Label label, std::size_t first);
  void bind_loop(const ir::Loop& loop);
  template <class Body>
  void iterate(const ir::Loop& loop, bool exits_early, const Body& body);

  std::unordered_map<const ir::Variable*, Meaning> meanings_;
  std::vector<Access> accesses_;
  /// The keys of what places hold, by root, until it may have been written.
  std::unordered_map<const ir::Variable*, std::vector<std::pair<Path, Key>>> contents_;
  std::vector<const ir::Function*> recursing_;
  std::size_t open_loops_ = 0;
  std::size_t call_depth_ = 0;
  ir::Integer fresh_ = 0;
  std::size_t effort_ = 0;
};

}  // namespace weft::analysis
