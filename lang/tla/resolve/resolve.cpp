// Applies a configuration to the root module.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "lang/tla/resolve/lowering.h"
#include "lang/tla/resolve/name_order.h"
#include "lang/tla/resolve/read_spec.h"

namespace weft::tla {
namespace {

using syntax::Configuration;

/// Puts a -D in the place of the entries for its name, so that model values keep their order.
void apply_definition(const text::Definition& definition, std::vector<Configuration::Constant>& constants, Spec& spec) {
  const Source& source = *spec.sources.emplace_back(
      std::make_shared<const Source>(definition.option, definition.name + " = " + definition.value));
  Configuration::Constant given = syntax::parse_constant(source);
  given.is_from_file = false;
  const auto is_same = [&](const Configuration::Constant& c) {
    return c.name.text == given.name.text && !c.module && !given.module;
  };
  const auto position = std::ranges::find_if(constants, is_same) - constants.begin();
  std::erase_if(constants, is_same);
  constants.insert(constants.begin() + position, std::move(given));
}

/// Refuses a configuration that would check nothing of what it, or the module, has to check.
void require_behaviours(const ParsedSpec& parsed, const Configuration& configuration, const Spec& spec) {
  const auto& [init, next] = std::tie(configuration.init, configuration.next);
  const std::optional<Configuration::Name>& either = init ? init : next;
  if (either && configuration.specification)
    throw InputError(either->span, "a configuration has either SPECIFICATION, or INIT and NEXT, but not both");
  if (either && !(init && next)) throw InputError(either->span, init ? "INIT needs a NEXT" : "NEXT needs an INIT");
  if (either || configuration.specification) return;
  constexpr std::string_view remedy = "'SPECIFICATION Spec', or 'INIT Init' and 'NEXT Next'";
  for (const auto* list : {&configuration.invariants, &configuration.properties, &configuration.constraints,
                           &configuration.action_constraints}) {
    if (!list->empty())
      throw InputError(list->front().span,
                       fmt::format("there are no behaviours to apply '{}' to; add {}", list->front().text, remedy));
  }
  if (spec.variables.empty()) return;
  const std::string file = std::filesystem::path(parsed.paths.front()).filename().replace_extension(".cfg");
  throw InputError(
      parsed.root().name,
      parsed.has_configuration()
          ? fmt::format("this module has variables, so its configuration needs {}", remedy)
          : fmt::format("this module has variables, so it needs a configuration; write {} beside it, with {}, and "
                        "a line such as 'INVARIANT TypeOK' for each thing to check",
                        file, remedy));
}

/// Lowers the formulas that a configuration names.
class Formulas {
 public:
  Formulas(const resolver::Names& names, const syntax::Module& root, resolver::Lowering& lowering)
      : names_(names), root_(root), lowering_(lowering) {}

  Spec::Named operator()(const Configuration::Name& name) const {
    const resolver::Target target = resolver::configured_target(names_, root_, name);
    const auto has_parameters = [](const syntax::Declaration* d) { return !d->parameters.empty(); };
    if (has_parameters(target.declaration) || std::ranges::any_of(target.instances, has_parameters))
      throw InputError(name.span,
                       fmt::format("'{}' takes arguments, so a configuration cannot name it here", name.text));
    const Span span = target.declaration->span.source != nullptr ? target.declaration->span : name.span;
    return {name.text, lowering_.use(target, span), span};
  }

  std::optional<Spec::Named> operator()(const std::optional<Configuration::Name>& name) const {
    return name ? std::optional((*this)(*name)) : std::nullopt;
  }

  std::vector<Spec::Named> operator()(const std::vector<Configuration::Name>& names) const {
    std::vector<Spec::Named> formulas;
    formulas.reserve(names.size());
    for (const Configuration::Name& name : names) formulas.push_back((*this)(name));
    return formulas;
  }

 private:
  const resolver::Names& names_;
  const syntax::Module& root_;
  resolver::Lowering& lowering_;
};

/// A Spec has room for one, so several become their conjunction.
std::optional<Spec::Named> conjoined(const std::vector<Spec::Named>& formulas, Spec& spec) {
  if (formulas.empty()) return std::nullopt;
  if (formulas.size() == 1) return formulas.front();
  Spec::Named all{"", &spec.add(Op::And, formulas.front().span), formulas.front().span};
  for (const Spec::Named& formula : formulas) {
    all.name += (all.name.empty() ? "" : " /\\ ") + formula.name;
    all.expr->operands.push_back(formula.expr);
  }
  return all;
}

}  // namespace

std::unique_ptr<Spec> resolve(const ParsedSpec& parsed, std::span<const text::Definition> definitions,
                              text::References* references) {
  const resolver::Names names(parsed, references);
  auto spec = std::make_unique<Spec>();
  spec->sources = parsed.sources;
  spec->warnings = parsed.warnings;
  spec->warnings.insert(spec->warnings.end(), names.warnings().begin(), names.warnings().end());
  for (const syntax::Declaration* parameter : names.of(parsed.root()).parameters)
    if (parameter->kind == syntax::Declaration::Kind::Variable)
      spec->variables.push_back({parameter->name, parameter->span});

  Configuration configuration = parsed.configuration.value_or(Configuration{});
  require_behaviours(parsed, configuration, *spec);
  for (const text::Definition& definition : definitions) apply_definition(definition, configuration.constants, *spec);
  for (const Configuration::Constant& constant : configuration.constants) spec->settings.push_back(to_string(constant));
  const resolver::Overrides overrides(names, parsed.root(), configuration.constants, spec->warnings);

  resolver::Lowering lowering(names, overrides, parsed.root(), configuration.view.has_value(), *spec);
  // Like TLC, this leaves out axioms, and the assumptions of modules that are only instantiated.
  for (const syntax::Declaration* assumption : names.of(parsed.root()).assumptions)
    spec->assumptions.push_back({assumption->name, lowering.assumption(*assumption), assumption->span});
  const Formulas formulas(names, parsed.root(), lowering);
  spec->specification = formulas(configuration.specification);
  spec->init = formulas(configuration.init);
  spec->next = formulas(configuration.next);
  spec->invariants = formulas(configuration.invariants);
  spec->properties = formulas(configuration.properties);
  spec->constraints = formulas(configuration.constraints);
  spec->action_constraints = formulas(configuration.action_constraints);
  spec->symmetry = formulas(configuration.symmetry);
  spec->view = formulas(configuration.view);
  spec->alias = formulas(configuration.alias);
  spec->postcondition = conjoined(formulas(configuration.postconditions), *spec);
  spec->checks_deadlock = configuration.checks_deadlock.value_or(true);
  lowering.finish();
  resolver::sort_names(*spec, parsed, names, configuration.constants);
  return spec;
}

void check_names(const ParsedSpec& parsed, text::References* references) {
  const resolver::Names names(parsed, references);
}

}  // namespace weft::tla
