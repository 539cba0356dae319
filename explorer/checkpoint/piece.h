#pragma once

// The files that hold a checkpoint's states. Each is one Zstandard frame. For each of its layers it has the number of
// states and then their words, all as 64 bits with the lowest byte first.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/state_space.h"
#include "explorer/store/file.h"

struct ZSTD_DCtx_s;

namespace weft::explorer {

/// Returns the 128-bit XXH3 hash of the bytes, in hexadecimal.
std::string checksum_of(std::string_view bytes);
/// Returns the same hash of a file's content. Throws std::system_error.
std::string checksum_of(const File& file);

/// Returns the sum of the states' hashes, which is the same for a set of states in any order and any number of parts.
Word fingerprint_of(States states);

/// Writes this rank's layers [first, end) of the search's snapshot, and returns the file's checksum once it is on disk.
/// Throws std::system_error.
std::string write_piece(const std::filesystem::path& path, const StateSpace& search, std::size_t first,
                        std::size_t end);

/// Reads the states of a file that write_piece() wrote. All its functions throw std::system_error.
class PieceReader {
 public:
  PieceReader(const std::filesystem::path& path, std::size_t width);

  /// Returns more states of the current layer. At its end it returns none once, and then those of the next layer.
  MutableStates next(std::vector<Word>& buffer);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  void read(std::span<Word> words);

  File file_;
  std::size_t width_;
  std::unique_ptr<ZSTD_DCtx_s, Free> context_;
  std::uint64_t offset_ = 0;
  std::vector<std::byte> input_;
  std::size_t consumed_ = 0;
  bool is_in_layer_ = false;
  std::uint64_t left_ = 0;
};

}  // namespace weft::explorer
