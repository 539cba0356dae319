#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "explorer/state_space.h"

namespace weft::explorer {

/// All that decides what a search finds, by names that the user knows.
using Identity = std::map<std::string, std::string>;

/// The file that says what a checkpoint is made of. Replacing it is what makes a new checkpoint count.
struct Manifest {
  /// Whatever was written under an earlier one must stay readable.
  static constexpr int latest_format = 2;

  struct Piece {
    std::string file;
    std::size_t first = 0;  ///< of its layers
    std::size_t end = 0;
    std::string checksum;
  };

  Identity identity;
  std::string digest;        ///< of what the model means; in format 1, only of the layout of its states
  std::uint64_t serial = 0;  ///< new files are named after the next
  Snapshot snapshot;         ///< without levels until something is saved
  std::string notes;
  std::vector<Piece> pieces;
  int format = latest_format;  ///< that it was read in. The notes are in that one

  /// Throws Refusal, whose message completes "the checkpoint ...".
  static Manifest parse(const std::string& text);
  /// In the latest format.
  std::string text() const;
};

/// With a checksum in place of each value that is long or is not plain text.
Identity abridged(Identity identity);

}  // namespace weft::explorer
