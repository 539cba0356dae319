#include "lang/system/renamer.h"

#include <algorithm>
#include <iterator>

namespace weft::lang {

lts::State ModelRenamer::rename_state(lts::StateView state, const lts::Renaming& renaming) {
  lts::State image(state.size());
  canonicalizer_.permute(state, renaming, image);
  return image;
}

std::uint32_t ModelRenamer::rename_obligation(std::uint32_t id, const lts::Renaming& renaming) {
  const FairnessConstraint& constraint = constraints_[id];
  image_ = constraint;
  for (auto& [type, position] : image_.arguments) position = cells_.renamed(*type, position, renaming);
  if (const ir::Type* const type = constraint.message_type)
    messages_.try_emplace(type, *type, cells_)
        .first->second.renamer.permute(constraint.message, renaming, image_.message);
  return constraints_.number(image_);
}

std::uint32_t ModelRenamer::rename_atom(lts::PropertyId property, std::uint32_t atom,
                                        const lts::Renaming& renaming) const {
  const std::vector<ir::AtomFamily>& families = model_.properties[static_cast<std::size_t>(property)].atoms;
  const ir::AtomFamily& family = *std::prev(std::ranges::upper_bound(families, atom, {}, &ir::AtomFamily::first));
  ir::Word image = family.first;
  ir::Word stride = 1;
  for (std::size_t i = family.variables.size(); i-- > 0;) {
    const ir::Type& type = *family.variables[i];
    const auto size = static_cast<ir::Word>(type.values.size());
    image += stride * cells_.renamed(type, (atom - family.first) / stride % size, renaming);
    stride *= size;
  }
  return static_cast<std::uint32_t>(image);
}

}  // namespace weft::lang
