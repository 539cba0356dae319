#include "lang/builders/domains.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"
#include "lang/builders/collections.h"
#include "lang/builders/listing.h"
#include "lang/builders/values.h"

namespace weft::builders {
namespace {

using Quantifier = ir::Quantifier::Kind;

constexpr ir::Integer most_values = ir::Model::max_instances;

/// More than `most_values` if there are too many to count.
ir::Integer count_values(const Type& type) {
  const auto capped = [](ir::Integer count) { return std::min(count, most_values + 1); };
  if (type.is_scalar()) return capped(type.values.size());
  if (is_bag(type) || is_queue(type)) return most_values + 1;
  ir::Integer count = 1;
  if (is_set(type) || is_array(type)) {
    const ir::Integer each = is_set(type) ? 2 : count_values(element_of(type));
    for (ir::Integer i = std::min<ir::Integer>(count_values(index_of(type)), 64); i > 0; --i)
      count = capped(count * each);
    return count;
  }
  const auto product = [&](std::optional<std::size_t> alternative) {
    ir::Integer result = 1;
    for (const auto& part : parts_of(type, alternative))
      result = capped(result * count_values(*type.fields[part.field].type));
    return result;
  };
  if (!type.is_tagged()) return product({});
  count = 0;
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) count = capped(count + product(i));
  return count;
}

/// Returns the value with this number among those of every().
Operand value_numbered(Code& code, const Type& type, const ExprPtr& number) {
  if (type.is_scalar()) {
    const ExprPtr first = code.number(type.values.lo);
    return Builder::reinterpret(type.values.lo == 0 ? number : code.binary(Operator::Add, number, first), type);
  }
  Place result = code.temporary(type);
  const Place skip = code.copy(number);
  const ir::Label found = code.label();
  code.scope(found, [&] {
    for_each(code, ignoring_names(every(code, type)), [&](const Operand& value) {
      code.when(code.binary(Operator::Equal, value_of(skip), code.number(0)), code.capture([&] {
        code.store(result, value);
        code.emit(ir::Break{found});
      }));
      assign(code, skip, code.binary(Operator::Subtract, value_of(skip), code.number(1)));
    });
  });
  return result;
}

/// The entries of a set or an array are the digits of a number.
Branch every_table(Code& code, const Type& type) {
  const Type& mapped = is_set(type) ? code.types().boolean() : element_of(type);
  const auto [loop, rank] = code.loop_over(code.types().numbering(type, count_values(type)));
  Branch branch{{{loop}}};
  const ExprPtr whole = Builder::reinterpret(rank, code.types().integer());
  branch.clauses.front().setup = code.capture([&] {
    const Place table = code.temporary(type);
    const Place rest = code.copy(whole);
    const ExprPtr base = code.number(count_values(mapped));
    for_each(code, ignoring_names(every(code, index_of(type))), [&](const Operand& key) {
      const Operand digit = value_numbered(code, mapped, code.binary(Operator::Remainder, value_of(rest), base));
      with_entry(code, table, key, [&](const Place& target) { code.store(target, digit); });
      code.store(rest, code.binary(Operator::Divide, value_of(rest), base));
    });
    branch.element = table;
  });
  return branch;
}

/// The sets of a bitmap's elements that are small enough.
Branch every_sparse_set(Code& code, const Type& type) {
  Branch branch = every_table(code, code.types().set(element_of(type)));
  const Operand bitmap = branch.element;
  Clause small;
  small.setup = code.capture([&] {
    const Place members = code.temporary(type);
    small.filter = fits(code, bitmap, type);
    // The setup also runs, to name a rule's instance, where the filter is false.
    code.when(small.filter, code.capture([&] { add_all(code, members, place_of(bitmap), ""); }));
    branch.element = members;
  });
  branch.clauses.push_back(std::move(small));
  return branch;
}

/// Joins two values as the quantifier joins its iterations.
ExprPtr combined(Code& code, Quantifier kind, const ExprPtr& a, const ExprPtr& b) {
  if (kind == Quantifier::Sum) return known(a) == 0 ? b : code.binary(Operator::Add, a, b);
  return kind == Quantifier::All ? code.both(a, b) : code.either(a, b);
}

}  // namespace

Domain ignoring_names(Domain domain) {
  for (Branch& branch : domain) {
    for (Clause& clause : branch.clauses) {
      if (clause.loop) clause.loop->ignores_names = true;
    }
  }
  return domain;
}

bool is_enumerable(const Type& type) {
  if (!is_sparse_set(type)) return type.is_scalar() || count_values(type) <= most_values;
  const ir::Integer members = count_values(element_of(type));
  return is_key(element_of(type)) && members < 64 && (ir::Integer{1} << members) <= most_values;
}

bool fits_a_bitmap(const Type& element) { return is_key(element) && count_values(element) <= ir::Types::max_bits; }

Domain every_of_case(Code& code, const Type& type, std::optional<std::size_t> alternative, const std::string& name) {
  const std::vector<ir::Case::Part> parts = parts_of(type, alternative);
  Domain domain;
  const std::function<void(Branch, std::vector<Operand>)> extend = [&](Branch branch, std::vector<Operand> chosen) {
    if (chosen.size() == parts.size()) {
      branch.clauses.push_back(
          {.setup = code.capture([&] { branch.element = construct(code, type, alternative, chosen); })});
      domain.push_back(std::move(branch));
      return;
    }
    const ir::Case::Part& part = parts[chosen.size()];
    const std::string inner = name.empty() || is_optional(type) ? name : name + "." + part.name;
    const bool is_ghost = part.role == ir::Role::Ghost;
    for (const Branch& next : every(code, *type.fields[part.field].type, inner)) {
      Branch longer = branch;
      for (const Clause& clause : next.clauses) longer.clauses.emplace_back(clause).is_ghost |= is_ghost;
      if (!is_ghost) longer.cases.insert(longer.cases.end(), next.cases.begin(), next.cases.end());
      std::vector<Operand> more = chosen;
      more.push_back(next.element);
      extend(std::move(longer), std::move(more));
    }
  };
  extend({.cases = {alternative.value_or(0)}}, {});
  return domain;
}

Domain every(Code& code, const Type& type, const std::string& name) {
  if (type.is_scalar()) {
    auto [loop, value] = code.loop_over(type, name);
    return {{{{loop}}, value}};
  }
  if (is_set(type) || is_array(type)) return {every_table(code, type)};
  if (is_sparse_set(type)) return {every_sparse_set(code, type)};
  if (!type.is_tagged()) return every_of_case(code, type, {}, name);
  Domain domain;
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) extend(domain, every_of_case(code, type, i, name));
  return domain;
}

bool is_listed(const Type& collection, Order order) {
  if (!is_bag(collection) || order == Order::Any || order == Order::Counted) return false;
  // It is cheaper to look for each of a few values. And in a loop over a symmetric type, the analysis of symmetry knows
  // that the trips are for different members.
  constexpr ir::Integer few = 16;
  const Type& element = element_of(collection);
  if (element.kind == Type::Kind::Scalarset) return false;
  return !is_key(element) || count_values(element) > std::max(few, capacity(collection));
}

Branch slots(Code& code, const Place& multiset, const Type& numbers, const std::string& name) {
  const ir::Variable& slot = code.variable(name, numbers, ir::Variable::Storage::Value);
  return {{{ir::Loop{&slot, ir::Slots{multiset}, code.here}}},
          code.field(ir::element_of(multiset, Builder::name(slot, numbers.values, code.here), code.here), 0)};
}

Domain elements(Code& code, const Place& collection, Order order, const std::string& name) {
  const Type& type = *collection.type;
  if (is_queue(type)) {
    auto [loop, position] = code.loop_over(*type.fields[1].type->index);
    const ExprPtr in_use = code.binary(Operator::Less, position, size(code, collection));
    return {{{{loop, {}, in_use}}, item(code, collection, position)}};
  }
  if (is_array(type)) {
    Domain domain = every(code, index_of(type));
    for (Branch& branch : domain) {
      branch.clauses.push_back(
          {.setup = code.capture([&] { branch.element = entry(code, collection, branch.element); })});
    }
    return domain;
  }
  if (is_bag(type) && (order == Order::Any || order == Order::Counted))
    return {slots(code, collection, *type.index, name)};
  if (is_listed(type, order)) return listed_elements(code, collection, order, name);
  Domain domain = every(code, element_of(type), name);
  for (Branch& branch : domain) {
    Clause member;
    if (is_proper_bag(type) && order == Order::Ascending) {
      auto [loop, copy] = code.loop_over(*type.index);
      member = {loop, {}, code.binary(Operator::Less, copy, copies(code, collection, branch.element))};
    } else {
      member.setup = code.capture([&] { member.filter = contains(code, collection, branch.element); });
    }
    branch.clauses.push_back(std::move(member));
  }
  return domain;
}

ir::Block nested(Code& code, const std::vector<Clause>& clauses, ir::Block innermost) {
  for (std::size_t i = clauses.size(); i-- > 0;) {
    const Clause& clause = clauses[i];
    ir::Block trip = code.capture([&] {
      code.append(clause.setup);
      code.when(clause.filter ? clause.filter : code.truth(true), std::move(innermost));
    });
    innermost = clause.loop ? code.only(ir::For{*clause.loop, std::move(trip)}) : std::move(trip);
  }
  return innermost;
}

ExprPtr neutral(Code& code, Quantifier kind) {
  return kind == Quantifier::Sum ? code.number(0) : code.truth(kind == Quantifier::All);
}

ExprPtr quantified(Code& code, Quantifier kind, const std::vector<Clause>& clauses, ExprPtr innermost) {
  for (std::size_t i = clauses.size(); i-- > 0;) {
    const Clause& clause = clauses[i];
    if (clause.filter && kind == Quantifier::Any) {
      innermost = code.both(clause.filter, innermost);
    } else if (clause.filter) {
      // As a choice, so that an explanation goes straight to the body.
      const Type& type = kind == Quantifier::Sum ? code.types().integer() : code.types().boolean();
      innermost = Builder::conditional(type, clause.filter, innermost, neutral(code, kind), code.here);
    }
    innermost = Builder::after(clause.setup, innermost);
    if (clause.loop) innermost = code.build().quantifier(kind, *clause.loop, innermost, code.here);
  }
  return innermost;
}

void for_each(Code& code, const Domain& domain, const std::function<void(const Operand&)>& body) {
  std::vector<LoopNest> leaves;
  for (const Branch& branch : domain) leaves.push_back({branch.clauses, {}, true, branch.element});
  for_each_leaf(code, with_shared_loops(std::move(leaves)), [&](const LoopNest& leaf) { body(leaf.element); });
}

ExprPtr quantify(Code& code, Quantifier kind, const Domain& domain,
                 const std::function<ExprPtr(const Operand&)>& body) {
  ExprPtr result = neutral(code, kind);
  for (const Branch& branch : domain) {
    ExprPtr value;
    ir::Block setup = code.capture([&] { value = body(branch.element); });
    result =
        combined(code, kind, result, quantified(code, kind, branch.clauses, Builder::after(std::move(setup), value)));
  }
  return result;
}

bool may_be_empty(const Domain& domain) {
  const auto may_skip = [](const Clause& clause) {
    if (clause.filter || !clause.loop) return clause.filter != nullptr;
    const auto* counting = std::get_if<ir::Counting>(&clause.loop->domain);
    return counting == nullptr || counting->first->range.hi > counting->last->range.lo;
  };
  return std::ranges::all_of(domain,
                             [&](const Branch& branch) { return std::ranges::any_of(branch.clauses, may_skip); });
}

Operand choose(Code& code, const Domain& domain, const Type& type) {
  const auto pick = [&](const ir::Loop& loop) {
    const auto& [first, last, step] = std::get<ir::Counting>(loop.domain);
    if (last->range.lo >= first->range.hi + most_values)
      throw InputError(code.here, fmt::format("this chooses from more than the limit of {} values", most_values));
    code.emit(ir::Choose{loop.variable, first, last});
  };
  const auto take = [&](const Branch& branch) {
    for (const Clause& clause : branch.clauses) {
      if (clause.loop) pick(*clause.loop);
      code.append(clause.setup);
      if (clause.filter) code.unless(clause.filter, code.only(ir::Abandon{}));
    }
    return branch.element;
  };
  if (domain.size() == 1) return take(domain.front());
  Place result = code.temporary(type);
  const std::pair which = code.loop_over(code.number(0), code.number(std::ssize(domain) - 1));
  pick(which.first);
  for (std::size_t i = 0; i < domain.size(); ++i) {
    code.when(code.binary(Operator::Equal, which.second, code.number(i)),
              code.capture([&] { code.store(result, take(domain[i])); }));
  }
  return result;
}

std::vector<LoopNest> with_shared_loops(std::vector<LoopNest> nests) {
  const auto first_loop = [](LoopNest& nest) {
    return std::ranges::find_if(nest.clauses, [](const Clause& clause) { return clause.loop.has_value(); });
  };
  const auto first_variable = [&](LoopNest& nest) {
    return first_loop(nest) == nest.clauses.end() ? nullptr : first_loop(nest)->loop.value_or(ir::Loop{}).variable;
  };
  std::vector<LoopNest> shared;
  for (auto first = nests.begin(), end = first; first != nests.end(); first = end) {
    const ir::Variable* const variable = first_variable(*first);
    end = std::find_if(first + 1, nests.end(),
                       [&](LoopNest& each) { return variable == nullptr || first_variable(each) != variable; });
    if (end == first + 1) {
      shared.push_back(std::move(*first));
      continue;
    }
    LoopNest outer{.clauses = {first->clauses.begin(), first_loop(*first) + 1}};
    for (LoopNest& each : std::span(first, end)) each.clauses.erase(each.clauses.begin(), first_loop(each) + 1);
    outer.inner = with_shared_loops({std::move_iterator(first), std::move_iterator(end)});
    shared.push_back(std::move(outer));
  }
  return shared;
}

void for_each_leaf(Code& code, const std::vector<LoopNest>& nests, const std::function<void(const LoopNest&)>& body) {
  for (const LoopNest& each : nests) {
    code.append(nested(code, each.clauses,
                       code.capture([&] { each.is_leaf ? body(each) : for_each_leaf(code, each.inner, body); })));
  }
}

ExprPtr fold(Code& code, const std::vector<LoopNest>& nests, Quantifier kind) {
  ExprPtr result = neutral(code, kind);
  for (const LoopNest& each : nests) {
    result = combined(
        code, kind, result,
        quantified(code, kind, each.clauses, each.is_leaf ? value_of(each.values[0]) : fold(code, each.inner, kind)));
  }
  return result;
}

ir::Integer most_leaves(const std::vector<LoopNest>& nests) {
  constexpr ir::Integer most = most_counted_leaves;
  ir::Integer total = 0;
  for (const LoopNest& each : nests) {
    ir::Integer leaves = each.is_leaf ? 1 : most_leaves(each.inner);
    for (const Clause& clause : each.clauses) {
      if (clause.loop) leaves = std::min(leaves * clause.loop->variable->type->values.size(), most);
    }
    total = std::min(total + leaves, most);
  }
  return total;
}

}  // namespace weft::builders
