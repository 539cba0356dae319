#include <CLI/CLI.hpp>

#include <memory>
#include <vector>

#include "cli/common/commands.h"
#include "cli/common/library.h"
#include "cli/model/model_folder.h"
#include "reports/check/json.h"
#include "reports/suite/library_table.h"
#include "reports/suite/tables.h"

namespace weft::cli {
namespace {

reports::LibraryEntry entry_for(const std::filesystem::path& path, lang::ParsedModel model) {
  reports::LibraryEntry entry{path.stem(), path.parent_path().lexically_relative(library_folder()), path,
                              model.summary};
  entry.properties = model.properties;
  for (const std::string& variant : model.variants) {
    const lang::Expectation expected = model.expectation(variant);
    entry.variants.push_back({variant, model.variant_summaries[variant], expected.violated, expected.holds});
  }
  return entry;
}

}  // namespace

Command add_list(CLI::App& command, const bool& json) {
  auto markdown = std::make_shared<bool>();
  command.add_flag("--markdown", *markdown, "With each model's properties, and how each variant fails");
  command.footer("Example:\n  weft list");
  return [&json, markdown] {
    std::vector<reports::LibraryEntry> library;
    for (const FoundModel& model : models_under(library_folder()))
      library.push_back(entry_for(model.path(), model.file().parsed));
    if (json) {
      print(stdout, reports::to_json(library));
    } else {
      print(stdout, *markdown ? reports::library_markdown(library) : reports::to_text(library, terminal_of(stdout)));
    }
    return ExitCode::Success;
  };
}

}  // namespace weft::cli
