#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lang/weft/semantics/actors.h"

namespace weft::weftlang {

/// A function of a spec that the model invokes.
struct Operation {
  const syntax::Decl* spec = nullptr;
  const syntax::Decl* function = nullptr;
  std::vector<const Type*> parameters;
  const Type* result = nullptr;
  std::size_t number = 0;  ///< its position among all operations

  // The cases of OperationTypes::status.
  std::size_t pending() const { return (2 * number) + 1; }
  std::size_t done() const { return (2 * number) + 2; }
};

/// What the model's code and the submodels of linearizations tell each other.
struct OperationTypes {
  /// It is idle in its first case. Then each operation has a case with its arguments, and one with its result.
  const Type* status = nullptr;
  const Type* actor = nullptr;  ///< a case for each kind of node or thread, with its index
  /// None, or an actor and its new status: an invocation, a response, or for a crash idle.
  const Type* event = nullptr;
  std::map<const syntax::Decl*, std::size_t> actor_cases;
};

}  // namespace weft::weftlang
