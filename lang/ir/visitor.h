#pragma once

#include "lang/ir/model.h"

namespace weft::ir {

/// Walks code in the order of its evaluation. An override goes on into the parts by calling the base.
/// It follows no calls, and leaves out Text.
class Visitor {
 public:
  virtual ~Visitor() = default;

  virtual void expr(const Expr& expr);
  virtual void stmt(const Stmt& stmt);
  virtual void place(const Place& place);
  /// Walks only the loop's domain.
  virtual void loop(const Loop& loop);
  virtual void block(const Block& block);

  void operand(const Operand& operand);
  void rule(const Rule& rule);
};

/// One callable made of several, for std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace weft::ir
