#pragma once

#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>

namespace weft::explorer {

/// Returns the bytes that this process can still take without being swapped out, refused or killed, if it is one of
/// `processes` on this machine that all take as much, and `promised` bytes will go to something else.
std::size_t available_memory(std::size_t processes = 1, std::size_t promised = 0);

/// Returns the bytes that the tightest of this process's control groups still allows. `root` holds proc/ and sys/.
std::size_t unused_in_control_groups(const std::filesystem::path& root = "/");

/// Whether stored states are compressed. That never changes a result.
enum class Compression : std::uint8_t {
  Off,
  Auto,  ///< if memory is short, or the states are many and wide and it saves half
  On,    ///< as soon as it saves anything
};

/// The bytes of memory that a search may use for all that grows with it.
class Budget {
 public:
  explicit Budget(std::size_t bytes) : total_(bytes), left_(bytes) {}

  bool try_spend(std::size_t bytes);
  void refund(std::size_t bytes) {
    left_ += bytes;
    assert(left_ <= total_ && "only what was spent comes back");
  }
  std::size_t total() const { return total_; }
  std::size_t left() const { return left_; }

 private:
  std::size_t total_;
  std::atomic<std::size_t> left_;
};

/// Asks for huge pages where they fit in this memory. Small ones cost a fault each, and slow down access at random.
void prefer_huge_pages(void* start, std::size_t bytes);

/// An allocator that throws std::bad_alloc once its Budget is spent.
template <class T>
struct Budgeted {
  using value_type = T;

  explicit Budgeted(Budget& from) : budget(&from) {}
  template <class U>
  explicit Budgeted(const Budgeted<U>& other) : budget(other.budget) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): containers also allocate pointers
  T* allocate(std::size_t count) {
    if (!budget->try_spend(count * sizeof(T))) throw std::bad_alloc();
    T* const items = std::allocator<T>().allocate(count);
    prefer_huge_pages(static_cast<void*>(items), count * sizeof(T));
    return items;
  }
  void deallocate(T* items, std::size_t count) {
    std::allocator<T>().deallocate(items, count);
    budget->refund(count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const Budgeted&) const = default;

  Budget* budget;
};

/// Address space that reads as zeros, and takes memory only where it is written.
class Region {
 public:
  enum class Pages : std::uint8_t { Small, Huge };

  Region() = default;
  /// Reserves the address space, outside any budget. Throws std::bad_alloc.
  explicit Region(std::size_t bytes, Pages pages = Pages::Small);
  /// Reserves huge pages, and charges all of them to the budget for as long as it lives. Throws std::bad_alloc.
  Region(std::size_t bytes, Budget& budget);

  /// Gives back the memory of what lies after the first `bytes`.
  void release_beyond(std::size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(mapping_.get());
  }

 private:
  struct Unmap {
    std::size_t bytes;
    Budget* budget;
    void operator()(void* start) const;
  };
  std::unique_ptr<void, Unmap> mapping_;
};

}  // namespace weft::explorer
