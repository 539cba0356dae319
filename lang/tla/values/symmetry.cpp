#include "lang/tla/values/symmetry.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "lang/tla/values/describe.h"

namespace weft::tla {

Symmetry::Symmetry(Value permutations) {
  if (permutations.kind() != Kind::Set) throw std::invalid_argument("it is no set, but " + quote(permutations));
  const auto is_model_value = [](Value each) { return each.kind() == Kind::ModelValue; };
  Arena arena;
  for (const Value function : permutations.items()) {
    if (function.kind() != Kind::Function || !std::ranges::all_of(function.items(), is_model_value))
      throw std::invalid_argument(quote(function) + " is no function to model values");
    if (!same(make_set(arena, arena.copy(function.items())), domain_of(arena, function)))
      throw std::invalid_argument(quote(function) + " is no permutation");
    for (std::size_t i = 0; i < function.size(); ++i) {
      if (!function[i].is(function.key(i)) && !position_of(function[i])) members_.push_back(function[i]);
    }
  }
  std::ranges::sort(members_, less);
  Images& identity = images_.emplace_back(members_.size());
  std::iota(identity.begin(), identity.end(), 0);
  positions_[identity] = 0;
  for (const Value function : permutations.items()) {
    if (const Images images = images_of(function); !positions_.contains(images)) add_generator(images);
  }
}

Symmetry::Images Symmetry::images_of(Value function) const {
  Images images = images_.front();
  for (std::size_t i = 0; i < function.size(); ++i) {
    if (const auto from = position_of(function.key(i)))
      images[*from] = static_cast<std::uint16_t>(position_of(function[i]).value_or(0));
  }
  return images;
}

void Symmetry::add_generator(const Images& generator) {
  generators_.push_back(positions_[generator] = images_.size());
  images_.push_back(generator);
  for (std::size_t done = 0; done < images_.size(); ++done) {
    for (const std::size_t each : generators_) {
      Images product = images_[done];
      for (std::uint16_t& image : product) image = images_[each][image];
      if (positions_.try_emplace(product, images_.size()).second) images_.push_back(std::move(product));
    }
    if (images_.size() > most)
      throw std::invalid_argument(fmt::format("its group has more than the limit of {} permutations", most));
  }
}

std::optional<std::size_t> Symmetry::position_of(Value member) const {
  const auto found = std::ranges::find(members_, member.bits(), &Value::bits);
  return found == members_.end() ? std::nullopt : std::optional<std::size_t>(found - members_.begin());
}

Value Symmetry::permuted(Arena& arena, Value value, std::size_t permutation) const {
  if (value.kind() >= Kind::Set)
    return with_parts(arena, value, [&](Value part) { return permuted(arena, part, permutation); });
  const std::optional<std::size_t> position = value.kind() == Kind::ModelValue ? position_of(value) : std::nullopt;
  return position ? members_[images_[permutation][*position]] : value;
}

Value Symmetry::with_parts(Arena& arena, Value whole, FunctionRef<Value(Value)> image_of) {
  const std::span<Value> items = arena.copy(whole.items());
  for (Value& item : items) item = image_of(item);
  if (whole.kind() == Kind::Set) return make_set(arena, items);
  const auto pairs = arena.array<std::pair<Value, Value>>(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) pairs[i] = {image_of(whole.key(i)), items[i]};
  return make_function(arena, pairs);
}

Value Symmetry::least_image(Arena& arena, Value value, std::vector<std::size_t>& permutations) const {
  if (!moves_part_of(value)) return value;
  Value least;
  for (const std::size_t each : std::exchange(permutations, {})) {
    const Value image = permuted(arena, value, each);
    if (!least || less(image, least)) {
      least = image;
      permutations.clear();
    }
    if (same(image, least)) permutations.push_back(each);
  }
  return least;
}

bool Symmetry::moves_part_of(Value value) const {
  if (value.kind() < Kind::Set) return position_of(value).has_value();
  return (value->domain && moves_part_of(value->domain)) ||
         std::ranges::any_of(value.items(), [&](Value item) { return moves_part_of(item); });
}

bool Symmetry::is_invariant(Arena& arena, Value value) const {
  return !moves_part_of(value) ||
         std::ranges::all_of(generators_, [&](std::size_t each) { return same(permuted(arena, value, each), value); });
}

}  // namespace weft::tla
