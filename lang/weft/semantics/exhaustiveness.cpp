#include "lang/weft/semantics/exhaustiveness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "lang/ir/describe.h"

namespace weft::weftlang {
namespace {

/// The columns are kept last first.
using Row = std::vector<Shape>;
using Witness = std::optional<std::vector<std::string>>;

bool is_wildcard(const Shape& shape) { return !shape.value && shape.parts.empty() && shape.choices.empty(); }

/// Adds what is left of `row` once its next column is known to be `value`, which has `arity` fields.
void specialize(Row row, std::optional<ir::Integer> value, std::size_t arity, std::vector<Row>& rows) {
  Shape next = std::move(row.back());
  for (const Shape& choice : next.choices) {
    if (choice.value && choice.choices.empty() && choice.value != value) continue;
    row.back() = choice;
    specialize(row, value, arity, rows);
  }
  if (!next.choices.empty() || (next.value && next.value != value)) return;
  next.parts.resize(arity);
  row.pop_back();
  row.insert(row.end(), next.parts.rbegin(), next.parts.rend());
  rows.push_back(std::move(row));
}

Witness missing(std::vector<const Type*> columns, const std::vector<Row>& rows) {
  if (rows.empty()) return std::vector<std::string>(columns.size(), "_");
  if (std::ranges::any_of(rows, [](const Row& row) { return std::ranges::all_of(row, is_wildcard); }))
    return std::nullopt;
  const Type& type = *columns.back();
  columns.pop_back();
  std::multimap<ir::Integer, const Row*> by_value;
  std::vector<const Row*> open;
  for (const Row& row : rows) {
    if (const std::optional<ir::Integer> value = row.back().value; value && row.back().choices.empty()) {
      by_value.emplace(*value, &row);
    } else {
      open.push_back(&row);
    }
  }
  const auto try_value = [&](std::optional<ir::Integer> value, const std::vector<ir::Case::Part>& parts,
                             const std::string& name) {
    std::vector<const Type*> inner = columns;
    for (std::size_t i = parts.size(); i-- > 0;) inner.push_back(type.fields[parts[i].field].type);
    std::vector<Row> rest;
    for (const Row* row : open) specialize(*row, value, parts.size(), rest);
    for (auto [each, end] = by_value.equal_range(value.value_or(0)); value && each != end; ++each)
      specialize(*each->second, value, parts.size(), rest);
    Witness witness = missing(inner, rest);
    if (!witness) return witness;
    const std::vector<std::string> fields(witness->rbegin(), witness->rbegin() + std::ssize(parts));
    witness->resize(columns.size());
    witness->push_back(parts.empty() ? name : fmt::format("{}({})", name, fmt::join(fields, ", ")));
    return witness;
  };
  if (std::ranges::all_of(rows, [](const Row& row) { return is_wildcard(row.back()); })) return try_value({}, {}, "_");
  if (is_product(type)) return try_value({}, parts_of(type), type.form == Type::Form::Struct ? type.name : "");
  const ir::Interval values = type.is_scalar() ? type.values : ir::Interval{0, std::ssize(type.alternatives) - 1};
  constexpr ir::Integer most = 4096;
  if (!type.is_tagged() && (!type.is_scalar() || values.size() > most)) return try_value({}, {}, "_");
  for (ir::Integer value = values.lo; value <= values.hi; ++value) {
    const auto number = static_cast<std::size_t>(value);
    if (Witness witness = type.is_scalar() ? try_value(value, {}, to_string(describe(type, value)))
                                           : try_value(value, parts_of(type, number), type.alternatives[number].name)) {
      return witness;
    }
  }
  return std::nullopt;
}

}  // namespace

bool covers(const Type& type, const std::vector<Shape>& shapes) {
  // This is asked for each arm, and mostly there are plainly too few so far.
  const ir::Integer cases = type.is_scalar() ? type.values.size() : std::ssize(type.alternatives);
  const auto has_one_case = [](const Shape& shape) { return shape.value && shape.choices.empty(); };
  return (std::ssize(shapes) >= cases || !std::ranges::all_of(shapes, has_one_case)) && !uncovered(type, shapes);
}

std::optional<std::string> uncovered(const Type& type, const std::vector<Shape>& shapes) {
  std::vector<Row> rows;
  rows.reserve(shapes.size());
  for (const Shape& shape : shapes) rows.push_back({shape});
  const Witness witness = missing({&type}, rows);
  return witness ? std::optional(witness->front()) : std::nullopt;
}

}  // namespace weft::weftlang
