#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/control.h"
#include "hw/cache/banks.h"
#include "hw/cache/simulator.h"
#include "hw/cache/trace.h"

namespace weft::hw::cache {

struct AccessTime {
  std::vector<double> times;   ///< the time of each level, and last of memory
  std::vector<double> shares;  ///< the share of the accesses that each serves
  double effective = 0;        ///< the mean time, if each time is the whole round trip from the processor
  double additive = 0;         ///< the mean time, if each comes on top of those above
};

/// Returns the mean access time, from each cache's local miss ratio and one time more than there are caches.
AccessTime access_time(std::span<const double> miss_ratios, std::span<const double> times);

/// A directory's cost for each block of memory, without its state bits.
struct DirectoryCost {
  std::string_view layout;
  std::uint32_t bits = 0;
  std::uint32_t bits_per_cached_line = 0;
  double overhead = 0;  ///< `bits` over the block's
};

/// Returns the costs of the full-map, limited and chained directories.
std::array<DirectoryCost, 3> directory_costs(std::uint32_t cores, std::uint32_t pointers, std::uint32_t line_size);

struct Options {
  std::string trace;  ///< `-` for standard input
  bool decimal = false;
  Config config;
  std::vector<double> times;  ///< the access times: none, or one for each level and one for memory
  std::optional<Interleaving> interleaving;
  bool curve = false;
  std::size_t false_shared_lines = 5;
  std::uint32_t directory_cores = 0;  ///< the cores to price directories for; zero for those of the trace
  std::uint32_t directory_pointers = 4;
  std::string decimal_option = "so";  ///< what messages call the way to set `decimal`
};

/// The first level at another size, all else being the same.
struct CurvePoint {
  std::uint64_t size = 0;
  Counts counts;
};

struct Analysis {
  Options options;
  explorer::Limit limit = explorer::Limit::None;  ///< the limit that was hit, if it ended before the trace did
  std::optional<Format> format;
  std::vector<std::string> warnings;
  Statistics statistics;
  std::optional<AccessTime> access_time;
  std::optional<Banks> banks;
  std::vector<CurvePoint> curve;
  std::uint32_t directory_cores = 0;
  std::vector<DirectoryCost> directories;  ///< the costs, for several cores
};

/// Reads the trace once, and counts its records as the control's transitions. Throws InputError.
Analysis analyse(const Options& options, explorer::Control& control);

}  // namespace weft::hw::cache
