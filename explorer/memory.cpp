#include "explorer/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace weft::explorer {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t unused_physical_memory() {
  std::ifstream table("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string key; table >> key >> kibibytes; table.ignore(std::numeric_limits<int>::max(), '\n')) {
    if (key == "MemAvailable:") return kibibytes * 1024;
  }
  return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

/// The tightest limit on this process's control group and those above it.
std::size_t control_group_limit() {
  std::size_t limit = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      std::ifstream file(mount / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

/// The store reserves its whole budget as address space and maps its table besides; the program needs some too.
std::size_t address_space_limit() {
  std::size_t limit = unlimited;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit bounds{};
    if (getrlimit(resource, &bounds) == 0) limit = std::min<std::size_t>(limit, bounds.rlim_cur / 3);
  }
  return limit;
}

}  // namespace

std::size_t available_memory() {
  return std::min(std::min(unused_physical_memory(), control_group_limit()) / 10 * 9, address_space_limit());
}

bool Budget::try_spend(std::size_t bytes) {
  std::size_t left = left_;
  while (left >= bytes) {
    if (left_.compare_exchange_weak(left, left - bytes)) return true;
  }
  return false;
}

Region::Region(std::size_t bytes, Pages pages) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  bytes = std::max<std::size_t>(bytes, 1);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {start, Unmap{bytes}};
  if (pages == Pages::Huge && bytes >= huge_page) madvise(start, bytes, MADV_HUGEPAGE);
}

void Region::Unmap::operator()(void* start) const { munmap(start, bytes); }

}  // namespace weft::explorer
