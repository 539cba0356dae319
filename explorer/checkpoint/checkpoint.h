#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "explorer/checkpoint/manifest.h"
#include "explorer/state_space.h"
#include "explorer/store/file.h"

namespace weft::explorer {

/// A summary of a saved search, which is enough to tell whether another search is the same.
struct SavedLevels {
  std::vector<Word> fingerprints;  ///< the fingerprint_of_level() of each level
  std::uint64_t transitions = 0;
  bool is_last_begun = false;  ///< some states of the last level were expanded, and their transitions count
};

/// A folder that keeps the last Snapshot of a search. Files in it are written once, and count only when a new manifest
/// has named them, so a crash at any moment leaves one whole checkpoint. The levels that are done are not written
/// again.
///
/// All ranks must see the folder, and call each function together.
class Checkpoint {
 public:
  /// Makes the folder if need be. Throws Refusal, and then changes nothing, if it cannot be written, is in use, or
  /// holds a checkpoint that is damaged or has another identity. `digest` is saved with each snapshot from now on.
  Checkpoint(std::filesystem::path folder, const Identity& identity, std::string digest, Communicator& comm);

  /// These describe the checkpoint that is on disk.
  const Snapshot& snapshot() const { return manifest_.snapshot; }
  const std::string& notes() const { return manifest_.notes; }
  const std::string& digest() const { return manifest_.digest; }
  int format() const { return manifest_.format; }

  /// Reads the saved states, in the search's canonical forms. The result means nothing if the Control stops meanwhile.
  /// Throws Refusal.
  SavedLevels levels(const StateSpace& search, const Control& control) const;

  /// Loads the saved states into a new search. Returns false if that was stopped first. Throws Refusal.
  bool restore(StateSpace& search);
  /// Begins to save another search, which reuses none of the saved levels.
  void start_again() { lasting_.clear(); }

  /// Saves the search's snapshot and its observers' `notes`. If that fails it says why, and the last checkpoint stands.
  std::optional<std::string> save(const StateSpace& search, std::string notes);

 private:
  /// Runs the action on every rank, and returns the error of the lowest rank that has one.
  std::optional<std::string> together(const std::function<void()>& action) const;
  void claim(const Identity& identity);
  Manifest read_manifest() const;
  void verify(const Identity& identity);
  void commit(const Manifest& manifest) const;
  void remove_unlisted() const;

  std::filesystem::path folder_;
  std::string digest_;
  Communicator& comm_;
  std::optional<File> lock_;  ///< the folder, on rank 0
  Manifest manifest_;
  std::vector<Manifest::Piece> lasting_;  ///< the pieces that the next checkpoint can reuse
};

/// Returns the fingerprint of the set of states at that depth on all ranks, which must call it together.
Word fingerprint_of_level(const StateSpace& search, std::size_t depth);

}  // namespace weft::explorer
