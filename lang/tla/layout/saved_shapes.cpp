#include "lang/tla/layout/saved_shapes.h"

#include <nlohmann/json.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace weft::tla {
namespace {

using Json = nlohmann::json;

/// Lists each value once, after its parts, as its kind and what it is made of.
class ValueWriter {
 public:
  std::size_t add(Value value) {
    if (const auto known = positions_.find(value.bits()); known != positions_.end()) return known->second;
    Json entry{static_cast<int>(value.kind())};
    if (!value.is_object()) {
      entry.push_back(value.is_integer() ? value.number() : static_cast<std::int64_t>(value.truth()));
    } else if (value.kind() < Kind::Set) {
      // A string need not be UTF-8.
      for (const char byte : value.text()) entry.push_back(static_cast<unsigned char>(byte));
    } else {
      entry.push_back(value->domain ? Json(add(value->domain)) : Json());
      for (const Value item : value.items()) entry.push_back(add(item));
    }
    list.push_back(std::move(entry));
    return positions_[value.bits()] = list.size() - 1;
  }

  Json list = Json::array();

 private:
  std::unordered_map<Word, std::size_t> positions_;
};

Json json_of(const Shapes& shapes, ValueWriter& values) {
  Json list = Json::array();
  for (const std::unique_ptr<Shape>& shape : shapes) {
    Json dictionary = Json::array();
    for (std::size_t id = 0; id < shape->dictionary->size(); ++id)
      dictionary.push_back(values.add((*shape->dictionary)[id]));
    const auto collection = shape->collection;
    list.push_back({{"form", shape->form},
                    {"name", shape->name},
                    {"copies", shape->copies},
                    {"bits", shape->bits},
                    {"collection", collection ? Json(*collection) : Json()},
                    {"why", shape->why_numbered},
                    {"domain", shape->domain ? Json(values.add(shape->domain)) : Json()},
                    {"dictionary", std::move(dictionary)},
                    {"parts", json_of(shape->parts, values)}});
  }
  return list;
}

Value value_from(const Json& entry, const std::vector<Value>& earlier, ValueTable& values, Arena& arena) {
  const auto kind = entry.at(0).get<Kind>();
  if (kind == Kind::Boolean) return Value::boolean(entry.at(1) != 0);
  if (kind == Kind::Integer) return Value::integer(entry.at(1));
  if (kind < Kind::Set) {
    std::string text;
    for (std::size_t i = 1; i < entry.size(); ++i) text += static_cast<char>(entry[i].get<int>());
    return values.name(kind, text);
  }
  if (kind > Kind::Function) throw std::out_of_range("a value is of no kind");
  const Value domain = entry.at(1).is_null() ? Value() : earlier.at(entry[1]);
  Object* const object = new_object(arena, kind, entry.size() - 2, domain);
  for (std::size_t i = 2; i < entry.size(); ++i) object->items()[i - 2] = earlier.at(entry[i]);
  return values.intern(Value(object));
}

Shapes shapes_from(const Json& list, const std::vector<Value>& values) {
  Shapes shapes;
  for (const Json& each : list) {
    Shape& shape = *shapes.emplace_back(std::make_unique<Shape>());
    shape.form = each.at("form");
    shape.name = each.at("name");
    shape.copies = each.at("copies");
    shape.bits = shape.least_bits = each.at("bits");
    if (!each.at("collection").is_null()) shape.collection = each["collection"].get<Kind>();
    shape.why_numbered = each.at("why");
    if (!each.at("domain").is_null()) shape.domain = values.at(each["domain"]);
    for (const Json& position : each.at("dictionary")) shape.dictionary->add(values.at(position));
    shape.parts = shapes_from(each.at("parts"), values);
  }
  return shapes;
}

}  // namespace

std::string save_shapes(const Shapes& shapes) {
  ValueWriter values;
  Json all{{"shapes", json_of(shapes, values)}};
  all["values"] = std::move(values.list);
  return all.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Shapes restore_shapes(const std::string& text, ValueTable& values) {
  try {
    const Json all = Json::parse(text);
    std::vector<Value> list;
    Arena arena;
    for (const Json& entry : all.at("values")) {
      list.push_back(value_from(entry, list, values, arena));
      arena.release();
    }
    return shapes_from(all.at("shapes"), list);
  } catch (const Json::exception& error) {
    throw std::out_of_range(error.what());
  }
}

}  // namespace weft::tla
