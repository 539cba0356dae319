#include "lang/frontend.h"

#include "lang/system/model_system.h"

namespace weft::lang {
namespace {

/// Only running `init` shows whether it gives any state, and sets all that it must.
void check_initial_states(const ir::Model& model) {
  ModelSystem system(model, {EngineChoice::Interpret, false});
  system.capabilities().filter.select(std::vector<bool>(model.properties.size(), false), false);
  const std::unique_ptr<explorer::Replayer> replayer = system.replayer();
  const explorer::Expansion start = replayer->start();
  const bool has_states = !start.successors.empty();
  const std::vector<lts::Fault> faults(start.faults.begin(), start.faults.end());
  for (const lts::Fault& fault : faults) {
    if (fault.flaw != lts::Flaw::UndefinedRead) continue;
    const lts::FlawDescription flaw = replayer->describe_fault({}, fault).second;
    const auto source = std::ranges::find(model.sources, flaw.origin.file, &Source::path);
    throw InputError(text::line_span(**source, flaw.origin.line),
                     flaw.message + ": a symmetric type has no first member, so 'init' must choose one");
  }
  if (!has_states && faults.empty())
    throw InputError(model.starts.front().span, "the model has no initial state: no 'init' is enabled");
}

}  // namespace

std::unique_ptr<const ir::Model> lower(const Frontend& frontend, const ParsedModel& parsed, std::string_view variant,
                                       const text::ReadOptions& options) {
  std::unique_ptr<const ir::Model> model = parsed.lower(variant, options);
  if (frontend.needs_initial_state) check_initial_states(*model);
  return model;
}

}  // namespace weft::lang
