#pragma once

#include <memory>

#include "base/source.h"
#include "lang/ir/model.h"
#include "lang/text/definition.h"

namespace weft::murphi {

/// Parses, checks and lowers a Murphi model. Throws InputError.
std::unique_ptr<const ir::Model> read(std::shared_ptr<const Source> source, const text::ReadOptions& options = {});

}  // namespace weft::murphi
