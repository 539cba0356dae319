#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>

namespace weft::jit {

enum class Tier : std::uint8_t {
  Quick,      ///< ready several times sooner
  Optimized,  ///< runs several times faster
};

/// Holds compiled code, which may call that of other modules in it. Threads may add to it at once.
class Library {
 public:
  Library();
  ~Library();

  /// Throws std::runtime_error if it, or what it calls, is not there.
  template <class Function>
  Function* function(const std::string& name) {
    return std::bit_cast<Function*>(address_of(name));
  }

 private:
  friend class Compiler;
  struct Session;

  std::uintptr_t address_of(const std::string& name);

  std::unique_ptr<Session> session_;
};

}  // namespace weft::jit
