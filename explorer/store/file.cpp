#include "explorer/store/file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace weft::explorer {

File::File(const std::filesystem::path& path, Mode mode) : name_(path) {
  if (mode == Mode::Scratch) {
    std::string pattern = path / "weft-XXXXXX";
    descriptor_ = mkostemp(pattern.data(), O_CLOEXEC);
    if (descriptor_ >= 0) unlink(pattern.c_str());
  } else {
    const int flags = mode == Mode::Read ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
    descriptor_ = open(path.c_str(), flags | O_CLOEXEC, DEFFILEMODE);
  }
  if (descriptor_ < 0) fail(mode == Mode::Read ? "read" : "write to");
}

File::~File() { close(descriptor_); }

void File::fail(const char* action) const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), std::string("cannot ") + action + " " + name_);
}

std::uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    errno = ENODATA;
    const ssize_t done = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done <= 0) fail("read");
    offset += done;
    bytes = bytes.subspan(done);
  }
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t done = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done < 0) fail("write to");
    offset += done;
    bytes = bytes.subspan(done);
  }
}

void File::resize(std::uint64_t bytes) const {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail("write to");
}

void File::sync() const {
  if (fsync(descriptor_) != 0) fail("write to");
}

// Some network file systems have no locks; that is no reason to refuse them.
bool File::try_lock() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

std::size_t File::tmpfs_bytes() const {
  struct statfs status{};
  if (fstatfs(descriptor_, &status) != 0) fail("read");
  return status.f_type == TMPFS_MAGIC ? status.f_bavail * status.f_bsize : 0;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
  const File probe(folder, File::Mode::Scratch);
}

}  // namespace weft::explorer
