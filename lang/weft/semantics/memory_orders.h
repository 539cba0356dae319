#pragma once

// What a model says about its memory.

#include <compare>
#include <cstdint>
#include <set>
#include <string>

#include "lang/ir/code.h"

namespace weft::weftlang {

enum class MemoryOrder : std::uint8_t { Relaxed, Acquire, Release, AcqRel, SeqCst };

constexpr bool acquires(MemoryOrder order) { return order == MemoryOrder::Acquire || order >= MemoryOrder::AcqRel; }
constexpr bool releases(MemoryOrder order) { return order >= MemoryOrder::Release; }

/// The memory orders of one access to an atomic variable.
struct Ordering {
  MemoryOrder order = MemoryOrder::SeqCst;
  bool overwrites = false;  ///< whether it is a write that does not depend on the old value
  // These two are for `compare_exchange`.
  ir::ExprPtr succeeded;
  MemoryOrder on_failure = MemoryOrder::SeqCst;
};

struct MemoryModel {
  enum class Kind : std::uint8_t { Sc, Tso, Pso, ReleaseAcquire };
  Kind kind = Kind::Sc;
  ir::Integer bound = 1;  ///< the most stores in a buffer, or values in a history
  Span span;

  bool has_buffers() const { return kind == Kind::Tso || kind == Kind::Pso; }
  bool has_histories() const { return kind == Kind::ReleaseAcquire; }
};

/// A summary of how the threads' code shares memory.
struct Sharing {
  struct Use {
    std::string thread, variable;
    bool writes = false;

    auto operator<=>(const Use&) const = default;
  };
  std::set<Use> uses;
  std::set<MemoryOrder> orders;  ///< the orders of atomic accesses and fences
  bool has_fences = false;

  bool has_weak_order() const { return !orders.empty() && *orders.begin() != MemoryOrder::SeqCst; }
  void add(const Sharing& other) {
    uses.insert(other.uses.begin(), other.uses.end());
    orders.insert(other.orders.begin(), other.orders.end());
    has_fences = has_fences || other.has_fences;
  }
  bool operator==(const Sharing&) const = default;
};

}  // namespace weft::weftlang
