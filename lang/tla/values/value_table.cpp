#include "lang/tla/values/value_table.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <limits>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

namespace weft::tla {
namespace {

explorer::Hash hash_of_parts(Kind kind, Value domain, std::span<const Value> items) {
  explorer::Hash hash = (domain.bits() * 8) + static_cast<Word>(kind);
  for (const Value item : items) hash = std::rotl(hash * 0x9e3779b97f4a7c15U, 29) ^ item.bits();
  return hash_of({&hash, 1});
}

std::array<Object, 2> objects_for(const std::string& text, std::uint32_t rank) {
  const Value address = Value::from_bits(std::bit_cast<Word>(&text));
  return {Object{Kind::ModelValue, Object::Interned, rank, address}, {Kind::String, Object::Interned, rank, address}};
}

}  // namespace

ValueTable::ValueTable(std::span<const std::string> names) {
  for (const std::string& name : names) {
    auto& [text, objects] = *names_.try_emplace(name).first;
    objects = objects_for(text, static_cast<std::uint32_t>(names_.size()));
  }
}

Value ValueTable::name(Kind kind, std::string_view text) {
  const std::scoped_lock lock(names_mutex_);
  const auto [entry, is_new] = names_.try_emplace(std::string(text));
  // Names that are made as the search runs sort by their text, since the order in which they come is chance.
  if (is_new) entry->second = objects_for(entry->first, std::numeric_limits<std::uint32_t>::max());
  return Value(&entry->second[kind == Kind::String ? 1 : 0]);
}

Value ValueTable::intern_object(Value value) {
  assert((value.flags() & Object::HasClosure) == 0);
  boost::container::small_vector<Value, 32> own(value.items().begin(), value.items().end());
  for (Value& item : own) item = intern(item);
  const std::span<const Value> items(own.data(), own.size());
  const Kind kind = value.kind();
  const Value domain = value->domain ? intern(value->domain) : Value();

  const explorer::Hash hash = hash_of_parts(kind, domain, items);
  const auto matches = [&](Word entry) {
    const Value other = Value::from_bits(entry);
    return other->kind == kind && other->domain.is(domain) && std::ranges::equal(other.items(), items, &Value::is);
  };
  Shard& shard = shards_[(hash >> 40U) % shards_.size()];
  if (const Word known = shard.index.find(hash, matches)) return Value::from_bits(known);
  const std::scoped_lock lock(shard.mutex);
  if (const Word known = shard.index.find(hash, matches)) return Value::from_bits(known);

  memory_.require(items.size_bytes());
  const std::size_t before = shard.arena.bytes() + shard.index.bytes();
  Object* const object = new_object(shard.arena, kind, items.size(), domain);
  object->flags = value.flags() | Object::Interned;
  std::ranges::copy(items, object->items().begin());
  shard.index.add(hash, Value(object).bits(), [](Word entry) {
    const Value each = Value::from_bits(entry);
    return hash_of_parts(each->kind, each->domain, each.items());
  });
  if (const std::size_t after = shard.arena.bytes() + shard.index.bytes(); after > before) memory_.take(after - before);
  return Value(object);
}

}  // namespace weft::tla
