#pragma once

#include <memory>
#include <string_view>

#include "lang/ir/model.h"
#include "lang/text/definition.h"
#include "lang/text/references.h"
#include "lang/weft/syntax/program.h"

namespace weft::weftlang {

/// Checks and lowers one variant of a program. Throws InputError with all the mistakes in it.
/// Even then, `references` gets the names that were resolved.
std::unique_ptr<const ir::Model> read(const Program& program, std::string_view variant,
                                      const text::ReadOptions& options = {}, text::References* references = nullptr);

}  // namespace weft::weftlang
