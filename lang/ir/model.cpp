#include "lang/ir/model.h"

#include <fmt/format.h>

#include <cassert>
#include <filesystem>
#include <utility>

#include "lang/ir/build.h"
#include "lang/ir/verify.h"

namespace weft::ir {
namespace {

/// Numbers the instances of `rule` from `first` on, and returns the next free number.
std::uint32_t number(Rule& rule, std::uint32_t first) {
  constexpr Integer too_many = Model::max_instances + 1;
  Integer instances = 1;
  for (const Binder& binder : rule.binders) {
    if (const auto* loop = std::get_if<Loop>(&binder)) {
      instances = std::min(instances * std::min(loop->trips().value_or(too_many), too_many), too_many);
    }
  }
  if (first + instances >= too_many) {
    throw InputError(rule.span, fmt::format("the model has more than the limit of {} rule instances", too_many - 1));
  }
  rule.first_step = first;
  rule.instances = static_cast<std::uint32_t>(instances);
  return first + rule.instances;
}

}  // namespace

std::optional<Integer> Loop::trips() const {
  if (const auto* slots = std::get_if<Slots>(&domain)) return slots->multiset.type->length();
  const auto& [first, last, step] = std::get<Counting>(domain);
  const auto known = [](const ExprPtr& expr) { return expr->as<Constant>() != nullptr; };
  if (!known(first) || !known(last) || !known(step) || step->range.lo == 0) return std::nullopt;
  // The interpreter asks for every instance that it tries.
  if (step->range.lo == 1 && first->range.fits_int64() && last->range.fits_int64())
    return std::max<Integer>(last->range.lo - first->range.lo + 1, 0);
  const std::optional<Integer> distance = apply(Operator::Subtract, last->range.lo, first->range.lo);
  if (!distance) return std::nullopt;
  if (*distance != 0 && (*distance < 0) != (step->range.lo < 0)) return 0;
  const std::optional<Integer> strides = apply(Operator::Divide, *distance, step->range.lo);
  return strides ? apply(Operator::Add, *strides, 1) : std::nullopt;
}

Variable& Model::add_variable(std::string name, const Type& type, Variable::Storage storage, Frame& frame) {
  Variable& variable = variables.emplace_back(Variable{std::move(name), &type, storage});
  if (storage == Variable::Storage::Local) {
    variable.offset = std::exchange(frame.words, frame.words + std::max<std::size_t>(type.words(), 1)) * word_bits;
  } else {
    variable.binding = frame.bindings++;
  }
  return variable;
}

const Variable& Model::add_global(std::string name, const Type& type, bool quiet, Role role) {
  return variables.emplace_back(Variable{
      .name = std::move(name), .type = &type, .storage = Variable::Storage::Global, .quiet = quiet, .role = role});
}

Model& Model::add_submodel() {
  Model& made = *submodels.emplace_back(std::make_unique<Model>(sources.front(), false));
  made.parent = this;
  return made;
}

void Model::pad_properties(std::size_t count) {
  const Span span{sources.front().get()};
  const Property inert{.kind = Property::Kind::OfSteps,
                       .test = {.span = span, .guard = Builder(parent->types).boolean(false, span)}};
  if (properties.size() < count) properties.resize(count, inert);
}

void Model::finish() {
  pack_state();
  number_steps();
  for (const auto& submodel : submodels) {
    submodel->sources = sources;
    submodel->loop_limit = loop_limit;
    submodel->loop_limit_option = loop_limit_option;
    submodel->pad_properties(properties.size());
    if (submodel.get() == specifications.steps) submodel->tail = &submodel->add_global("old", *state);
    submodel->pack_state();
    submodel->number_steps();
  }
  verify(*this);
  for (const auto& submodel : submodels) verify(*submodel);
}

void Model::pack_state() {
  std::vector<Variable*> globals;
  std::vector<Field> fields;
  for (Variable& variable : variables) {
    if (variable.storage != Variable::Storage::Global || &variable == tail) continue;
    globals.push_back(&variable);
    fields.push_back({.name = variable.name, .type = variable.type, .quiet = variable.quiet, .role = variable.role});
  }
  try {
    head = extends_parent ? parent->state : &types.record(std::move(fields));
    state = tail == nullptr ? head : &types.appended(*head, {tail->name, tail->type});
  } catch (const TypeTooLarge&) {
    throw InputError(
        {.file = sources.front()->path(),
         .message = fmt::format("{} larger than the limit of {} KiB",
                                parent == nullptr ? "the state is" : "a spec, or two states of the model together, are",
                                Types::max_bits / 8192)});
  }
  for (std::size_t i = 0; i < globals.size(); ++i) globals[i]->offset = state->fields[i].offset;
  for (Variable& variable : variables) {
    if (&variable == tail) variable.offset = state->fields.back().offset;
  }
}

void Model::number_steps() {
  for (std::vector<Rule>* list : {&starts, &rules}) {
    std::uint32_t next = 0;
    for (Rule& rule : *list) next = number(rule, next);
  }
  const auto number_test = [](Rule& test) {
    test.is_test = true;
    number(test, 0);
  };
  for (Property& property : properties) number_test(property.test);
  std::ranges::for_each(assumptions, number_test);
  std::ranges::for_each(constraints, number_test);
}

std::vector<const Rule*> Model::units() const {
  std::vector<const Rule*> all;
  all.reserve(rules.size() + properties.size());
  for (const Rule& rule : rules) all.push_back(&rule);
  for (const Property& property : properties) all.push_back(&property.test);
  for (const Rule& test : assumptions) all.push_back(&test);
  for (const Rule& test : constraints) all.push_back(&test);
  return all;
}

const Rule& rule_of(const std::vector<Rule>& rules, std::uint32_t step) {
  assert(!rules.empty() && step < rules.back().first_step + rules.back().instances);
  return *std::ranges::partition_point(rules,
                                       [&](const Rule& rule) { return rule.first_step + rule.instances <= step; });
}

std::string Model::line_of(Span span) const {
  if (span.source == sources.front().get() || span.source->path().empty()) return fmt::format("line {}", span.line());
  const std::filesystem::path folder = std::filesystem::path(sources.front()->path()).parent_path();
  return fmt::format("line {} of {}", span.line(),
                     std::filesystem::path(span.source->path()).lexically_proximate(folder).string());
}

}  // namespace weft::ir
