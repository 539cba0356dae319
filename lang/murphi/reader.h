#pragma once

#include <memory>

#include "lang/frontend.h"
#include "lang/ir/model.h"

namespace weft::murphi {

lang::Frontend frontend();

/// Parses, checks and lowers a Murphi model. Throws InputError.
std::unique_ptr<const ir::Model> read(std::shared_ptr<const Source> source, const text::ReadOptions& options = {});

/// See text::EditorSupport::outline.
text::Outline outline_of(const Source& source);

}  // namespace weft::murphi
