#pragma once

#include <string>

#include "lsp/worker.h"

namespace weft::lsp {

struct ServerOptions {
  std::string version;
  Worker::Limits limits;          ///< the limits for one analysis of one document
  std::string time_limit_option;  ///< what messages call the way to raise each of them
  std::string memory_limit_option;
};

/// Speaks the Language Server Protocol on standard input and output, until `exit` or the end of the input. Returns true
/// if `shutdown` came before that. Throws InputError if the input cannot be cut into messages.
bool serve(const ServerOptions& options);

}  // namespace weft::lsp
