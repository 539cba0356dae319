#include "lang/tla/eval/env.h"

#include <algorithm>

namespace weft::tla {
namespace {

/// Arguments that use each other may be met in exponentially many ways, so the answer is too high once `work` runs out.
Level level_within(const Expr& expr, const Env* env, int& work) {
  Level level = expr.level;
  for (const std::uint32_t position : expr.relevant) {
    const Env& entry = *pop(env, position);
    if (entry.expr == nullptr) continue;
    level = std::max(level, --work < 0 ? Level::Action : level_within(*entry.expr, entry.scope, work));
  }
  return expr.op == Op::Enabled ? Level::State : level;
}

}  // namespace

Level level_of(const Expr& expr, const Env* env) {
  int work = 1000;
  return level_within(expr, env, work);
}

}  // namespace weft::tla
