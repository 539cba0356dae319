#include "lang/tla/layout/packer.h"

#include <span>

namespace weft::tla {

std::span<const Word> Packer::patch_for(std::span<const Value> variables, const Expr& site) {
  site_ = &site;
  patch_.assign(2 * layout_.width(), 0);
  std::fill_n(patch_.begin(), layout_.width(), ~Word{0});
  for (std::size_t i = 0; i < variables.size(); ++i) pack(*layout_.variables()[i], variables[i]);
  return patch_;
}

void Packer::pack(const Layout::Cell& cell, Value value) {
  if (value.is(cell.unread[0])) return;
  switch (cell.shape->form) {
    case Shape::Form::Numbered:
      write(patch_, cell.fields.front(), cell.fields.front().mask(),
            number_of(cell, evaluator_.resolve(value, *site_)));
      break;
    case Shape::Form::Bitset: pack_set(cell, value); break;
    case Shape::Form::Function:
      value = evaluator_.shallow(value, *site_);
      if (value.kind() != Kind::Function || !same_domain(value, cell.unread[0])) reject_form(*cell.shape);
      for (std::size_t i = 0; i < value.size(); ++i) {
        if (!value[i].is(cell.parts[i]->unread[0])) pack(*cell.parts[i], value[i]);
      }
  }
}

void Packer::pack_set(const Layout::Cell& cell, Value set) {
  const auto write_bit = [&](Value element, bool is_there) {
    const Word id = number_of(cell, element);
    const Word bit = Word{1} << (id % lts::word_bits);
    write(patch_, cell.fields[id / lts::word_bits], bit, is_there ? bit : 0);
  };
  if (set.kind() == Kind::UnreadSet && SetChanges::of(set).set.is(cell.unread[0])) {
    // What is not there gets no bit, or else the set would fill up with what was never in it.
    for (const Value element : SetChanges::of(set).removed.items()) {
      if (evaluator_.is_in_unread(cell.unread[0], element)) write_bit(element, false);
    }
    set = SetChanges::of(set).added;
  } else {
    set = evaluator_.shallow(set, *site_);
    if (set.kind() != Kind::Set) reject_form(*cell.shape);
    for (const Field field : cell.fields) write(patch_, field, field.mask(), 0);
  }
  for (const Value element : set.items()) write_bit(element, true);
}

}  // namespace weft::tla
