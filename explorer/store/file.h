#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace weft::explorer {

/// An open file or folder. Threads may read and write at once. What fails throws std::system_error, which names it.
class File {
 public:
  enum class Mode : std::uint8_t {
    Read,
    Replace,
    Scratch,  ///< in the folder at `path`, and without a name, so that it is gone however the process ends
  };

  File(const std::filesystem::path& path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  std::uint64_t size() const;
  /// Fills all of `bytes` from the file, starting at `offset`.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void resize(std::uint64_t bytes) const;
  /// Returns once what was written would outlast a power failure.
  void sync() const;
  /// Locks the file for as long as it is open. Returns false if another process has the lock.
  bool try_lock() const;

  /// Returns the bytes of memory that files here could still take: zero, unless the file system is a tmpfs.
  std::size_t tmpfs_bytes() const;

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string name_;
  int descriptor_ = -1;
};

/// Makes the folder and its parents, unless they exist. Throws std::system_error if no file can be made in it.
void make_folder(const std::filesystem::path& folder);

}  // namespace weft::explorer
