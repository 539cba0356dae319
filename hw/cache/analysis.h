#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explorer/control.h"
#include "hw/cache/banks.h"
#include "hw/cache/formulas.h"
#include "hw/cache/simulator.h"
#include "hw/cache/trace.h"

namespace weft::hw::cache {

struct Options {
  std::string trace;  ///< `-` for standard input
  bool decimal = false;
  Config config;
  std::vector<double> times;  ///< none, or one for each level and one for memory
  std::optional<Interleaving> interleaving;
  bool curve = false;
  std::size_t false_shared_lines = 5;
  std::uint32_t directory_cores = 0;  ///< zero for those of the trace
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
  explorer::Limit limit = explorer::Limit::None;  ///< if it ended before the trace did
  std::optional<Format> format;
  std::vector<std::string> warnings;
  Statistics statistics;
  std::optional<AccessTime> access_time;
  std::optional<Banks> banks;
  std::vector<CurvePoint> curve;
  std::uint32_t directory_cores = 0;
  std::vector<DirectoryCost> directories;  ///< for several cores
};

/// Reads the trace once, and counts its records as the control's transitions. Throws InputError.
Analysis analyse(const Options& options, explorer::Control& control);

}  // namespace weft::hw::cache
