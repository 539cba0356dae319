#include "cli/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "cli/console.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, int error) {
  throw InputError({.file = path, .message = "cannot write the file: " + std::generic_category().message(error)});
}

}  // namespace

void check_output(const std::string& path, std::span<const std::string> others) {
  if (path.empty()) return;
  if (path.starts_with("--")) throw InputError({.message = "the name of a file to write is missing before " + path});
  std::error_code unknown;
  const auto resolved = [&](const std::string& name) {
    return fs::weakly_canonical(fs::absolute(name, unknown), unknown);
  };
  if (fs::is_directory(path, unknown)) refuse(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0) {
    if (errno != ENOENT) refuse(path, errno);
    if (access((resolved(path).parent_path() / "").c_str(), W_OK) != 0) refuse(path, errno);
  }
  for (const std::string& other : others) {
    if (!other.empty() && (fs::equivalent(path, other, unknown) || resolved(path) == resolved(other)))
      throw InputError({.file = path, .message = "the command already uses this file; write to another"});
  }
}

void check_markup_output(const std::string& path, std::span<const std::string> others) {
  check_output(path, others);
  const std::string suffix = lower_case(fs::path(path).extension().string());
  std::error_code unknown;
  if (suffix == ".html" || suffix == ".xml" || !fs::is_regular_file(path, unknown)) return;
  if (char first = 0; std::ifstream(path) >> first && first != '<')
    throw InputError({.file = path, .message = "the report would replace this file, which holds something else"});
}

void write_output(const std::string& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) refuse(path, errno);
}

void create_output(const std::string& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (file < 0) refuse(path, errno);
  close(file);
  write_output(path, content);
}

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
