#include "lang/ir/packed.h"

namespace weft::ir {
namespace {

void store_least(const Type& type, Address to) {
  if (type.is_scalar() && !type.values.empty()) store(type, to, type.values.lo);
  for (const Field& field : type.fields) store_least(*field.type, to + field.offset);
  if (type.kind != Type::Kind::Array) return;
  for (std::size_t i = 0; i < type.length(); ++i) store_least(*type.element, to + type.element_offset(i));
}

}  // namespace

std::vector<Word> least_value(const Type& type) {
  std::vector<Word> words(type.words());
  store_least(type, {words.data()});
  return words;
}

}  // namespace weft::ir
