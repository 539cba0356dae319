#pragma once

#include <string>

#include "cli/common/commands.h"
#include "properties/options.h"

namespace weft::cli {

/// The options for searches that outgrow memory, a day, or one machine.
class ScaleOptions {
 public:
  explicit ScaleOptions(CLI::App& command);

  /// Throws InputError.
  properties::Scale read() const;

 private:
  std::string compress_ = "auto";
  std::string spill_;
  std::string checkpoint_;
  std::string interval_;
};

}  // namespace weft::cli
