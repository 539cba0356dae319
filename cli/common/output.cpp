#include "cli/common/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "cli/common/console.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const std::string& path, int error) {
  throw InputError({.file = path, .message = "cannot write the file: " + std::generic_category().message(error)});
}

/// Where a name leads, through all links.
struct Destination {
  fs::path file;
  std::optional<int> descriptor;  ///< if it names one, as /dev/stdout does
};

Destination destination_of(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code unknown;
  const fs::path descriptors = fs::weakly_canonical("/proc/self/fd", unknown);
  fs::path file = path == "-" ? descriptors / "1" : fs::absolute(path, unknown);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(file.parent_path(), unknown);
    if (unknown) break;
    const std::string name = file.filename();
    file = folder / name;
    if (const auto number = parse_integer<int>(name); number && folder == descriptors) return {file, number};
    if (!fs::is_symlink(file, unknown)) break;
    file = folder / fs::read_symlink(file, unknown);
  }
  return {file};
}

/// An output that is being written. Its temporary file is removed, unless it has been renamed into place.
class OutputFile {
 public:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  void replace(std::string_view content) {
    const auto [file, descriptor] = destination_of(path_);
    struct stat old{};
    const bool exists = stat(file.c_str(), &old) == 0;
    if (descriptor || (exists && !S_ISREG(old.st_mode))) {
      descriptor_ = checked(descriptor ? dup(*descriptor) : open(file.c_str(), O_WRONLY | O_CLOEXEC));
      write_all(content);
      return;
    }
    write_draft(file, content, exists ? &old : nullptr);
    checked(std::rename(draft_.c_str(), file.c_str()));
    draft_.clear();
  }

  void create(std::string_view content) {
    write_draft(path_, content, nullptr);
    const int renamed = renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, path_.c_str(), RENAME_NOREPLACE);
    // NFS cannot rename in that way, and FAT cannot link.
    checked(renamed != 0 && errno == EINVAL ? link(draft_.c_str(), path_.c_str()) : renamed);
  }

 private:
  int checked(int result) const {
    if (result < 0) refuse_output(path_, errno);
    return result;
  }

  void write_draft(const fs::path& file, std::string_view content, const struct stat* old) {
    const fs::path draft = file.parent_path() / fmt::format(".weft-{}-{:08x}", getpid(), std::random_device()());
    descriptor_ = checked(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old != nullptr ? 0600 : 0666));
    draft_ = draft;
    if (old != nullptr) {
      // Only root can give a file away, and some file systems have neither owners nor modes.
      if (fchown(descriptor_, old->st_uid, old->st_gid) != 0) std::ignore = fchown(descriptor_, geteuid(), old->st_gid);
      fchmod(descriptor_, old->st_mode & ACCESSPERMS);
    }
    write_all(content);
    checked(fsync(descriptor_));
    checked(close(std::exchange(descriptor_, -1)));
  }

  void write_all(std::string_view content) const {
    // A limit on the size of files is then an error like a full disk, and leaves no draft behind.
    std::signal(SIGXFSZ, SIG_IGN);
    while (!content.empty()) {
      const ssize_t written = write(descriptor_, content.data(), content.size());
      if (written < 0 && errno != EINTR) refuse_output(path_, errno);
      if (written > 0) content.remove_prefix(written);
    }
  }

  std::string path_;
  fs::path draft_;
  int descriptor_ = -1;
};

void check_access(const std::string& path, const Destination& destination) {
  const auto& [file, descriptor] = destination;
  if (descriptor) {
    const int flags = fcntl(*descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) refuse_output(path, EBADF);
    return;
  }
  std::error_code unknown;
  if (fs::is_directory(file, unknown)) refuse_output(path, EISDIR);
  if (access(file.c_str(), W_OK) != 0 && errno != ENOENT) refuse_output(path, errno);
  const bool needs_draft = !fs::is_other(file, unknown);
  if (needs_draft && access((file.parent_path() / "").c_str(), W_OK | X_OK) != 0) {
    throw InputError(
        {.file = path, .message = "cannot write the file in its folder: " + std::generic_category().message(errno)});
  }
}

}  // namespace

void check_output(const std::string& path, std::span<const std::string> others, OutputKind kind) {
  if (path.empty()) return;
  if (path.starts_with("--")) throw InputError({.message = "the name of a file to write is missing before " + path});
  const Destination destination = destination_of(path);
  check_access(path, destination);
  std::error_code unknown;
  for (const std::string& other : others) {
    if (other.empty()) continue;
    const fs::path used = destination_of(other).file;
    if (used == destination.file || fs::equivalent(used, destination.file, unknown))
      throw InputError({.file = path, .message = "the command already uses this file; write to another"});
  }
  if (destination.descriptor) return;
  const bool has_content = fs::is_regular_file(path, unknown) && !fs::is_empty(path, unknown);
  if (fs::is_block_file(path, unknown) || (has_content && !holds_output(path, kind))) {
    throw InputError(
        {.file = path,
         .message = fmt::format("the output would replace this file, which is not {}; remove it, or write to another",
                                name_of(kind))});
  }
}

void write_output(const std::string& path, std::string_view content) { OutputFile(path).replace(content); }

void create_output(const std::string& path, std::string_view content) { OutputFile(path).create(content); }

bool try_write_output(const std::string& path, std::string_view content) {
  try {
    write_output(path, content);
    return true;
  } catch (const InputError& error) {
    print_error(error.errors().front());
    return false;
  }
}

}  // namespace weft::cli
