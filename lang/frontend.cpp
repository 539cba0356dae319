#include "lang/frontend.h"

#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

#include "lang/ir/print.h"
#include "lang/system/model_system.h"

namespace weft::lang {
namespace {

/// Only running `init` shows whether it gives any state, and sets all that it must.
void check_initial_states(const ir::Model& model, EngineChoice engine) {
  ModelSystem system(model, {engine == EngineChoice::Interpret ? engine : EngineChoice::Auto, false});
  system.capabilities().filter.select(std::vector<bool>(model.properties.size(), false), false);
  const std::unique_ptr<explorer::Stepper> stepper = system.stepper();
  const explorer::Expansion start = stepper->start();
  for (const lts::Fault& fault : start.faults) {
    if (fault.flaw != lts::Flaw::UndefinedRead) continue;
    const lts::FlawDescription flaw = system.replayer()->describe_fault({}, fault).second;
    const auto source = std::ranges::find(model.sources, flaw.origin.file, &Source::path);
    throw InputError(text::line_span(**source, flaw.origin.line),
                     flaw.message + ": a symmetric type has no first member, so 'init' must choose one");
  }
  if (start.successors.empty() && start.faults.empty())
    throw InputError(model.starts.front().span, "the model has no initial state: no 'init' is enabled");
}

class LoweredSystem final : public LoadedSystem {
 public:
  LoweredSystem(std::unique_ptr<const ir::Model> model, const SystemOptions& options)
      : model_(std::move(model)), system_(*model_, options) {
    sources = model_->sources;
    settings = model_->settings;
    warnings = model_->warnings;
    objection = model_->objection;
  }

  explorer::System& system() override { return system_; }
  std::string meaning() const override { return ir::print(*model_); }
  std::string_view engine() const override { return system_.compiled() ? "native" : "interpret"; }

 private:
  std::unique_ptr<const ir::Model> model_;
  ModelSystem system_;
};

}  // namespace

LoadedSystem::~LoadedSystem() = default;

bool Frontend::is_model_in_folder(const std::filesystem::path& file) const {
  if (!has_suffix(file)) return false;
  if (configuration.empty()) return has_variants;
  std::error_code unknown;
  return file.extension() != configuration &&
         std::filesystem::is_regular_file(std::filesystem::path(file).replace_extension(configuration), unknown);
}

std::unique_ptr<const ir::Model> lower(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                       const text::ReadOptions& options, EngineChoice engine) {
  std::unique_ptr<const ir::Model> model = parsed.lower(variant, options);
  if (frontend.needs_initial_state) check_initial_states(*model, engine);
  return model;
}

std::unique_ptr<LoadedSystem> load(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                   const text::ReadOptions& reading, const SystemOptions& options) {
  if (!parsed.load)
    return std::make_unique<LoweredSystem>(lower(frontend, parsed, variant, reading, options.engine), options);
  std::unique_ptr<LoadedSystem> loaded = parsed.load(reading, options);
  if (const std::optional<Diagnostic>& objection = loaded->objection; objection && !reading.defers_objection)
    throw InputError(*objection);
  return loaded;
}

std::vector<Diagnostic> diagnose(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                 text::References& references) {
  if (parsed.diagnose) return parsed.diagnose(&references);
  return lower(frontend, parsed, variant, {.references = &references})->warnings;
}

SearchPaths with_library(SearchPaths paths) {
  const char* const library = std::getenv("TLA_LIBRARY");
  std::istringstream folders(library == nullptr ? "" : library);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty()) paths.folders.push_back(folder);
  }
  return paths;
}

}  // namespace weft::lang
