// Names such as `Inv!2` and `Next!label(x)`. Each becomes a definition of its own, whose parameters are those of the
// whole and the bound variables on the way to the part.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/numbers.h"
#include "base/spelling.h"
#include "lang/tla/resolve/names.h"

namespace weft::tla::resolver {
namespace {

std::vector<const Declaration*> bound_by(const Node& node) {
  std::vector<const Declaration*> names;
  for (const syntax::Binder& binder : node.binders) names.insert(names.end(), binder.names.begin(), binder.names.end());
  return names;
}

std::vector<const Node*> sets_of(const Node& node) {
  std::vector<const Node*> sets;
  for (const syntax::Binder& binder : node.binders)
    if (binder.set != nullptr && (sets.empty() || sets.back() != binder.set)) sets.push_back(binder.set);
  return sets;
}

/// Returns what `!1`, `!2` and so on select, or nothing if SANY's tree has another shape than ours.
std::optional<std::vector<const Node*>> numbered_parts(const Node& node) {
  if (node.kind == Node::Kind::Name) {
    std::vector<const Node*> arguments;
    for (const syntax::Part& part : node.parts)
      arguments.insert(arguments.end(), part.arguments.begin(), part.arguments.end());
    return arguments;
  }
  const std::vector<const Node*>& operands = node.operands;
  if (node.kind == Node::Kind::Refused || node.op == Op::Case || node.op == Op::Except ||
      (node.is_chain && operands.size() > 2))
    return std::nullopt;
  if (!node.binders.empty()) return sets_of(node);
  if (node.op == Op::WeakFairness || node.op == Op::StrongFairness) return std::vector{operands[1], operands[0]};
  if (node.op != Op::Record && node.op != Op::RecordSet) return operands;
  std::vector<const Node*> values;
  for (std::size_t i = 1; i < operands.size(); i += 2) values.push_back(operands[i]);
  return values;
}

/// A walk from the body of a definition down to a part of it.
struct Selection {
  /// Returns false if it cannot go on. What the selector's arguments stand for is added to `parameters`.
  bool follow(const syntax::Part& selector) {
    const std::string& name = selector.name;
    if (name == ":") return true;
    const std::optional<std::size_t> number = parse_integer<std::size_t>(name);
    if (!number && !name.empty() && in_word(name.front())) return enter_definition(name) || enter_label(selector);
    while (node->kind == Node::Kind::Label) node = node->operands.front();
    if (name.empty() || name == "@") return enter_body();
    const std::optional<std::vector<const Node*>> parts = numbered_parts(*node);
    if (!parts || (!number && name != "<<" && name != ">>")) return false;
    const std::size_t position = number.value_or(name == "<<" ? 1 : 2);
    if (position == 0 || position > parts->size())
      throw InputError(selector.span, fmt::format("'{}' has no part {}", node->span.quote(), position));
    if (node->kind == Node::Kind::Let) lets.push_back(node);
    node = (*parts)[position - 1];
    return true;
  }

  bool enter_body() {
    if (node->binders.empty() || node->op == Op::Except) return false;
    std::ranges::copy(bound_by(*node), std::back_inserter(parameters));
    node = node->operands.back();
    return true;
  }

  bool enter_definition(std::string_view name) {
    const auto found = std::ranges::find_if(
        node->definitions, [&](const Declaration* d) { return d->name == name && d->body != nullptr; });
    if (found == node->definitions.end()) return false;
    lets.push_back(std::exchange(node, (*found)->body));
    std::ranges::copy((*found)->parameters, std::back_inserter(parameters));
    return true;
  }

  bool enter_label(const syntax::Part& selector) {
    std::vector<const Node*> way;
    if (!find_label(*node, selector.name, way))
      throw InputError(selector.span, fmt::format("'{}' has no label '{}'", node->span.quote(), selector.name));
    std::vector<const Declaration*> bound;
    for (const Node* passed : way) {
      if (passed->kind == Node::Kind::Let) lets.push_back(passed);
      std::ranges::copy(bound_by(*passed), std::back_inserter(bound));
    }
    for (const Node* argument : way.back()->parts.front().arguments) {
      const auto found = std::ranges::find(bound, argument->span.text(), &Declaration::name);
      if (found == bound.end()) return false;
      parameters.push_back(*found);
    }
    node = way.back()->operands.front();
    return true;
  }

  static bool find_label(const Node& within, std::string_view name, std::vector<const Node*>& way) {
    way.push_back(&within);
    if (within.kind == Node::Kind::Label) {
      if (within.parts.front().name == name) return true;
    } else {
      std::vector<const Node*> children = sets_of(within);
      std::ranges::copy(within.operands, std::back_inserter(children));
      for (const syntax::Part& part : within.parts) std::ranges::copy(part.arguments, std::back_inserter(children));
      if (std::ranges::any_of(children, [&](const Node* child) { return find_label(*child, name, way); })) return true;
    }
    way.pop_back();
    return false;
  }

  const Node* node = nullptr;
  std::vector<const Declaration*> parameters;
  std::vector<const Node*> lets;  ///< those on the way, whose definitions the part may use
};

}  // namespace

void Names::select(std::span<const syntax::Part> selectors, Span whole, bool is_operator, Meaning& meaning) {
  const Declaration& origin = *meaning.target.declaration;
  if (origin.body == nullptr)
    throw InputError(selectors.front().span,
                     fmt::format("'{}' is neither an instance nor a definition, so it has no parts", origin.name));
  Selection selection{origin.body, origin.parameters, {}};
  std::string name = origin.name;
  bool is_supported = true;
  for (const syntax::Part& selector : selectors) {
    const std::size_t known = selection.parameters.size();
    is_supported = selection.follow(selector);
    if (!is_supported) {
      selection.parameters.resize(known);
      break;
    }
    check_arguments(selector, std::span(selection.parameters).subspan(known), is_operator, meaning);
    name += "!" + selector.name;
  }
  const Node* body = selection.node;
  // An operator that is an argument has no value.
  const bool lacks_value = body->op == Op::Lambda || (meanings_.contains(body) && meanings_.at(body).missing > 0);
  for (const Node* let : std::views::reverse(selection.lets))
    body = &made_nodes_.emplace_back(
        Node{.kind = Node::Kind::Let, .span = body->span, .operands = {body}, .definitions = let->definitions});
  if (!is_supported || lacks_value)
    body = &made_nodes_.emplace_back(
        Node{.kind = Node::Kind::Refused,
             .span = whole,
             .text = "this way of naming a part of a definition is not supported; give the part a label, "
                     "or a definition of its own"});
  meaning.target.declaration = &made_declarations_.emplace_back(Declaration{.kind = Declaration::Kind::Operator,
                                                                            .name = name,
                                                                            .span = body->span,
                                                                            .parameters = selection.parameters,
                                                                            .body = body});
  origins_.emplace(meaning.target.declaration, &origin);
}

}  // namespace weft::tla::resolver
