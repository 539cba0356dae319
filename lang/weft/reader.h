#pragma once

#include <memory>
#include <string_view>

#include "lang/frontend.h"
#include "lang/ir/model.h"
#include "lang/weft/syntax/program.h"

namespace weft::weftlang {

lang::Frontend frontend();

/// Checks and lowers one variant of a program. Throws InputError with all the mistakes in it.
std::unique_ptr<const ir::Model> read(const Program& program, std::string_view variant,
                                      const text::ReadOptions& options = {});

}  // namespace weft::weftlang
