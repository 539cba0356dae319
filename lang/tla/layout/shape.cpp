#include "lang/tla/layout/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace weft::tla {
namespace {

using Form = Shape::Form;

/// A state is copied for each step, so it is kept within a few cache lines.
constexpr std::size_t most_copies = 400;
constexpr std::size_t most_bitset_bits = 2048;

std::size_t bits_for(std::size_t values) {
  return std::max<std::size_t>(std::bit_width(std::max<std::size_t>(values, 1) - 1), 1);
}

void make_numbered(Shape& shape, std::string why) {
  shape.form = Form::Numbered;
  shape.parts.clear();
  shape.collection.reset();
  shape.dictionary = std::make_unique<Dictionary>();
  shape.why_numbered = std::move(why);
  shape.least_bits = shape.copies > 8 ? 12 : 20;
}

void make_collection(Shape& variable, Kind kind) {
  variable.collection = kind;
  variable.least_bits = Shape::most_numbered_bits;
}

/// Numbers the values, and makes room for more: for many if new ones were still coming.
void fill(Shape& shape, std::span<const Value> samples) {
  std::size_t early = 0;
  Kind highest = Kind::ModelValue;
  bool has_integers = false;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const Value each : shape.form == Form::Bitset ? samples[i].items() : samples.subspan(i, 1)) {
      shape.dictionary->add(each);
      highest = std::max(highest, each.kind());
      has_integers = has_integers || each.is_integer();
    }
    if (i <= samples.size() / 2) early = shape.dictionary->size();
  }
  const std::size_t seen = shape.dictionary->size();
  const bool is_compound = highest >= Kind::Set;
  const bool grows = early < seen;
  if (shape.form == Form::Bitset) {
    shape.least_bits =
        seen + (is_compound || seen == 0 ? 4 + (seen / 4) : 0) + (grows ? 4 + (is_compound ? seen : seen / 2) : 0);
  } else {
    const std::size_t spare = (is_compound ? 2 : 0) + (has_integers ? 1 : 0);
    shape.least_bits = bits_for(seen + (seen == 1 ? 2 : 0)) + (grows ? 1 + (2 * spare) : spare);
  }
}

class Inference {
 public:
  Inference(ValueTable& values, const Symmetry* symmetry) : values_(values), symmetry_(symmetry) {}

  std::unique_ptr<Shape> infer(std::string name, std::size_t copies, std::span<const Value> samples) {
    auto shape = std::make_unique<Shape>();
    shape->name = std::move(name);
    shape->copies = copies;
    const auto all_are = [&](Kind kind) {
      return !samples.empty() && std::ranges::all_of(samples, [&](Value each) { return each.kind() == kind; });
    };
    if (all_are(Kind::Function)) {
      shape->why_numbered = why_no_table(*shape, samples);
      if (shape->why_numbered.empty()) {
        take_apart(*shape, samples);
        return shape;
      }
    } else if (all_are(Kind::Set)) {
      shape->form = Form::Bitset;
      fill(*shape, samples);
      if (shape->least_bits * copies <= most_bitset_bits) return shape;
      make_numbered(*shape, "it is a set with too many possible elements");
    } else if (std::ranges::any_of(samples, [](Value each) { return each.kind() >= Kind::Set; })) {
      shape->why_numbered = "its values are of several kinds";
    }
    fill(*shape, samples);
    return shape;
  }

  std::unique_ptr<Shape> infer_variable(const std::string& name, std::span<const Value> samples) {
    constexpr std::size_t least_values = 32;
    constexpr std::size_t most_repeats = 8;
    std::unique_ptr<Shape> shape = infer(name, 1, samples);
    const std::size_t values = shape->dictionary->size();
    if (shape->form != Form::Numbered || values < least_values || values * most_repeats < samples.size()) return shape;
    const Kind kind = samples.front().kind();
    if (kind >= Kind::Set && std::ranges::all_of(samples, [&](Value each) { return each.kind() == kind; }))
      make_collection(*shape, kind);
    return shape;
  }

 private:
  std::string why_no_table(const Shape& shape, std::span<const Value> samples) {
    const Value first = samples.front();
    if (first.size() == 0 || !std::ranges::all_of(samples, [&](Value each) { return same_domain(each, first); }))
      return std::ranges::all_of(samples, &Value::is_sequence) ? "it is a sequence whose length varies"
                                                               : "its domain varies";
    if (shape.copies * first.size() > most_copies) return "its domain is large";
    return symmetry_ == nullptr || symmetry_->is_invariant(arena_, domain_of(arena_, first))
               ? ""
               : "its domain is not symmetric";
  }

  void take_apart(Shape& shape, std::span<const Value> samples) {
    const Value first = samples.front();
    shape.form = Form::Function;
    shape.domain = values_.intern(domain_of(arena_, first));
    std::vector<Value> items;
    // The items of a tuple, unlike those of an array, may have nothing in common.
    const auto is_unlike_first = [&](Value item) {
      return item.kind() != first[0].kind() && item.kind() != Kind::ModelValue;
    };
    if (!is_record(first) && !(first.is_sequence() && std::ranges::any_of(first.items(), is_unlike_first))) {
      for (const Value sample : samples) items.insert(items.end(), sample.items().begin(), sample.items().end());
      shape.parts.push_back(infer(shape.name + "[*]", shape.copies * first.size(), items));
      return;
    }
    for (std::size_t i = 0; i < first.size(); ++i) {
      items.clear();
      for (const Value sample : samples) items.push_back(sample[i]);
      const std::string key = first.is_sequence() ? fmt::format("[{}]", i + 1) : "." + first.key(i).text();
      shape.parts.push_back(infer(shape.name + key, shape.copies, items));
    }
  }

  ValueTable& values_;
  const Symmetry* symmetry_;
  Arena arena_;
};

void widen(Shape& shape) {
  if (shape.has_other_form.exchange(false)) {
    make_numbered(shape, shape.form == Form::Function ? "its domain varies" : "its values are of several kinds");
    return;
  }
  for (const std::unique_ptr<Shape>& part : shape.parts) widen(*part);
  if (shape.form == Form::Function) return;
  // Each widening starts the search again, so what is nearly full is widened too.
  const std::size_t seen = shape.dictionary->size();
  const bool is_full = seen > shape.capacity();
  if (shape.form == Form::Numbered) {
    const std::size_t spare = is_full ? 3 + (bits_for(seen) / 2) : bits_for(seen) / 4;
    shape.least_bits = std::max(shape.least_bits, bits_for(seen) + spare);
    return;
  }
  shape.least_bits = std::max(shape.least_bits, is_full ? 8 + (2 * seen) : seen + (seen / 4));
  if (is_full && shape.least_bits * shape.copies > most_bitset_bits)
    make_numbered(shape, "it is a set with too many possible elements");
}

void add_leaves(const Shapes& shapes, std::vector<Shape*>& leaves) {
  for (const std::unique_ptr<Shape>& shape : shapes) {
    if (shape->form != Form::Function) leaves.push_back(shape.get());
    add_leaves(shape->parts, leaves);
  }
}

}  // namespace

Shapes numbered_shapes(std::span<const std::string> variables) {
  Shapes shapes;
  for (const std::string& name : variables) {
    Shape& shape = *shapes.emplace_back(std::make_unique<Shape>());
    shape.name = name;
    shape.least_bits = Shape::most_numbered_bits;
  }
  return shapes;
}

Shapes infer_shapes(std::span<const std::string> variables, std::span<const std::vector<Value>> samples,
                    ValueTable& values, const Symmetry* symmetry) {
  Inference inference(values, symmetry);
  Shapes shapes;
  for (std::size_t i = 0; i < variables.size(); ++i)
    shapes.push_back(inference.infer_variable(variables[i], samples[i]));
  return shapes;
}

void widen(Shapes& shapes) {
  for (const std::unique_ptr<Shape>& shape : shapes) {
    const bool is_set = shape->form == Form::Bitset && !shape->has_other_form;
    widen(*shape);
    if (is_set && shape->form == Form::Numbered) make_collection(*shape, Kind::Set);
  }
}

std::vector<Shape*> leaves_of(const Shapes& shapes) {
  std::vector<Shape*> leaves;
  add_leaves(shapes, leaves);
  return leaves;
}

}  // namespace weft::tla
