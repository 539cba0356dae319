#pragma once

// What a check is asked to do, and what it runs in.

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explorer/communicator.h"
#include "explorer/memory.h"
#include "properties/statistics.h"
#include "properties/trace.h"

namespace weft::properties {

/// Partial-order reduction. It is never used where it could change a verdict, or would slow a large search down.
enum class Por : std::uint8_t {
  Off,
  Auto,  ///< not for a small search either
  On,
};

/// Where the states go, in a search that outgrows memory or a day.
struct Scale {
  explorer::Compression compression = explorer::Compression::Auto;
  std::filesystem::path spill;       ///< a folder for the states, once memory is full
  std::filesystem::path checkpoint;  ///< a folder to save the search in, and to resume it from
  std::optional<std::chrono::duration<double>> checkpoint_interval;  ///< if unset, the interval grows with the search
  /// The text and settings that identify the System, by name. A checkpoint and all ranks must have the same.
  std::map<std::string, std::string> identity;
  /// The semantics that those were given, in any form. A checkpoint with other semantics is not resumed.
  std::string meaning;
};

struct CheckOptions {
  std::size_t threads = 0;     ///< zero for one on each core
  std::size_t max_memory = 0;  ///< in bytes; zero for all that is available
  bool deadlock = true;
  bool all = false;               ///< go on after a violation, until each property has its own verdict
  std::vector<std::string> only;  ///< the properties to check, if not all; a step that fails is always reported
  Por por = Por::Off;
  Detail statistics = Detail::None;
  std::optional<std::size_t> max_depth;  ///< states this far from the start are not expanded
  Scale scale;
};

/// What a refusal calls the options.
struct OptionNames {
  std::string only = "'only'";
  std::string no_deadlock = "'deadlock'";
  std::string por = "'por'";
  std::string statistics = "'statistics'";
  std::string max_depth = "'max_depth'";
  std::string spill = "'spill'";
  std::string checkpoint = "'checkpoint'";
};

/// The program around a check. None of it changes a verdict.
struct Environment {
  explorer::Communicator* comm = &explorer::single_process;  ///< its ranks must all call check() alike
  /// This is told at once of a checkpoint that could not be resumed or written. The search goes on.
  std::function<void(const std::string&)> warn = [](const std::string& /*message*/) {};
  /// If this shares the System, traces stay packed and keep it alive. If not, they are unpacked before check() returns.
  TraceSource traces;
  OptionNames names;
};

}  // namespace weft::properties
