#pragma once

#include <atomic>
#include <cstdint>

#include "explorer/control.h"
#include "support/forwarding_system.h"

namespace weft::test {

/// Another System, whose search is interrupted once it has expanded some states.
class InterruptedSystem final : public ForwardingSystem {
 public:
  InterruptedSystem(System& real, explorer::Control& control, std::int64_t states)
      : ForwardingSystem(real,
                         [this, &control](std::size_t expanded) {
                           left_ -= static_cast<std::int64_t>(expanded);
                           if (left_ < 0) control.stop(explorer::Limit::Interrupt);
                         }),
        left_(states) {}

 private:
  std::atomic<std::int64_t> left_;
};

}  // namespace weft::test
