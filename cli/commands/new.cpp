#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <system_error>

#include "cli/common/commands.h"
#include "cli/common/library.h"
#include "cli/common/output.h"
#include "cli/model/model_file.h"
#include "reports/check/json.h"
#include "reports/format/terminal.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

/// The text of one of weft's own files, with each of its imports taken from `folder`.
std::string importing_from(const fs::path& folder, const Source& source) {
  constexpr std::string_view keyword = "\nimport \"";
  std::string text(source.text());
  for (std::size_t at = text.find(keyword); at != std::string::npos; at = text.find(keyword, at)) {
    at += keyword.size();
    const std::size_t length = text.find('"', at) - at;
    text.replace(at, length, folder / fs::path(text.substr(at, length)).filename());
  }
  return text;
}

bool is_taken(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(fs::symlink_status(path, unknown));
}

[[noreturn]] void refuse(const fs::path& path, const std::string& why) {
  throw InputError({.file = path, .message = why + "; nothing was written"});
}

class New {
 public:
  New(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("NAME", name_, "Write NAME.weft: a copy if the library has that name, or else a starter")
        ->required()
        ->type_name("");
    command.add_option("--from", from_, "Copy this model of the library")->option_text("MODEL");
    command.footer("Examples:\n  weft new lock\n  weft new peterson\n  weft new my_protocol --from mesi");
  }

  ExitCode run() const {
    const fs::path model = destination();
    const fs::path original = original_for(model);
    const ModelFile file(original);
    if (is_taken(model)) refuse(model, "the file exists");
    check_output(model, {});
    const fs::path folder = model.parent_path() / "parts";
    const std::map<fs::path, std::string> parts = missing_parts(file, folder);

    std::vector<std::string> written{model};
    std::error_code error;
    if (!parts.empty()) fs::create_directory(folder, error);
    if (error) refuse(folder, "cannot make the folder: " + error.message());
    for (const auto& [path, text] : parts) create_output(written.emplace_back(path), text);
    create_output(model, importing_from("parts", *file.source));
    print(stdout, json_ ? reports::new_files_json(written) : summary(written, original));
    return ExitCode::Success;
  }

 private:
  fs::path destination() const {
    const fs::path path = name_;
    const bool is_foreign = path.extension() != ".weft" && lang::frontend_for(path).has_suffix(path);
    if (!path.has_filename() || path.filename().string().starts_with('.') || is_foreign)
      throw InputError({.message = fmt::format("'{}' is no name for a .weft file; try 'weft new lock'", name_)});
    return path.extension() == ".weft" ? name_ : name_ + ".weft";
  }

  fs::path original_for(const fs::path& model) const {
    if (const std::optional<fs::path> found = library_model(from_.value_or(model.stem()))) return *found;
    if (!from_) return data_folder() / "examples" / "starter.weft";
    throw InputError(
        {.message = fmt::format("the library has no model '{}'{}", *from_, did_you_mean(*from_, library_names()))});
  }

  /// Copies of several models can share a part, as long as it has not been changed.
  static std::map<fs::path, std::string> missing_parts(const ModelFile& model, const fs::path& folder) {
    std::map<fs::path, std::string> parts;
    for (const fs::path& file : std::set<fs::path>(model.parsed.paths.begin() + 1, model.parsed.paths.end())) {
      const fs::path copy = folder / file.filename();
      const std::string text = importing_from("", *Source::read(file));
      if (!is_taken(copy)) {
        parts[copy] = text;
      } else if (Source::read(copy)->text() != text) {
        refuse(copy, "the model imports a file of this name, and this one differs from the library's");
      }
    }
    return parts;
  }

  static std::string summary(const std::vector<std::string>& written, const fs::path& original) {
    std::string text = fmt::format("wrote {}, a copy of {}\n", reports::printable(written.front()), original.string());
    for (const std::string& part : std::span(written).subspan(1)) text += "wrote " + reports::printable(part) + "\n";
    return text;
  }

  const bool& json_;
  std::string name_;
  std::optional<std::string> from_;
};

}  // namespace

Command add_new(CLI::App& command, const bool& json) {
  return [model = std::make_shared<New>(command, json)] { return model->run(); };
}

}  // namespace weft::cli
