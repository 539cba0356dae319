#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/source.h"

namespace weft::lsp {

enum class Language : std::uint8_t { Weft, Murphi };

/// A Source drops one byte-order mark, but an editor that sends one counts it in its positions.
inline std::shared_ptr<const Source> verbatim(const std::string& path, std::string_view text) {
  return std::make_shared<const Source>(path, std::string("\ufeff").append(text));
}

/// A document as the editor has it, saved or not.
struct Buffer {
  std::string uri;
  Language language = Language::Weft;
  std::shared_ptr<const Source> source;
};

/// The open documents, by the identity of their files.
using Workspace = std::map<std::string, Buffer>;

}  // namespace weft::lsp
