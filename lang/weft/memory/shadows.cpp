#include "lang/weft/memory/shadows.h"

#include <utility>
#include <vector>

#include "lang/builders/domains.h"

namespace weft::weftlang {

bool is_cell(const Type& type, Grain grain) {
  if (type.kind == Type::Kind::Array) return false;
  return grain == Grain::Elements || type.kind != Type::Kind::Record || type.is_tagged() || is_collection(type);
}

const Type& shadow_type(ir::Types& types, const Type& original, Grain grain,
                        const std::function<const Type&(const Type& cell)>& for_cell) {
  if (is_cell(original, grain)) return for_cell(original);
  if (original.kind == Type::Kind::Array)
    return types.array(*original.index, shadow_type(types, *original.element, grain, for_cell));
  std::vector<ir::Field> fields;
  fields.reserve(original.fields.size());
  for (const ir::Field& field : original.fields)
    fields.push_back({field.name, &shadow_type(types, *field.type, grain, for_cell)});
  return types.record(std::move(fields));
}

Place shadow_of(const Code& code, Place shadow, const Place& part) {
  for (const ir::Selector& selector : part.path)
    shadow = selector.index ? ir::element_of(shadow, selector.index, code.here) : code.field(shadow, selector.field);
  return shadow;
}

void for_each_cell(Code& code, const Place& part, Grain grain, const std::function<void(const Place&)>& action) {
  const Type& type = *part.type;
  if (is_cell(type, grain)) {
    action(part);
  } else if (type.kind == Type::Kind::Array) {
    for_each(code, every(code, *type.index),
             [&](const Operand& index) { for_each_cell(code, code.element(part, value_of(index)), grain, action); });
  } else {
    for (std::size_t i = 0; i < type.fields.size(); ++i) for_each_cell(code, code.field(part, i), grain, action);
  }
}

}  // namespace weft::weftlang
