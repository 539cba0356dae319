#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lang/weft/semantics/context.h"
#include "lang/weft/semantics/memory_orders.h"

namespace weft::weftlang {

/// A place as the source names it. Its indices are evaluated, but nothing is read yet.
struct Lvalue {
  struct Step {
    enum class Kind : std::uint8_t { Field, Key, Position, Front, Back, Unwrap };
    Kind kind{};
    std::size_t field = 0;
    Operand key;
    Span span;
  };
  Operand root;
  std::vector<Step> steps;
  const Type* type = nullptr;
  Span span;
  std::string fixed;  ///< the reason why it cannot be changed, if any
  Local* local = nullptr;
  bool in_state = false, ghost = false, atomic = false;
  const Actor* foreign = nullptr;  ///< the node that it belongs to, if that is not the current one
  Ordering ordering;
  std::size_t plain_steps = 0;     ///< the number of steps up to the field that makes it a ghost
  std::optional<Taint> ghost_key;  ///< the ghost that decides which element it is
};

}  // namespace weft::weftlang
