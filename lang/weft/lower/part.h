#pragma once

#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "lang/weft/semantics/context.h"
#include "lang/weft/semantics/globals.h"
#include "lang/weft/semantics/locks.h"
#include "lang/weft/semantics/memory_orders.h"
#include "lang/weft/syntax/program.h"

namespace weft::weftlang {

/// What the types of the state depend on, though only the code shows it. A model is lowered again until a pass
/// finds what it began with.
struct Inferred {
  using Ends = std::pair<std::string_view, std::string_view>;  ///< the sending node and the receiving one
  using Routes = std::map<Ends, std::set<std::string_view>>;

  Routes routes;                                   ///< the messages that are sent
  std::map<const syntax::Decl*, Effects> effects;  ///< the effects of recursive functions
  Sharing sharing;                                 ///< empty unless memory is weak, or a weak order is named

  bool operator==(const Inferred&) const = default;
};

class Lowering;

/// The base of the classes that each lower one feature. It refers to the tables of the Lowering that owns them.
class LoweringPart {
 protected:
  using Decl = syntax::Decl;
  using Expr = syntax::Expr;
  using Kind = Decl::Kind;
  using Form = Expr::Kind;

  explicit LoweringPart(Lowering& lowering);
  Code& code() const { return cx_->code; }

  Lowering& lowering_;
  ir::Model& model_;
  const Module& module_;
  const Inferred& assumed_;
  const Globals& globals_;
  TypeTable& types_;
  const LockTypes& lock_types_;
  Context*& cx_;
};

}  // namespace weft::weftlang
