#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "explorer/communicator.h"
#include "explorer/memory.h"

namespace weft::properties {

/// For searches that outgrow memory, a day, or one machine.
struct Scale {
  explorer::Compression compression = explorer::Compression::Auto;
  std::filesystem::path spill;       ///< a folder for the states, once memory is full
  std::filesystem::path checkpoint;  ///< a folder to save the search in, and to resume it from
  std::optional<std::chrono::duration<double>> checkpoint_interval;  ///< or else it grows with the search
  explorer::Communicator* comm = nullptr;                            ///< all its ranks must call check() alike

  /// All that makes the System what it is, by name. Checkpoints and ranks are held to it.
  std::map<std::string, std::string> identity;
  /// What that has been taken to mean, in any form. A checkpoint of another meaning is not resumed.
  std::string meaning;
  /// Told at once of a checkpoint that could not be resumed or written. The search goes on.
  std::function<void(const std::string&)> warn;

  std::size_t ranks() const { return comm == nullptr ? 1 : comm->size(); }
};

}  // namespace weft::properties
