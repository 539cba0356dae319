#include <algorithm>
#include <tuple>
#include <utility>

#include "lang/weft/editing/editing.h"
#include "lang/weft/lower/lowering.h"
#include "lang/weft/reader.h"

namespace weft::weftlang {
namespace {

[[noreturn]] void refuse(std::vector<Diagnostic> errors) {
  constexpr std::size_t most = 20;
  std::ranges::stable_sort(errors, {},
                           [](const Diagnostic& each) { return std::tie(each.file, each.line, each.column); });
  errors.resize(std::min(errors.size(), most));
  throw InputError(std::move(errors));
}

lang::ParsedModel parse_model(const std::shared_ptr<const Source>& source, const text::FileReader& reader,
                              const lang::SearchPaths& /*unused*/) {
  const auto program = std::make_shared<const Program>(source, reader);
  const Module design = program->design(default_variant);
  lang::ParsedModel parsed{
      .summary = program->summary(),
      .variants = program->variants(),
      .expectation = std::bind_front(&Program::expectation, program),
      .lower = [program](std::string_view variant, const auto& options) { return read(*program, variant, options); }};
  for (const auto& each : design.sources) parsed.paths.push_back(each->path());
  for (const syntax::DeclPtr& decl : design.declarations) {
    if (decl->is_property() && !decl->is_removed) parsed.properties.emplace_back(decl->name.text());
  }
  for (const std::string& name : parsed.variants) parsed.variant_summaries[name] = program->summary_of(name);
  return parsed;
}

void resolve_names(const std::shared_ptr<const Source>& source, const text::FileReader& reader,
                   const text::ReferenceSink& report) {
  const Program program(source, reader, Program::Mistakes::Skip);
  for (const std::string& variant : program.variants()) {
    text::References references;
    try {
      read(program, variant, {.references = &references});
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): only the names are wanted
    }
    report(references);
  }
}

}  // namespace

std::unique_ptr<const ir::Model> read(const Program& program, std::string_view variant,
                                      const text::ReadOptions& options) {
  const Module design = program.design(variant);
  if (options.references != nullptr && variant == default_variant) resolve_directives(design, *options.references);
  if (design.declarations.empty())
    throw InputError({.file = design.sources.front()->path(), .message = "the variant leaves no model"});
  for (Inferred assumed;;) {
    auto model = std::make_unique<ir::Model>(design.sources.front(), /*undefinable=*/false);
    model->sources = design.sources;
    model->loop_limit = options.loop_limit;
    model->loop_limit_option = options.loop_limit_option;
    Lowering lowering(*model, design, options.definitions, assumed, options.references);
    lowering.lower();
    // What is inferred only grows, so this ends.
    Inferred found = assumed;
    for (const auto& [ends, messages] : lowering.inferred().routes)
      found.routes[ends].insert(messages.begin(), messages.end());
    for (const auto& [function, effects] : lowering.inferred().effects) found.effects[function] |= effects;
    found.sharing.add(lowering.inferred().sharing);
    if (std::exchange(assumed, found) != found) continue;
    if (!lowering.errors().empty()) refuse(lowering.errors());
    if (model->objection && !options.defers_objection) throw InputError(*model->objection);
    model->finish();
    return model;
  }
}

lang::Frontend frontend() {
  return {.name = "weft",
          .suffixes = {".weft"},
          .comment = "//",
          .has_variants = true,
          .declares_rest = true,
          .needs_initial_state = true,
          .parse = parse_model,
          .editor = {"= ", outline_of, resolve_names}};
}

}  // namespace weft::weftlang
