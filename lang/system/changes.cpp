#include "lang/system/changes.h"

#include <algorithm>
#include <utility>

#include "lang/ir/packed.h"

namespace weft::lang {
namespace {

using ir::ConstAddress;
using ir::Role;
using ir::Type;

using View = std::vector<ir::Word>;

void append_sorted(std::vector<View> elements, bool without_repeats, View& out) {
  std::ranges::sort(elements);
  if (without_repeats) elements.erase(std::ranges::unique(elements).begin(), elements.end());
  out.push_back(elements.size());
  for (const View& element : elements) out.insert(out.end(), element.begin(), element.end());
}

/// Lists the members of a set, by going down its table as ir::Type::key describes.
class MemberLister {
 public:
  struct Key {
    const Type* type = nullptr;
    bool is_ghost = false;
  };

  std::vector<View> members;

  /// `keys` are the parts of a member that are still to come, the next one last.
  void list(const Type& table, ConstAddress at, std::vector<Key> keys) {
    if (table.bits == 0 || (!table.is_wide() && at.read(table.bits) == 0)) return;
    if (keys.empty()) {
      members.push_back(member_);
      return;
    }
    const Key key = keys.back();
    keys.pop_back();
    const auto push = [&](std::vector<Key>& onto, const Type* type, Role role) {
      onto.push_back({type, key.is_ghost || role == Role::Ghost});
    };
    const auto descend = [&](std::size_t choice, const Type& inner, ir::Bits offset, const std::vector<Key>& rest) {
      if (!key.is_ghost) member_.push_back(choice);
      list(inner, at + offset, rest);
      if (!key.is_ghost) member_.pop_back();
    };
    if (key.type->is_scalar()) {
      for (std::size_t i = 0; i < table.length(); ++i) descend(i, *table.element, table.element_offset(i), keys);
    } else if (key.type->is_tagged()) {
      for (std::size_t i = 0; i < table.fields.size(); ++i) {
        std::vector<Key> rest = keys;
        const std::vector<ir::Case::Part>& parts = key.type->alternatives[i].parts;
        for (std::size_t j = parts.size(); j-- > 0;) push(rest, key.type->fields[parts[j].field].type, parts[j].role);
        descend(i, *table.fields[i].type, table.fields[i].offset, rest);
      }
    } else {
      const std::vector<ir::Field>& fields = key.type->fields;
      for (std::size_t j = fields.size(); j-- > 0;) push(keys, fields[j].type, fields[j].role);
      list(table, at, keys);
    }
  }

 private:
  View member_;
};

void append_view(const Type& type, ConstAddress at, View& out) {
  const auto append_field = [&](const ir::Field& field, Role role) {
    if (role != Role::Ghost) append_view(*field.type, at + field.offset, out);
  };
  if (!has_ghosts(type)) {
    for (std::size_t i = 0; i < type.words(); ++i)
      out.push_back((at + (i * ir::word_bits)).read(bits_in_word(type, i)));
  } else if (type.is_tagged()) {
    const ir::Word tag = (at + type.fields[0].offset).read(type.fields[0].type->bits);
    out.push_back(tag);
    for (const ir::Case::Part& part : type.alternatives[tag].parts) append_field(type.fields[part.field], part.role);
  } else if (type.form == Type::Form::Set) {
    MemberLister lister;
    lister.list(*type.fields[0].type, at + type.fields[0].offset, {{type.key}});
    append_sorted(std::move(lister.members), true, out);
  } else if (type.kind == Type::Kind::Multiset) {
    std::vector<View> slots;
    for (std::size_t i = 0; i < type.length(); ++i) {
      const ConstAddress slot = at + type.element_offset(i);
      if (occupied(type, slot)) append_view(*type.element, slot, slots.emplace_back());
    }
    append_sorted(std::move(slots), type.form == Type::Form::SparseSet, out);
  } else if (type.kind == Type::Kind::Array) {
    for (std::size_t i = 0; i < type.length(); ++i) append_view(*type.element, at + type.element_offset(i), out);
  } else {
    for (const ir::Field& field : type.fields) append_field(field, field.role);
  }
}

}  // namespace

View without_ghosts(const Type& type, ConstAddress at) {
  View view;
  append_view(type, at, view);
  return view;
}

ChangeClassifier::ChangeClassifier(const Type& state)
    : has_ghosts_(ir::has_ghosts(state)),
      plain_bits_(std::max<std::size_t>(state.words(), 1)),
      private_bits_(plain_bits_.size()) {
  for (const ir::Field& variable : state.fields) sort_out(*variable.type, variable.offset, variable.role);
}

void ChangeClassifier::sort_out(const Type& type, ir::Bits offset, Role role) {
  if (role == Role::Ghost) return;
  if (!ir::has_ghosts(type)) {
    const ir::Address start = ir::Address{(role == Role::Plain ? plain_bits_ : private_bits_).data()} + offset;
    for (std::size_t i = 0; i < type.words(); ++i)
      (start + (i * ir::word_bits)).write(bits_in_word(type, i), ir::low_mask(bits_in_word(type, i)));
  } else if (type.is_tagged() || type.form == Type::Form::Set || type.kind == Type::Kind::Multiset) {
    (role == Role::Plain ? plain_mixed_ : private_mixed_).push_back({&type, offset});
    if (type.is_tagged()) sort_out(*type.fields[0].type, offset + type.fields[0].offset, role);
  } else if (type.kind == Type::Kind::Array) {
    for (std::size_t i = 0; i < type.length(); ++i) sort_out(*type.element, offset + type.element_offset(i), role);
  } else {
    for (const ir::Field& field : type.fields)
      sort_out(*field.type, offset + field.offset, field.role == Role::Plain ? role : field.role);
  }
}

bool ChangeClassifier::Mixed::differs(lts::StateView from, lts::StateView to) const {
  const ConstAddress before = ConstAddress{from.data()} + offset;
  const ConstAddress after = ConstAddress{to.data()} + offset;
  return !equal(*type, before, after) && without_ghosts(*type, before) != without_ghosts(*type, after);
}

Role ChangeClassifier::classify(lts::StateView from, lts::StateView to) const {
  const auto differs = [&](const Mixed& value) { return value.differs(from, to); };
  if (lts::differ_in(plain_bits_, from, to) || std::ranges::any_of(plain_mixed_, differs)) return Role::Plain;
  return differ_privately(from, to) ? Role::Private : Role::Ghost;
}

bool ChangeClassifier::differ_privately(lts::StateView from, lts::StateView to) const {
  const auto differs = [&](const Mixed& value) { return value.differs(from, to); };
  return lts::differ_in(private_bits_, from, to) || std::ranges::any_of(private_mixed_, differs);
}

}  // namespace weft::lang
