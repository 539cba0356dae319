#include "lang/builders/collections.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "lang/builders/domains.h"
#include "lang/builders/values.h"

namespace weft::builders {
namespace {

using Action = std::function<void(const Place&)>;

/// See ir::Type::key.
void descend(Code& code, const Place& table, std::vector<Operand> keys, const Action& action) {
  if (keys.empty()) {
    action(table);
    return;
  }
  const Operand key = keys.front();
  keys.erase(keys.begin());
  const auto with_parts = [&](std::optional<std::size_t> alternative) {
    std::vector<Operand> all = unpack(code, key, alternative);
    all.insert(all.end(), keys.begin(), keys.end());
    return all;
  };
  const Type& type = type_of(key);
  if (type.is_scalar()) {
    descend(code, code.element(table, value_of(key)), keys, action);
  } else if (!type.is_tagged()) {
    descend(code, table, with_parts({}), action);
  } else {
    ir::If choice;
    for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
      choice.arms.push_back(
          {is_case(code, key, i), code.capture([&] { descend(code, code.field(table, i), with_parts(i), action); })});
    }
    code.emit(std::move(choice));
  }
}

void resize(Code& code, const Place& queue, Operator by_one) {
  const Place count = code.field(queue, 0);
  assign(code, count, code.binary(by_one, value_of(count), code.number(1)), "the size");
}

}  // namespace

bool branches_on(const Type& key) {
  return key.is_tagged() ||
         std::ranges::any_of(key.fields, [](const ir::Field& field) { return branches_on(*field.type); });
}

void with_entry(Code& code, const Place& table, const Operand& key, const Action& action) {
  descend(code, table.type->key == nullptr ? table : ir::field_of(table, 0, table.span), {key}, action);
}

Place entry(Code& code, const Place& table, const Operand& key) {
  Place result;
  if (!branches_on(index_of(*table.type))) {
    with_entry(code, table, key, [&](const Place& found) { result = found; });
    return result;
  }
  result = code.temporary(*table.type->mapped);
  with_entry(code, table, key, [&](const Place& found) { code.store(result, found); });
  return result;
}

void for_each_flag(Code& code, const std::vector<Place>& sets,
                   const std::function<void(const std::vector<Place>&)>& action) {
  const auto go_into = [&](const auto& part_of) {
    std::vector<Place> parts(sets.size());
    std::ranges::transform(sets, parts.begin(), part_of);
    for_each_flag(code, parts, action);
  };
  const Type& table = *sets.front().type;
  if (table.is_scalar()) {
    action(sets);
  } else if (table.kind == Type::Kind::Array) {
    for_each(code, every(code, *table.index), [&](const Operand& index) {
      go_into([&](const Place& each) { return code.element(each, value_of(index)); });
    });
  }
  for (std::size_t i = 0; i < table.fields.size(); ++i) go_into([&](const Place& each) { return code.field(each, i); });
}

Place item(const Code& code, const Place& queue, const ExprPtr& position) {
  return code.element(code.field(queue, 1), position);
}

ExprPtr size(Code& code, const Place& collection) {
  if (is_queue(*collection.type)) return value_of(code.field(collection, 0));
  if (is_set(*collection.type)) {
    const ExprPtr count = quantify(code, ir::Quantifier::Kind::Sum, every(code, element_of(*collection.type)),
                                   [&](const Operand& each) { return contains(code, collection, each); });
    return Builder::reinterpret(count, code.types().integer());
  }
  return quantify(code, ir::Quantifier::Kind::Sum, elements(code, collection, Order::Any),
                  [&](const Operand&) { return code.number(1); });
}

ExprPtr contains(Code& code, const Place& collection, const Operand& element) {
  if (is_set(*collection.type)) return value_of(entry(code, collection, element));
  return any_of(code, elements(code, collection, Order::Any),
                [&](const Operand& each) { return equal(code, each, element); });
}

ExprPtr contains_if_it_fits(Code& code, const Place& collection, const Operand& candidate) {
  const Type& element = element_of(*collection.type);
  if (is_nothing(element)) return code.truth(false);
  if (converts(type_of(candidate), element))
    return if_it_fits(code, candidate, element, [&](const Operand& each) { return contains(code, collection, each); });
  // It is of a type that has more cases, such as an optional, and the members are compared as such.
  const Type& both = *code.types().join(element, code.storable(candidate));
  return any_of(code, elements(code, collection, Order::Any), [&](const Operand& each) {
    const Operand member = convert(code, each, both, "");
    return equal(code, member, convert(code, candidate, both, ""));
  });
}

ExprPtr copies(Code& code, const Place& collection, const Operand& element) {
  return quantify(code, ir::Quantifier::Kind::Sum, elements(code, collection, Order::Any),
                  [&](const Operand& each) { return equal(code, each, element); });
}

ExprPtr is_full(Code& code, const Place& collection) {
  if (is_set(*collection.type)) return code.truth(false);
  return code.binary(Operator::Equal, size(code, collection), code.number(capacity(*collection.type)));
}

void require_room(Code& code, const Place& collection, const ir::Text& name) {
  if (is_set(*collection.type)) return;
  ir::Text message = name;
  message.emplace_back(fmt::format(" is full: its capacity is {}", capacity(*collection.type)));
  code.when(is_full(code, collection), code.failure(Flaw::Overflow, message));
}

void add(Code& code, const Place& collection, const Operand& element, const ir::Text& name) {
  if (is_set(*collection.type)) {
    with_entry(code, collection, element, [&](const Place& flag) { code.store(flag, code.truth(true)); });
  } else if (is_sparse_set(*collection.type)) {
    code.unless(contains(code, collection, element), code.only(ir::Insert{collection, element, name}));
  } else if (is_bag(*collection.type)) {
    code.emit(ir::Insert{collection, element, name});
  } else {
    require_room(code, collection, name);
    code.store(item(code, collection, size(code, collection)), element);
    resize(code, collection, Operator::Add);
  }
}

void add_all(Code& code, const Place& collection, const Place& source, const std::string& subject, Flaw flaw) {
  if (is_nothing(element_of(*source.type))) return;
  for_each(code, elements(code, source, Order::Any), [&](const Operand& each) {
    add(code, collection, convert(code, each, element_of(*collection.type), "an element of " + subject, flaw),
        {subject});
  });
}

void remove(Code& code, const Place& collection, const Operand& element) {
  if (is_set(*collection.type)) {
    with_entry(code, collection, element, [&](const Place& flag) { code.store(flag, code.truth(false)); });
    return;
  }
  const ir::Label done = code.label();
  code.scope(done, [&] {
    for_each(code, ignoring_names(elements(code, collection, Order::Any)), [&](const Operand& each) {
      code.when(equal(code, each, element), code.capture([&] {
        remove_element(code, collection, place_of(each));
        // A set has no second copy, and without the jump removals are seen to commute.
        if (!is_sparse_set(*collection.type)) code.emit(ir::Break{done});
      }));
    });
  });
}

void remove_element(Code& code, const Place& collection, Place element) {
  const ir::Selector last = element.path.back();
  if (is_queue(*collection.type)) {
    remove_at(code, collection, last.index);
    return;
  }
  element.type = last.from;
  element.path.pop_back();
  code.emit(ir::Fill{std::move(element)});
}

void insert_at(Code& code, const Place& queue, const ExprPtr& position, const Operand& element) {
  const Place items = code.field(queue, 1);
  const ir::Integer last = capacity(*queue.type) - 1;
  const auto [loop, back] = code.loop_over(code.number(0), code.number(last - 1));
  const ExprPtr from = code.binary(Operator::Subtract, code.number(last - 1), back);
  const ir::Assign shift{code.element(items, code.binary(Operator::Subtract, code.number(last), back)),
                         code.element(items, from)};
  code.append(nested(code, {{loop, {}, code.binary(Operator::GreaterOrEqual, from, position)}}, code.only(shift)));
  code.store(code.element(items, position), element);
  resize(code, queue, Operator::Add);
}

void truncate(Code& code, const Place& queue, const ExprPtr& length) {
  const Place items = code.field(queue, 1);
  const Place count = code.field(queue, 0);
  code.when(code.binary(Operator::Less, length, value_of(count)), code.capture([&] {
    const auto [loop, position] = code.loop_over(*items.type->index);
    code.append(nested(code, {{loop, {}, code.binary(Operator::GreaterOrEqual, position, length)}},
                       code.only(ir::Fill{code.element(items, position)})));
    assign(code, count, length, "the size");
  }));
}

void remove_at(Code& code, const Place& queue, const ExprPtr& position) {
  const Place items = code.field(queue, 1);
  const ir::Integer last = capacity(*queue.type) - 1;
  const auto [loop, to] = code.loop_over(code.number(0), code.number(last - 1));
  const ir::Assign shift{code.element(items, to), code.element(items, code.binary(Operator::Add, to, code.number(1)))};
  code.append(nested(code,
                     {{loop, {}, known(position) == 0 ? nullptr : code.binary(Operator::GreaterOrEqual, to, position)}},
                     code.only(shift)));
  code.emit(ir::Fill{code.element(items, code.number(last))});
  resize(code, queue, Operator::Subtract);
}

}  // namespace weft::builders
