#pragma once

// Tests of where threads stand.

#include <optional>
#include <span>

#include "lang/weft/semantics/actors.h"

namespace weft::weftlang {

/// A test `T at label` or `T.done`. A thread's state has no type until all its code is lowered, so the test is a
/// function that is written later.
struct Query {
  ir::Function* test = nullptr;
  const Actor* thread = nullptr;
  std::optional<syntax::Name> label;  ///< the label; none for `done`
};

ExprPtr ask(Code& code, const Query& query, const ExprPtr& who);
/// Writes the test, once the thread is laid out. Throws InputError if it has no such label.
void answer(const Code& outside, const Query& query);

/// Adds the property that a state without steps is a deadlock if a thread has neither ended nor stopped at `idle`.
void add_thread_deadlock(const Code& outside, std::span<Actor* const> threads);

}  // namespace weft::weftlang
