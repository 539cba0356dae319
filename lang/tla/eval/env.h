#pragma once

#include <cstddef>
#include <cstdint>

#include "lang/tla/spec/expr.h"
#include "lang/tla/values/value.h"

namespace weft::tla {

/// The top entry of an environment. A bound variable has a value. A parameter or a LET has an expression, which is
/// evaluated when it is needed, since it may fail, be primed, or be an action.
struct Env {
  const Env* parent = nullptr;
  const Expr* expr = nullptr;
  const Env* scope = nullptr;  ///< the environment of `expr`
  mutable Value value;
  mutable std::uint64_t stamp = 0;  ///< tells in which circumstances `value` is that of `expr`
  std::uint64_t trip = 0;           ///< the number of the trip of a loop in which it was made
};

inline const Env* pop(const Env* env, std::size_t entries) {
  for (; entries > 0 && env != nullptr; --entries) env = env->parent;
  return env;
}

/// An expression in its environment.
struct Scoped {
  const Expr* expr = nullptr;
  const Env* env = nullptr;

  const Expr* operator->() const { return expr; }
  Scoped operator[](std::size_t operand) const { return {expr->operands[operand], env}; }
};

/// Returns the level of an expression, with that of the arguments that it uses.
Level level_of(const Expr& expr, const Env* env);

}  // namespace weft::tla
