#include "lang/specs/state_layout.h"

#include <fmt/format.h>

#include "explorer/refusal.h"

namespace weft::specs {

StateLayout::StateLayout(const ir::Model& model, const std::vector<bool>& checked, std::size_t room)
    : type_(model.state), room_(room) {
  for (const ir::Specifications::Linearizable& each : model.specifications.linearizables) {
    if (!checked[each.property]) continue;
    const std::string& name = model.properties[each.property].test.name;
    const std::size_t first_word = width();
    try {
      const ir::Type& set = types_.multiset(room, *each.linearizations->head);
      type_ = &types_.appended(*type_, {name, &set});
      sets_.push_back({&each, &set, first_word, width() - first_word});
    } catch (const ir::TypeTooLarge&) {
      throw explorer::Refusal(
          fmt::format("the operations of {} can have taken effect in over {} ways, which is more than the limit of {} "
                      "KiB holds; try fewer threads or operations",
                      name, room / 2, ir::Types::max_bits / 8192));
    }
  }
}

}  // namespace weft::specs
