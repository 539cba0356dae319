#pragma once

// A TLA+ expression with its names resolved, its instances expanded and its configuration applied.
//
// Bound names live in an environment, which is a stack. A Local counts from the top, which is 0. Each bound variable,
// parameter and plain LET pushes one entry, in the order in which they are written.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/source.h"

namespace weft::tla {

/// The comments list the operands, and tell what the other members of an Expr mean.
enum class Op : std::uint8_t {
  // Names and literals
  Boolean,     ///< `number` is 0 or 1
  Number,      ///< `number`, which fits 32 bits
  String,      ///< `number` is a position in Spec::names
  ModelValue,  ///< likewise
  Variable,    ///< `number` is a position in Spec::variables
  Substitute,  ///< e: a variable of an instantiated module, which WITH replaces by e; `number` is in Spec::substituted
  Local,       ///< `number` is a position in the environment
  Call,        ///< the arguments of `definition`, which are pushed once `number` entries are popped, or all if it is -1
  CallLocal,   ///< the arguments of the Lambda that the parameter at `number` stands for
  Lambda,      ///< body, with `number` more entries; only as an argument. A named operator is wrapped in one
  Let,         ///< e, body with one more entry; e has no parameters, is not recursive and is no `f[x \in S] ==`
  Refused,     ///< cannot be evaluated; `number` is a position in Spec::refusals

  // Logic
  Not,
  And,  ///< any number of operands
  Or,   ///< likewise
  Implies,
  Equivalent,
  Equal,  ///< `#` is Not of it
  If,
  Case,    ///< condition, value, ..., and a last value for OTHER if their number is odd
  Forall,  ///< set, body, with one of `bounds`; several are nested
  Exists,  ///< likewise
  Choose,  ///< likewise

  // Sets
  In,  ///< `\notin` is Not of it
  Subseteq,
  Set,     ///< the elements; BOOLEAN is one of these
  Filter,  ///< set, condition, with one of `bounds`
  Map,     ///< a set for each of `bounds`, then the element; no set sees a bound variable
  Union,
  Intersection,
  Difference,
  Powerset,
  UnionOf,  ///< UNION
  Product,  ///< two or more sets
  Strings,  ///< STRING

  // Functions
  Function,     ///< as Map; `number` is 1 for the body of `f[x \in S] ==`, unless analyse() has it built at once
  FunctionSet,  ///< domain, range
  Apply,        ///< function, argument; `f[a, b]` has a Tuple, and `r.a` a String
  Domain,
  Except,     ///< function, the keys of one path, value with one more entry for `@`; several clauses are nested
  Tuple,      ///< the elements
  Record,     ///< String, value, ..., as they are written
  RecordSet,  ///< String, set, ...

  // Actions. For Enabled and the two of fairness, `number` is the instance that they are written in.
  Prime,
  Unchanged,
  Enabled,
  Compose,          ///< `\cdot`
  StepOrStutter,    ///< A, v: `[A]_v`
  StepThatChanges,  ///< A, v: `<<A>>_v`

  // Time
  Always,
  Eventually,
  LeadsTo,
  WeakFairness,    ///< A, v
  StrongFairness,  ///< A, v

  // Naturals and Integers. `>` and `>=` keep the order of their operands.
  Nat,
  Int,
  Range,
  Plus,
  Minus,
  Times,
  Divide,
  Modulo,
  Power,
  Negate,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,

  // Operators of other modules that are not plain functions of the values of their arguments
  Seq,
  IsFiniteSet,
  Native,  ///< the arguments; `number` is a position in natives()
};

/// What `x` or `<<x, y>>` before a `\in` binds. `x, y \in S` is two of them.
struct Bound {
  std::vector<std::string> names;
  bool is_tuple = false;
};

/// What an expression depends on, apart from its environment. Each level includes those before it.
enum class Level : std::uint8_t { Constant, State, Action, Temporal };

struct Definition;

struct Expr {
  Op op{};
  std::int64_t number = 0;
  std::vector<Expr*> operands;  ///< no Expr is an operand twice
  std::vector<Bound> bounds;
  const Definition* definition = nullptr;
  Span span;

  // The rest is filled in by analyse().
  std::uint32_t id = 0;  ///< its position in Spec::expressions
  Level level = Level::Constant;
  bool has_effects = false;     ///< it prints, draws at random, or uses a register of TLC
  bool draws = false;           ///< one of its effects is to draw at random
  bool is_symbolic = false;     ///< a set whose form tells its elements, such as `[S -> T]`, which need not be built
  bool is_recursive = false;    ///< a Call of a definition that may come to call itself
  bool has_loops = false;       ///< it may take more than a few steps
  std::uint64_t variables = 0;  ///< a bit for each variable that it names; the last bit stands for all later ones too
  std::vector<std::uint32_t> free;      ///< the positions in the environment that it uses, ascending
  std::vector<std::uint32_t> relevant;  ///< those of `free` that it does more with than to pass them on to no use
  std::uint64_t needed = 0;             ///< a bit for each of the first positions that is sure to be evaluated with it
  std::uint8_t constructors = 0;  ///< how often it can be applied to a value that `[x \in S |-> e]` would make for that

  bool always_uses(std::size_t position) const { return position < 64 && ((needed >> position) & 1U) != 0; }
  const Expr& operator[](std::size_t operand) const { return *operands[operand]; }
  const Expr& last() const { return *operands.back(); }
  bool is_closed_constant() const { return level == Level::Constant && free.empty() && !has_effects; }
};

/// An operator of a module or of a LET, in one instance. A constant of the configuration is one too.
struct Definition {
  std::string name;  ///< the name as a trace should show it, such as `Next` or `V!Next`
  std::vector<std::string> parameters;
  Expr* body = nullptr;
  Span span;  ///< the place of its name
};

}  // namespace weft::tla
