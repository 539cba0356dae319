#include "lang/weft/reader.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "lang/system/model_system.h"
#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

[[noreturn]] void refuse(std::vector<Diagnostic> errors) {
  constexpr std::size_t most = 20;
  std::ranges::stable_sort(errors, {},
                           [](const Diagnostic& each) { return std::tie(each.file, each.line, each.column); });
  errors.resize(std::min(errors.size(), most));
  throw InputError(std::move(errors));
}

/// Only running `init` shows whether it gives any state, and sets all that it must.
void check_start(const ir::Model& model, const Module& design) {
  lang::ModelSystem system(model, {lang::EngineChoice::Interpret, false});
  const std::unique_ptr<explorer::Replayer> replayer = system.replayer();
  const explorer::Expansion start = replayer->start();
  const bool has_states = !start.successors.empty();
  const std::vector<lts::Fault> faults(start.faults.begin(), start.faults.end());
  for (const lts::Fault& fault : faults) {
    if (fault.flaw != lts::Flaw::UndefinedRead) continue;
    const lts::FlawDescription flaw = replayer->describe_fault({}, fault).second;
    const auto source = std::ranges::find(design.sources, flaw.origin.file, &Source::path);
    const std::string_view line = (*source)->line(flaw.origin.line);
    const auto begin = static_cast<std::uint32_t>(line.data() - (*source)->text().data());
    throw InputError({source->get(), static_cast<std::uint32_t>(begin + line.find_first_not_of(" \t")),
                      static_cast<std::uint32_t>(begin + line.size())},
                     flaw.message + ": a symmetric type has no first member, so 'init' must choose one");
  }
  if (!has_states && faults.empty())
    throw InputError(model.starts.front().span, "the model has no initial state: no 'init' is enabled");
}

}  // namespace

std::unique_ptr<const ir::Model> read(const Program& program, std::string_view variant,
                                      const text::ReadOptions& options, text::References* references) {
  const Module design = program.design(variant);
  if (design.declarations.empty())
    throw InputError({.file = design.sources.front()->path(), .message = "the variant leaves no model"});
  for (Inferred assumed;;) {
    auto model = std::make_unique<ir::Model>(design.sources.front(), /*undefinable=*/false);
    model->sources = design.sources;
    model->loop_limit = options.loop_limit;
    model->loop_limit_option = options.loop_limit_option;
    Lowering lowering(*model, design, options.definitions, assumed, references);
    lowering.lower();
    // Inferred only grow, so this ends.
    Inferred found = assumed;
    for (const auto& [ends, messages] : lowering.inferred().routes)
      found.routes[ends].insert(messages.begin(), messages.end());
    for (const auto& [function, effects] : lowering.inferred().effects) found.effects[function] |= effects;
    found.sharing.add(lowering.inferred().sharing);
    if (std::exchange(assumed, found) != found) continue;
    if (!lowering.errors().empty()) refuse(lowering.errors());
    if (model->objection && !options.defers_objection) throw InputError(*model->objection);
    model->finish();
    check_start(*model, design);
    return model;
  }
}

}  // namespace weft::weftlang
