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
  /// All of `bytes`.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void resize(std::uint64_t bytes) const;
  /// Returns once it would outlast a power cut.
  void sync() const;
  /// For as long as it is open. False if another process has the lock.
  bool try_lock() const;

  /// What files here could still take of the machine's memory: nothing, unless they are kept there.
  std::size_t claim_on_memory() const;

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string name_;
  int descriptor_ = -1;
};

/// With those above it, unless it is there. Throws std::system_error if no file can be made in it.
void make_folder(const std::filesystem::path& folder);

}  // namespace weft::explorer
