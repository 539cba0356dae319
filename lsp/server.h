#pragma once

#include <string>

#include "lsp/worker.h"

namespace weft::lsp {

struct ServerOptions {
  std::string version;
  Worker::Limits limits;  ///< for one analysis of one document
};

/// Speaks the Language Server Protocol on standard input and output, until `exit` or the end of the input. True if
/// `shutdown` came before that. Throws InputError if the input cannot be cut into messages.
bool serve(const ServerOptions& options);

}  // namespace weft::lsp
