#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "explorer/state_space.h"

namespace weft::explorer {

/// An Identity holds all that decides what a search finds, by names that the user knows.
using Identity = std::map<std::string, std::string>;

/// The file that says what a checkpoint is made of. Replacing it is what makes a new checkpoint count.
struct Manifest {
  /// The format that is written. Checkpoints of earlier formats must stay readable.
  static constexpr int latest_format = 2;

  struct Piece {
    std::string file;
    std::size_t first = 0;  ///< the first of its layers
    std::size_t end = 0;
    std::string checksum;
  };

  Identity identity;
  std::string digest;        ///< a digest of the model's meaning; in format 1, only of its state layout
  std::uint64_t serial = 0;  ///< the number of this save; new files are named after the next
  Snapshot snapshot;         ///< the saved snapshot, which has no levels until something is saved
  std::string notes;
  std::vector<Piece> pieces;
  int format = latest_format;  ///< the format that it was read in, which is also that of the notes

  /// Parses a manifest. Throws Refusal, whose message completes "the checkpoint ...".
  static Manifest parse(const std::string& text);
  /// Returns the manifest as JSON, in the latest format.
  std::string text() const;
};

/// Returns the identity with a checksum in place of each value that is long or is not plain text.
Identity abridged(Identity identity);

}  // namespace weft::explorer
