#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lang/murphi/lowering.h"
#include "lang/murphi/parser.h"

namespace weft::murphi {
namespace {

std::string name_or(const std::string& name, std::string_view noun, Span span) {
  return name.empty() ? fmt::format("{} at line {}", noun, span.line()) : name;
}

void check_frame(const ir::Frame& frame, bool recursive, Span span) {
  const std::size_t most = recursive ? ir::Frame::max_recursive_bytes : ir::Frame::max_bytes;
  if (frame.bytes() <= most) return;
  throw InputError(span, fmt::format("the local variables here take more than the limit of {} KiB{}", most >> 10U,
                                     recursive ? " for a recursive routine" : ""));
}

}  // namespace

void Lowering::lower(std::span<const syntax::Item> items) {
  try {
    ir::Block unused;
    this->items(items, unused);
    check_definitions();
  } catch (const InputError& error) {
    errors_.insert(errors_.end(), error.errors().begin(), error.errors().end());
  }
  constexpr std::size_t most_errors = 20;
  errors_.resize(std::min(errors_.size(), most_errors));
  if (!errors_.empty()) throw InputError(errors_);

  if (reversible_loop_ && !beyond_rumur_) {
    warn(*reversible_loop_,
         "if its end is below its start this loop does not run, as in CMurphi; Rumur would count down. "
         "Write 'by 1' or 'by -1' to say which you mean");
  }
  if (model_.starts.empty()) {
    model_.warnings.push_back({.file = model_.sources.front()->path(),
                               .message = "the model has no startstate, so there is nothing to check"});
  }
}

text::References Lowering::resolve_names(std::span<const syntax::Item> items) {
  text::References references;
  scopes_.report_to(&references);
  ir::Block unused;
  this->items(items, unused);
  scopes_.report_to(nullptr);
  return references;
}

void Lowering::items(std::span<const syntax::Item> items, ir::Block& setup) {
  for (const syntax::Item& each : items) {
    try {
      std::visit([&](const auto& node) { item(node, each.span, setup); }, each.node);
    } catch (const InputError&) {
      if (scopes_.references() == nullptr) throw;
    }
  }
}

void Lowering::item(const syntax::Constants& constants, Span /*span*/, ir::Block& /*setup*/) {
  const ir::ExprPtr written = constant(*constants.value);
  for (const syntax::Name name : constants.names) {
    scopes_.declare(name, Term{scopes_.at_top() ? redefined(name, written) : written, "is a constant"});
  }
}

ir::ExprPtr Lowering::redefined(syntax::Name name, const ir::ExprPtr& written) {
  constants_.emplace_back(name.text());
  ir::ExprPtr result = written;
  for (const text::Definition& definition : definitions_) {
    if (definition.name != name.text()) continue;
    try {
      const Source& written_as = *model_.sources.emplace_back(std::make_shared<const Source>("", definition.value));
      result = constant(*Parser(written_as).lone_expression());
      if (!compatible(*result->type, *written->type, name)) {
        throw InputError(name, fmt::format("expected a value of type {}", to_string(*written->type)));
      }
    } catch (const InputError& error) {
      throw InputError(name,
                       fmt::format("{} {}={}: {}", definition.option, definition.name, definition.value, error.what()));
    }
  }
  return result;
}

void Lowering::check_definitions() const {
  for (const text::Definition& definition : definitions_) {
    if (std::ranges::find(constants_, definition.name) != constants_.end()) continue;
    throw InputError({.file = model_.sources.front()->path(),
                      .message = fmt::format("{0} {1}: the model has no top-level constant '{1}'{2}", definition.option,
                                             definition.name, did_you_mean(definition.name, constants_))});
  }
}

void Lowering::item(const syntax::Types& types, Span /*span*/, ir::Block& /*setup*/) {
  const ir::Type& declared = type(*types.type, types.names.front().text());
  for (const syntax::Name name : types.names) scopes_.declare(name, &declared);
}

void Lowering::item(const syntax::Variables& variables, Span span, ir::Block& setup) {
  const ir::Type& declared = type(*variables.type);
  for (const syntax::Name name : variables.names) {
    const std::string text(name.text());
    const ir::Variable& variable = scopes_.at_top() ? model_.add_global(text, declared)
                                                    : model_.add_variable(text, declared, Storage::Local, frame_);
    if (!scopes_.at_top()) setup.push_back({ir::Declare{&variable}, span});
    scopes_.declare(name, Term{ir::place_of(variable, name), "", &variable});
  }
}

void Lowering::item(const syntax::Routine& routine, Span /*span*/, ir::Block& /*setup*/) {
  ir::Function& function = model_.functions.emplace_back(ir::Function{.name = std::string(routine.name.text())});
  RoutineSymbol& symbol = routines_.emplace_back(RoutineSymbol{&function});
  scopes_.declare(routine.name, &symbol);
  function.has_result = static_cast<bool>(routine.result);
  if (routine.result) symbol.result = &type(*routine.result);

  const Scopes::Inner parameter_scope(scopes_);
  for (const syntax::Routine::Parameters& group : routine.parameters) {
    const ir::Type& declared = type(*group.type);
    for (const syntax::Name name : group.names) {
      // Even a value parameter is a reference: in CMurphi it sees the original change.
      ir::Variable& parameter = model_.add_variable(std::string(name.text()), declared, Storage::Reference, frame_);
      parameter.read_only = !group.by_reference;
      function.parameters.push_back(&parameter);
      const std::string_view fixed = group.by_reference ? "" : "is a parameter not declared 'var'";
      scopes_.declare(name, Term{ir::place_of(parameter, name), fixed, &parameter});
    }
  }
  // Until the body is known, a call of itself may write whatever it is allowed to.
  std::ranges::copy_if(function.parameters, std::back_inserter(symbol.writes), [](auto* p) { return !p->read_only; });
  if (symbol.result != nullptr) {
    const std::string name = "the result of " + function.name;
    function.parameters.push_back(&model_.add_variable(name, *symbol.result, Storage::Reference, frame_));
  }

  const Scopes::Inner local_scope(scopes_);
  routine_ = &symbol;
  writes_.clear();
  items(routine.declarations, function.body);
  append(routine.body, function.body);
  if (symbol.result != nullptr) {
    const std::string message = fmt::format("function {} ends without returning a value", function.name);
    function.body.push_back({ir::Fail{ir::Flaw::Other, "", {message}}, routine.end});
  }
  routine_ = nullptr;

  std::erase_if(writes_, [](const ir::Variable* owner) { return owner->storage == Storage::Local; });
  std::ranges::sort(writes_);
  symbol.writes.assign(writes_.begin(), std::ranges::unique(writes_).begin());
  function.recursive = std::exchange(recurses_, false);
  function.frame = std::exchange(frame_, {});
  check_frame(function.frame, function.recursive, routine.name);
}

void Lowering::item(const syntax::Rule& rule, Span span, ir::Block& /*setup*/) {
  if (rule.is_start) refuse_choose(span, "a startstate");
  const ir::Frame outside = frame_;
  const Scopes::Inner scope(scopes_);
  ir::Rule result{.name = rule.is_start && rule.name.empty() ? "startstate" : name_or(rule.name, "rule", span),
                  .span = span,
                  .binders = binders_,
                  .guard = build_.boolean(true, span),
                  .priority = rule.priority};
  if (rule.guard) {
    const std::size_t mark = writes_.size();
    ir::ExprPtr guard = condition(*rule.guard);
    if (state_changed_since(mark)) {
      warn(rule.guard->span, "this guard can change the state; the changes are kept only if the rule fires");
      result.body.push_back(unless(std::move(guard), {ir::Abandon{}, span}));
    } else {
      result.guard = std::move(guard);
    }
  }
  items(rule.declarations, result.body);
  append(rule.body, result.body);
  result.frame = std::exchange(frame_, outside);
  check_frame(result.frame, false, span);
  (rule.is_start ? model_.starts : model_.rules).push_back(std::move(result));
}

void Lowering::item(const syntax::RuleGroup& group, Span span, ir::Block& setup) {
  const ir::Frame outside = frame_;
  const std::size_t outer_binders = binders_.size();
  const std::size_t mark = writes_.size();
  const Scopes::Inner scope(scopes_);
  for (const syntax::Quantifier& quantifier : group.quantifiers) {
    ir::Loop parameter = loop(quantifier);
    if (!parameter.trips()) throw InputError(quantifier.name, "the bounds and step of a ruleset must be constant");
    binders_.emplace_back(std::move(parameter));
  }
  for (ir::Bind& alias : aliases(group.aliases)) binders_.emplace_back(std::move(alias));
  if (state_changed_since(mark))
    throw InputError(span, "this calls a function that can change the state outside a rule");
  items(group.items, setup);
  binders_.resize(outer_binders);
  frame_ = outside;
}

void Lowering::item(const syntax::Property& property, Span span, ir::Block& /*setup*/) {
  using Property = ir::Property::Kind;
  const ir::Frame outside = frame_;
  const std::size_t mark = writes_.size();
  const Scopes::Inner scope(scopes_);
  const ir::ExprPtr test = condition(*property.condition);
  if (state_changed_since(mark)) {
    throw InputError(property.condition->span, "a property cannot call a function that can change the state");
  }
  using Written = syntax::Property::Kind;
  const auto named = [&](std::string_view noun, ir::ExprPtr guard) {
    check_frame(frame_, false, span);
    return ir::Rule{name_or(property.name, noun, span), span, binders_, std::move(guard), {},
                    std::exchange(frame_, outside)};
  };

  switch (property.kind) {
    case Written::Assert:
      model_.properties.push_back(
          {Property::Invariant, ir::Flaw::Invariant, named("invariant", build_.refutation(test, span))});
      break;
    case Written::Assume:
      model_.assumptions.push_back(named("assume", build_.negation(test, property.condition->span)));
      break;
    case Written::Cover:
      model_.properties.push_back({Property::Reachable, ir::Flaw::Cover, named("cover", test), true});
      break;
    case Written::Liveness:
      refuse_choose(span, "a liveness property");
      model_.properties.push_back({Property::Possible, ir::Flaw::Liveness, named("liveness", test)});
      break;
  }
}

void Lowering::refuse_choose(Span span, std::string_view what) const {
  for (const ir::Binder& binder : binders_) {
    const auto* parameter = std::get_if<ir::Loop>(&binder);
    if (parameter != nullptr && std::holds_alternative<ir::Slots>(parameter->domain)) {
      throw InputError(span, fmt::format("{} cannot stand inside 'choose'", what));
    }
  }
}

bool Lowering::state_changed_since(std::size_t mark) const {
  return std::ranges::any_of(std::span(writes_).subspan(mark),
                             [](const ir::Variable* owner) { return owner->storage == Storage::Global; });
}

void Lowering::warn(Span span, std::string message) {
  model_.warnings.push_back(Diagnostic::at(span, std::move(message)));
}

}  // namespace weft::murphi
