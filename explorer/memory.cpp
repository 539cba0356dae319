#include "explorer/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace weft::explorer {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Returns the number for a key, from a file whose lines each start with a key and a number.
std::optional<std::size_t> entry_of(const std::filesystem::path& file, std::string_view wanted) {
  std::ifstream table(file);
  std::size_t number = 0;
  for (std::string key; table >> key >> number; table.ignore(std::numeric_limits<int>::max(), '\n')) {
    if (key == wanted) return number;
  }
  return std::nullopt;
}

std::size_t unused_physical_memory() {
  const std::optional<std::size_t> kibibytes = entry_of("/proc/meminfo", "MemAvailable:");
  return kibibytes ? *kibibytes * 1024 : static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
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

std::size_t unused_in_control_groups(const std::filesystem::path& root) {
  std::size_t unused = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path mount = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      std::ifstream file(mount / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t limit = 0; file >> limit) {
        // Cached files give way, so they do not count.
        const auto held = [&](const char* key) { return entry_of(mount / group / "memory.stat", key).value_or(0); };
        const std::size_t used = unified ? held("anon") + held("shmem") : held("total_rss") + held("total_shmem");
        unused = std::min(unused, limit - std::min(limit, used));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return unused;
}

std::size_t available_memory(std::size_t processes, std::size_t promised) {
  const std::size_t unused = std::min(unused_physical_memory(), unused_in_control_groups());
  return std::min((unused - std::min(promised, unused / 4 * 3)) / 10 * 9 / processes, address_space_limit());
}

bool Budget::try_spend(std::size_t bytes) {
  std::size_t left = left_;
  while (left >= bytes) {
    if (left_.compare_exchange_weak(left, left - bytes)) return true;
  }
  return false;
}

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

Region::Region(std::size_t bytes, Pages pages) {
  bytes = std::max<std::size_t>(bytes, 1);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {start, Unmap{bytes, nullptr}};
  if (pages == Pages::Huge) prefer_huge_pages(start, bytes);
}

Region::Region(std::size_t bytes, Budget& budget) : Region(bytes, Pages::Huge) {
  if (!budget.try_spend(mapping_.get_deleter().bytes)) throw std::bad_alloc();
  mapping_.get_deleter().budget = &budget;
}

void Region::release_beyond(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t kept = (bytes + page - 1) / page * page;
  const std::size_t size = mapping_.get_deleter().bytes;
  if (kept < size) madvise(as<std::byte>() + kept, size - kept, MADV_DONTNEED);
}

void Region::Unmap::operator()(void* start) const {
  munmap(start, bytes);
  if (budget != nullptr) budget->refund(bytes);
}

}  // namespace weft::explorer
