#include "cli/model/model_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>
#include <utility>

namespace weft::cli {

ModelFile::ModelFile(std::shared_ptr<const Source> text, lang::SearchPaths given)
    : source(std::move(text)), language(&lang::frontend_for(source->path())), search(std::move(given)) {
  if (language->configuration.empty() && (!search.config.empty() || !search.folders.empty())) {
    throw InputError({.file = source->path(),
                      .message = fmt::format("{} is for TLA+, and this is a {} model",
                                             search.config.empty() ? "-I" : "--config", language->name)});
  }
  for (const std::string& folder : search.folders) {
    std::error_code unknown;
    if (!std::filesystem::is_directory(folder, unknown))
      throw InputError({.file = folder, .message = "-I takes a folder of modules, and there is no such folder"});
  }
  parsed = language->parse(source, Source::read, lang::with_library(search));
}

std::unique_ptr<lang::LoadedSystem> ModelFile::load(const std::string& variant, const text::ReadOptions& reading,
                                                    const lang::SystemOptions& options) const {
  if (!has_variants() && !variant.empty())
    throw InputError({.file = source->path(), .message = fmt::format("a {} model has no variants", language->name)});
  return lang::load(*language, parsed, variant.empty() ? lang::default_variant : variant, reading, options);
}

}  // namespace weft::cli
