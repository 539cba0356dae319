#pragma once

// The values of a type or a collection, as nested loops. The same description serves a `for`, a quantifier, a `choose`
// and the parameters of a rule.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lang/builders/code.h"

namespace weft::builders {

/// One level of a loop nest. Each iteration of the loop, if there is one, runs the setup and tests the filter.
struct Clause {
  std::optional<ir::Loop> loop;
  ir::Block setup;
  ExprPtr filter;
  bool is_ghost = false;  ///< whether it goes over a ghost field
};

/// A part of a domain. A tagged type has a branch for each case.
struct Branch {
  std::vector<Clause> clauses;
  Operand element;
  std::vector<std::size_t> cases;  ///< the cases that tell it from other branches, except within ghost fields
};
using Domain = std::vector<Branch>;

enum class Order : std::uint8_t {
  Any,
  Counted,    ///< any order, but it matters how many elements there are
  Ascending,  ///< ascending order, but a queue from its front
  Distinct,   ///< each value of a bag once, for a choice: the order must not show
};

/// Has it few enough values for every()?
bool is_enumerable(const Type& type);
/// Can there be a bit for each of its values?
bool fits_a_bitmap(const Type& element);
/// Returns all values of a type. `name` is for the loop variables, so that witnesses can be shown.
Domain every(Code& code, const Type& type, const std::string& name = {});
Domain every_of_case(Code& code, const Type& type, std::optional<std::size_t> alternative,
                     const std::string& name = {});
/// Returns the occupied slots of a multiset, with a variable of the type `numbers`.
Branch slots(Code& code, const Place& multiset, const Type& numbers, const std::string& name = {});
/// Does elements() go over a list that it makes of the collection? The code for that is emitted at once.
bool is_listed(const Type& collection, Order order);
Domain elements(Code& code, const Place& collection, Order order, const std::string& name = {});

/// See ir::Loop::ignores_names.
Domain ignoring_names(Domain domain);

ir::Block nested(Code& code, const std::vector<Clause>& clauses, ir::Block innermost);
ExprPtr quantified(Code& code, ir::Quantifier::Kind kind, const std::vector<Clause>& clauses, ExprPtr innermost);
ExprPtr neutral(Code& code, ir::Quantifier::Kind kind);

void for_each(Code& code, const Domain& domain, const std::function<void(const Operand&)>& body);
ExprPtr quantify(Code& code, ir::Quantifier::Kind kind, const Domain& domain,
                 const std::function<ExprPtr(const Operand&)>& body);
inline ExprPtr all_of(Code& code, const Domain& domain, const std::function<ExprPtr(const Operand&)>& body) {
  return quantify(code, ir::Quantifier::Kind::All, domain, body);
}
inline ExprPtr any_of(Code& code, const Domain& domain, const std::function<ExprPtr(const Operand&)>& body) {
  return quantify(code, ir::Quantifier::Kind::Any, domain, body);
}
bool may_be_empty(const Domain& domain);
/// Gives the step an outcome for each element. The domain must not be in Any order.
Operand choose(Code& code, const Domain& domain, const Type& type);

/// A tree of nested loops, such as a comprehension makes, with what it yields at the leaves.
struct LoopNest {
  std::vector<Clause> clauses;
  std::vector<LoopNest> inner;
  bool is_leaf = false;
  Operand element;  ///< the element of the innermost domain
  std::vector<Operand> values;
};

/// Fuses neighbours that begin with the same loop. The cases of a later field then vary faster than an earlier
/// field does, so values come in ascending order.
std::vector<LoopNest> with_shared_loops(std::vector<LoopNest> nests);
void for_each_leaf(Code& code, const std::vector<LoopNest>& nests, const std::function<void(const LoopNest&)>& body);
/// Applies a quantifier to the first value of each leaf.
ExprPtr fold(Code& code, const std::vector<LoopNest>& nests, ir::Quantifier::Kind kind);
constexpr ir::Integer most_counted_leaves = 1024;
/// Returns an upper bound on how often a leaf is reached, up to `most_counted_leaves`.
ir::Integer most_leaves(const std::vector<LoopNest>& nests);

}  // namespace weft::builders
