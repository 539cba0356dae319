#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "lang/frontend.h"
#include "lsp/findings.h"

namespace weft::lsp {

/// A Source drops one byte-order mark, but an editor that sends one counts it in its positions.
inline std::shared_ptr<const Source> verbatim(const std::string& path, std::string_view text) {
  return std::make_shared<const Source>(path, std::string("\ufeff").append(text));
}

/// A document as the editor has it, saved or not.
struct Buffer {
  std::string uri;
  const lang::Frontend* language = nullptr;
  std::shared_ptr<const Source> source;
};

/// The open documents, by the identity of their files.
using Workspace = std::map<std::string, Buffer>;

using Report = std::function<void(const Findings&)>;

/// Reads a document as `weft check` would, in each of its variants, and reports as it goes. It need not end, since the
/// constants of a model can run any code.
void analyse(const Buffer& document, const Workspace& workspace, const Report& report);

}  // namespace weft::lsp
