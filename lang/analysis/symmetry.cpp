#include "lang/analysis/symmetry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "lang/analysis/access_walker.h"

namespace weft::analysis {
namespace {

void collect_scalarsets(const ir::Type& type, std::vector<const ir::Type*>& found) {
  if (type.bits == 0) return;
  for (const ir::Type* scalarset : scalarsets_of(type.element == nullptr ? type : *type.index)) {
    if (scalarset->values.size() > 1 && std::ranges::count(found, scalarset) == 0) found.push_back(scalarset);
  }
  if (type.element != nullptr) collect_scalarsets(*type.element, found);
  for (const ir::Field& field : type.fields) collect_scalarsets(*field.type, found);
}

/// The quotient graph forgets who is who, so it cannot tell what one member can do.
std::vector<ir::Asymmetry> singled_out(const ir::Model& model, const std::vector<bool>& checked) {
  std::vector<ir::Asymmetry> found;
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    const ir::Property& property = model.properties[i];
    if (!checked.empty() && !checked[i]) continue;
    for (const ir::Binder& binder : property.test.binders) {
      const auto* parameter = std::get_if<ir::Loop>(&binder);
      if (!property.singles_out() || parameter == nullptr) continue;
      for (const ir::Type* scalarset : scalarsets_of(*parameter->variable->type)) {
        found.emplace_back(scalarset, property.test.span, "a property is about each member");
      }
    }
  }
  return found;
}

/// A set or an array as a parameter is known by its number, which is renamed neither with a fairness constraint nor
/// with an atom of a formula.
std::vector<ir::Asymmetry> numbered_parameters(const ir::Model& model, const std::vector<bool>& checked) {
  std::vector<ir::Asymmetry> found;
  const auto note = [&](const ir::Type& type, Span span, const std::string& whose) {
    if (type.ranked() == nullptr) return;
    for (const ir::Type* scalarset : scalarsets_of(type))
      found.emplace_back(scalarset, span, whose + " has a set or an array over it as a parameter");
  };
  for (const ir::Rule& rule : model.rules) {
    for (const ir::Binder& binder : rule.binders) {
      const auto* parameter = std::get_if<ir::Loop>(&binder);
      if (parameter != nullptr && (rule.fairness.owed() || rule.fairness.group))
        note(*parameter->variable->type, parameter->span, "a fair rule");
    }
  }
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    if (!checked.empty() && !checked[i]) continue;
    for (const ir::AtomFamily& family : model.properties[i].atoms) {
      for (const ir::Type* type : family.variables) note(*type, model.properties[i].test.span, "a formula");
    }
  }
  return found;
}

Preserved preserved_for(const ir::Model& model, const std::vector<bool>& checked) {
  Preserved most = model.parent == nullptr ? Preserved::Orbits : Preserved::Steps;
  for (std::size_t i = 0; i < model.properties.size(); ++i) {
    if (!checked.empty() && !checked[i]) continue;
    if (model.properties[i].kind == ir::Property::Kind::Temporal) return Preserved::Fairness;
    if (is_of_a_specification(model.properties[i].flaw)) most = Preserved::Steps;
  }
  return most;
}

}  // namespace

const ir::Block* LoopOrderCheck::watched_block(const ir::Block& body) const {
  if (filters == 0) return nullptr;
  const std::vector<const ir::Block*> blocks = filtered_blocks(body);
  return filters <= blocks.size() ? blocks[filters - 1] : nullptr;
}

Symmetry::Symmetry(const ir::Model& model, const std::vector<bool>& checked)
    : model_(&model), preserved_(preserved_for(model, checked)) {
  collect_scalarsets(*model.state, scalarsets_);
  std::ranges::sort(scalarsets_, {}, &ir::Type::serial);
  if (scalarsets_.empty()) return;

  std::optional<LoopFacts> facts = analyse_loops(model);
  if (facts) facts_ = std::move(*facts);
  for (const ir::Type* scalarset : std::vector(scalarsets_)) {
    if (!facts) give_up({scalarset, {}, "the model's calls unfold too far to prove it symmetric"});
    if (scalarset->values.size() > max_members)
      give_up({scalarset, {}, fmt::format("it has over {} members", max_members)});
  }
  const auto numbered =
      preserved_ == Preserved::Fairness ? numbered_parameters(model, checked) : std::vector<ir::Asymmetry>();
  for (const auto& list : {model.asymmetries, facts_.cleared, singled_out(model, checked), numbered}) {
    for (const ir::Asymmetry& asymmetry : list) give_up(asymmetry);
  }
  plan();
}

void Symmetry::give_up(const ir::Asymmetry& asymmetry) {
  if (std::erase(scalarsets_, asymmetry.scalarset) == 0) return;
  given_up_.push_back(asymmetry);
  plan();
}

void Symmetry::keep_only(const std::vector<const ir::Type*>& scalarsets) {
  std::erase_if(scalarsets_, [&](const ir::Type* each) { return std::ranges::count(scalarsets, each) == 0; });
  plan();
}

void Symmetry::plan() {
  order_checks_ = {};
  std::uint64_t bit = 1;
  for (const auto& loops : facts_.reached) {
    for (const ir::Variable* loop : loops) {
      const LoopFact& known = fact(*loop);
      if (known.order == Order::Free || order_checks_[*loop].order != Order::Free || scalarsets_of(known).empty())
        continue;
      // Beyond 64 loops the bits are shared, which only checks more than is needed.
      order_checks_.set(*loop, {known.order, known.order == Order::Watched ? std::exchange(bit, std::rotl(bit, 1)) : 0,
                                known.filters});
    }
  }
}

std::vector<const LoopFact*> Symmetry::loops(std::size_t unit) const {
  std::vector<const LoopFact*> found;
  if (scalarsets_.empty()) return found;
  for (const ir::Variable* loop : facts_.reached[unit]) found.push_back(&fact(*loop));
  return found;
}

std::vector<const LoopFact*> Symmetry::watched_loops(std::size_t unit, std::uint64_t watches) const {
  std::vector<const LoopFact*> found;
  for (const ir::Variable* loop : facts_.reached[unit]) {
    if ((order_checks_[*loop].watch & watches) != 0) found.push_back(&fact(*loop));
  }
  return found;
}

std::vector<const ir::Type*> Symmetry::scalarsets_of(const LoopFact& loop) const {
  std::vector<const ir::Type*> found;
  std::ranges::copy_if(scalarsets_, std::back_inserter(found), [&](const ir::Type* scalarset) {
    return loop.scalarsets.empty() || std::ranges::count(loop.scalarsets, scalarset) > 0;
  });
  return found;
}

std::vector<std::string> Symmetry::notes() const {
  std::vector<std::string> names;
  names.reserve(scalarsets_.size());
  for (const ir::Type* scalarset : scalarsets_) names.push_back(to_string(*scalarset));
  std::vector<std::string> sentences;
  if (!names.empty()) sentences.push_back(fmt::format("symmetry reduction over {}", fmt::join(names, ", ")));
  for (const auto& [scalarset, span, reason] : given_up_) {
    const std::string where = span.source == nullptr ? "" : fmt::format(" ({})", model_->line_of(span));
    sentences.push_back(fmt::format("no symmetry reduction over {}: {}{}", to_string(*scalarset), reason, where));
  }
  return sentences;
}

}  // namespace weft::analysis
