#pragma once

#include <functional>

#include "lsp/findings.h"
#include "lsp/workspace.h"

namespace weft::lsp {

using Report = std::function<void(const Findings&)>;

/// Reads a document as `weft check` would, in each of its variants, and reports as it goes. It need not end, since the
/// constants of a model can run any code.
void analyse(const Buffer& document, const Workspace& workspace, const Report& report);

}  // namespace weft::lsp
