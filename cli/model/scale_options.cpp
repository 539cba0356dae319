#include "cli/model/scale_options.h"

#include <CLI/CLI.hpp>

#include <csignal>

#include "cli/common/ranks.h"
#include "cli/common/resource_options.h"

namespace weft::cli {

ScaleOptions::ScaleOptions(CLI::App& command) {
  // An unset shell variable must not switch off what was asked for.
  const auto is_named = [](const std::string& folder) { return folder.empty() ? "the folder's name is empty" : ""; };
  command.add_option("--compress", compress_, "Of the states in memory; default: where it pays or memory is short")
      ->check(CLI::IsMember({"auto", "on", "off"}))
      ->option_text("auto|on|off");
  command.add_option("--spill", spill_, "Go on in this folder when memory is full")
      ->check(is_named)
      ->option_text("DIR");
  CLI::Option* const checkpoint =
      command.add_option("--checkpoint", checkpoint_, "Save the search in this folder, and resume it from there")
          ->check(is_named)
          ->option_text("DIR");
  command.add_option("--checkpoint-every", interval_, "Default: from 10s at first to 10m")
      ->needs(checkpoint)
      ->option_text("TIME");
}

properties::Scale ScaleOptions::read() const {
  using explorer::Compression;
  properties::Scale scale{.spill = spill_, .checkpoint = checkpoint_, .comm = &ranks()};
  if (compress_ != "auto") scale.compression = compress_ == "on" ? Compression::On : Compression::Off;
  if (!interval_.empty()) scale.checkpoint_interval = parse_duration("--checkpoint-every", interval_);
  scale.warn = [](const std::string& message) {
    if (is_first_rank()) print_warning({.message = message});
  };
  // A limit on the size of files is then an error like a full disk, and not the end of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return scale;
}

}  // namespace weft::cli
