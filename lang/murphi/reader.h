#pragma once

#include <memory>

#include "base/source.h"
#include "lang/ir/model.h"
#include "lang/text/definition.h"
#include "lang/text/references.h"

namespace weft::murphi {

/// Parses, checks and lowers a Murphi model. Throws InputError.
std::unique_ptr<const ir::Model> read(std::shared_ptr<const Source> source, const text::ReadOptions& options = {});

/// Resolves all the names that it can, whatever mistakes there are. Throws InputError only if the lexer does.
text::References resolve_names(std::shared_ptr<const Source> source);

}  // namespace weft::murphi
