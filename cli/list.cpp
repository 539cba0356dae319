#include <vector>

#include "cli/commands.h"
#include "cli/library.h"
#include "lang/weft/program.h"
#include "reports/json.h"
#include "reports/tables.h"

namespace weft::cli {

Command add_list(CLI::App& /*command*/, const bool& json) {
  return [&json] {
    std::vector<reports::LibraryEntry> library;
    for (const std::filesystem::path& path : models_under(library_folder())) {
      const language::Program program(Source::read(path));
      const std::vector<std::string> variants = program.variants();
      library.push_back({path.stem(),
                         path.parent_path().lexically_relative(library_folder()),
                         path,
                         program.summary(),
                         {variants.begin() + 1, variants.end()}});
    }
    print(stdout, json ? reports::to_json(library) : reports::to_text(library, terminal_of(stdout)));
    return ExitCode::Success;
  };
}

}  // namespace weft::cli
