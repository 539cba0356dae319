#include "cli/model/model_options.h"

#include <CLI/CLI.hpp>

namespace weft::cli {

void add_model_options(CLI::App& command, std::string& model, Job& job) {
  command.add_option("MODEL", model, "A .weft or a Murphi file, or a model of the library")->required()->type_name("");
  command.add_option("--variant", job.variant, "Take this variant of it")->option_text("NAME");
  command.add_option("--property", job.options.only, "Check only the properties named")
      ->option_text("NAME")
      ->allow_extra_args(false);
}

void forbid_reductions(CLI::App& command, Job& job) {
  const auto only_off = [name = command.get_name()](const std::string& value) {
    return value == "off" ? "" : "'weft " + name + "' works without this reduction";
  };
  command.get_option("--symmetry")->check(only_off)->group("");
  command.get_option("--por")->group("");
  job.symmetry = false;
  job.all_successors = true;
}

}  // namespace weft::cli
