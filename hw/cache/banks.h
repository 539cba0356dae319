#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hw/cache/access.h"

namespace weft::hw::cache {

/// How the words of memory are dealt out to banks.
struct Interleaving {
  enum class Order : std::uint8_t { Low, High };
  struct Place {
    std::uint64_t bank = 0;
    std::uint64_t word = 0;  ///< the position within the bank

    bool operator==(const Place&) const = default;
  };

  Order order = Order::Low;
  std::uint32_t banks = 1;
  std::uint32_t word_size = 4;
  std::uint64_t words_per_bank = 1;  ///< a bank's size, for high order; addresses beyond the last bank wrap around
  std::uint32_t busy = 1;            ///< cycles for which a request holds its bank

  Place place(std::uint64_t word) const {
    if (order == Order::Low) return {word % banks, word / banks};
    return {(word / words_per_bank) % banks, word % words_per_bank};
  }
};

/// A trace's words sent straight to the banks, in order and one a cycle. A word whose bank is busy is a conflict, and
/// holds up those behind it.
class Banks {
 public:
  Banks(const Interleaving& interleaving, bool with_fetches);

  void run(std::span<const Access> accesses);

  const Interleaving& interleaving() const { return interleaving_; }
  const std::vector<std::uint64_t>& requests_by_bank() const { return requests_; }
  std::uint64_t requests() const { return cycle_ - stall_cycles_; }
  std::uint64_t banks_reached() const;
  std::uint64_t conflicts() const { return conflicts_; }
  std::uint64_t stall_cycles() const { return stall_cycles_; }

 private:
  void request(std::uint64_t word);

  Interleaving interleaving_;
  bool with_fetches_;
  std::vector<std::uint64_t> requests_;
  std::vector<std::uint64_t> free_at_;
  std::uint64_t cycle_ = 0;
  std::uint64_t conflicts_ = 0;
  std::uint64_t stall_cycles_ = 0;
};

}  // namespace weft::hw::cache
