#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "hw/cache/access.h"
#include "hw/cache/counts.h"

namespace weft::hw::cache {

/// A line that cores take from each other.
struct SharedLine {
  struct User {
    Core core = 0;
    std::uint64_t false_sharing = 0;
    std::vector<Offsets> missed;   ///< what those misses asked for
    std::vector<Offsets> written;  ///< the bytes written from the line's first invalidation on
  };

  Address address = 0;
  std::uint64_t false_sharing = 0;
  std::uint64_t true_sharing = 0;
  std::vector<User> users;
};

/// Tells true sharing from false: for each copy lost to an invalidation, it keeps the bytes written since.
class Sharing {
 public:
  void invalidated(Core core, Line line);
  /// Records a write, after the invalidations that the write caused.
  void wrote(Core core, Line line, Offsets offsets) {
    if (!lines_.empty()) record_write(core, line, offsets);
  }
  /// Returns the class of a miss, if the line was lost to an invalidation.
  std::optional<Outcome> classify(Core core, Line line, Offsets offsets) const;
  /// Counts a miss of that class against the line.
  void blame(Core core, Line line, Offsets offsets, Outcome outcome);
  void refilled(Core core, Line line);

  /// Returns the lines with the most false-sharing misses, and then the lowest addresses.
  std::vector<SharedLine> worst(std::size_t most, std::uint32_t line_size) const;

 private:
  class Bytes {
   public:
    void add(Offsets offsets);
    bool has_any(Offsets offsets) const;
    std::vector<Offsets> runs() const;

   private:
    boost::container::small_vector<std::uint64_t, 1> words_;
  };
  struct User {
    Core core = 0;
    bool lost = false;
    std::uint64_t false_sharing = 0;
    Bytes changed;  ///< the bytes written by others, since it lost the line
    Bytes missed;
    Bytes written;
  };
  struct History {
    std::uint64_t false_sharing = 0;
    std::uint64_t true_sharing = 0;
    std::vector<User> users;

    User& user(Core core);
  };

  void record_write(Core core, Line line, Offsets offsets);

  LineMap<History> lines_;
};

}  // namespace weft::hw::cache
