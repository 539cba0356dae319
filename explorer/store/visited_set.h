#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "explorer/store/disk_store.h"
#include "explorer/store/store.h"

namespace weft::explorer {

/// The states that one rank has visited: in a Store while they fit, and in a DiskStore from then on.
class VisitedSet {
 public:
  /// It cannot spill without a folder. Throws std::bad_alloc.
  VisitedSet(std::size_t width, Budget& budget, Compression compression, std::filesystem::path spill_folder)
      : width_(width),
        budget_(budget),
        folder_(std::move(spill_folder)),
        store_(std::in_place, width, budget, compression) {}

  /// Returns states that are valid until the buffer changes or room is made.
  States read(Segment segment, std::vector<Word>& buffer) const;

  /// Exactly one of these two returns a pointer that is not null.
  Store* store() { return store_ ? &*store_ : nullptr; }
  DiskStore* disk() { return disk_ ? &*disk_ : nullptr; }

  /// Grows the store, or spills. Throws std::bad_alloc or std::system_error; the states can then still be read.
  void make_room(const std::vector<Segment>& stored, std::size_t threads);

  /// Returns one more than any id in memory.
  StateId id_bound() const { return store_ ? store_->id_bound() : 0; }
  std::size_t width() const { return width_; }
  bool was_compressed() const { return was_compressed_; }
  bool has_spilled() const { return disk_.has_value(); }

 private:
  std::size_t width_;
  Budget& budget_;
  std::filesystem::path folder_;
  std::optional<Store> store_;
  std::optional<DiskStore> disk_;
  bool was_compressed_ = false;
};

}  // namespace weft::explorer
