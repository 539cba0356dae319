#include "properties/traces/trace_limits.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "explorer/memory.h"

namespace weft::properties {
namespace {

using namespace std::chrono_literals;

constexpr auto extra_time = 500ms;
constexpr std::size_t extra_bytes = std::size_t{32} << 20U;
constexpr auto between_measurements = 2ms;

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::size_t resident_limit(std::size_t max_memory) {
  const std::size_t resident = resident_bytes();
  const std::size_t possible = resident + explorer::available_memory();
  return std::max(resident + extra_bytes, max_memory == 0 ? possible : std::min(max_memory, possible));
}

}  // namespace

TraceLimits::TraceLimits(const explorer::Control& control, std::size_t max_memory)
    : control_(control), most_resident_bytes_(resident_limit(max_memory)) {}

void TraceLimits::poll() {
  const Clock::time_point now = Clock::now();
  if (const explorer::Limit deadline = control_.deadline(); deadline != explorer::Limit::None) {
    Clock::time_point unset = Clock::time_point::max();
    end_.compare_exchange_strong(unset, now + extra_time);
    if (now >= end_.load()) throw explorer::LimitReached(deadline);
  }
  if (now < next_measurement_.load()) return;
  next_measurement_ = now + between_measurements;
  if (resident_bytes() > most_resident_bytes_) throw explorer::LimitReached(explorer::Limit::Memory);
}

}  // namespace weft::properties
