#include "lang/tla/system/setup.h"

#include <algorithm>
#include <new>
#include <vector>

namespace weft::tla {

Setup::Setup(Constants& spec_constants, const Model& spec_model, const Shapes& shapes, bool are_fixed)
    : constants(spec_constants),
      model(spec_model),
      layout(shapes, spec_constants.values(), are_fixed),
      leaves_(leaves_of(shapes)) {}

std::vector<Word> Setup::significant_bits() const {
  std::vector<Word> bits(layout.width(), ~Word{0});
  for (std::size_t i = 0; constants.has_level() && !model.has_view && i < bits.size(); ++i)
    bits[i] = ~layout.variables().back()->mask[i];
  return bits;
}

void Setup::charge_to(explorer::Budget* budget) {
  if (budget_ != nullptr) budget_->refund(charged_.exchange(0));
  budget_ = budget;
}

void Setup::charge(std::size_t extra) {
  if (budget_ == nullptr) return;
  std::size_t bytes = extra + constants.values().memory().used() + (views ? views->bytes() : 0);
  for (const Shape* const shape : leaves_) bytes += shape->dictionary->bytes();
  for (std::size_t before = charged_; before < bytes;) {
    if (!budget_->try_spend(bytes - before)) throw std::bad_alloc();
    if (const std::size_t spent = bytes - before; !charged_.compare_exchange_strong(before, bytes))
      budget_->refund(spent);
    before = charged_;
  }
  // The store of states may yet make room, by compressing or spilling.
  Allowance& memory = constants.values().memory();
  memory.limit_to(memory.used() + std::max(budget_->left(), budget_->total() / 8));
}

std::size_t Setup::cache_bytes() const {
  constexpr std::size_t least = std::size_t{1} << 20U;
  constexpr std::size_t most = std::size_t{96} << 20U;
  return budget_ == nullptr ? most
                            : std::clamp(budget_->total() / (16 * std::max<std::size_t>(cache_count, 1)), least, most);
}

}  // namespace weft::tla
