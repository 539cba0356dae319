#include "lang/specs/submodels.h"

#include <fmt/format.h>

#include "lang/ir/packed.h"

namespace weft::specs {

lts::State bits_of(const ir::Model& model, const std::function<bool(const ir::Variable&)>& is_wanted) {
  const lts::State ones(model.width(), ~ir::Word{0});
  lts::State mask(model.width());
  for (const ir::Variable& variable : model.variables) {
    if (variable.storage == ir::Variable::Storage::Global && is_wanted(variable))
      copy(*variable.type, ir::Address{mask.data()} + variable.offset, {ones.data()});
  }
  return mask;
}

lts::FlawDescription while_checking(lts::FlawDescription fault, const ir::Property& property) {
  fault.message += fmt::format("\nwhile checking {}", property.test.name);
  if (fault.name.empty()) fault.name = property.test.name;
  return fault;
}

}  // namespace weft::specs
