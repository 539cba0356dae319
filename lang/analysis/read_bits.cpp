#include "lang/analysis/read_bits.h"

#include <algorithm>
#include <set>
#include <span>

#include "lang/ir/packed.h"
#include "lang/ir/visitor.h"

namespace weft::analysis {
namespace {

/// A place that is bound to a Reference counts as used whole, so only those that start at a global matter.
class UsedBits : public ir::Visitor {
 public:
  explicit UsedBits(const ir::Model& model) : bits(model.width()) {}

  void stmt(const ir::Stmt& stmt) override {
    const auto* call = stmt.as<ir::Call>();
    if (call != nullptr && entered_.insert(call->function).second) block(call->function->body);
    if (stmt.as<ir::Previously>() != nullptr) std::ranges::fill(bits, ~ir::Word{0});
    Visitor::stmt(stmt);
  }

  void place(const ir::Place& place) override {
    if (place.root->storage == ir::Variable::Storage::Global) mark(*place.root->type, place.root->offset, place.path);
    Visitor::place(place);
  }

  lts::State bits;

 private:
  void mark(const ir::Type& type, ir::Bits offset, std::span<const ir::Selector> path) {
    if (path.empty() || type.kind == ir::Type::Kind::Multiset) {
      ir::Address at = ir::Address{bits.data()} + offset;
      for (std::size_t i = 0; i < type.words(); ++i, ++at.word)
        at.write(bits_in_word(type, i), ir::low_mask(bits_in_word(type, i)));
    } else if (const ir::Type& from = *path.front().from; path.front().index) {
      for (std::size_t i = 0; i < from.length(); ++i)
        mark(*from.element, offset + from.element_offset(i), path.subspan(1));
    } else {
      const ir::Field& field = from.fields[path.front().field];
      mark(*field.type, offset + field.offset, path.subspan(1));
    }
  }

  std::set<const ir::Function*> entered_;
};

}  // namespace

lts::State bits_used_by(const ir::Model& model, const ir::Rule& rule) {
  UsedBits used(model);
  used.rule(rule);
  return used.bits;
}

}  // namespace weft::analysis
