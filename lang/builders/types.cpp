#include "lang/builders/types.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

namespace weft::builders {
namespace {

using Form = Type::Form;

constexpr ir::Interval machine_word{std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()};

std::vector<const Type*> field_types(const Type& type, std::optional<std::size_t> alternative) {
  std::vector<const Type*> types;
  for (const ir::Case::Part& part : parts_of(type, alternative)) types.push_back(type.fields[part.field].type);
  return types;
}

Type& with_form(Type& type, Form form) {
  type.form = form;
  return type;
}

}  // namespace

template <class Make>
const Type& TypeTable::once(const std::string& name, std::vector<const Type*> parts, const Make& make) {
  const std::pair key(name, std::move(parts));
  if (const auto known = made_.find(key); known != made_.end()) return *known->second;
  Type& made = make();
  made.name = name;
  return *(made_[key] = &made);
}

const Type& TypeTable::int64() { return range(machine_word); }

const Type& TypeTable::range(ir::Interval values) {
  values = intersection(values, machine_word);
  const std::string name = values == machine_word ? "int" : fmt::format("{}..{}", values.lo, values.hi);
  return once(name, {}, [&]() -> Type& { return types_.range(values); });
}

const Type& TypeTable::symmetric(std::string name, ir::Integer size) {
  Type& made = with_form(types_.scalarset(size), Form::Numbered);
  made.name = std::move(name);
  return made;
}

const Type& TypeTable::enumeration(std::string name, const std::vector<Alternative>& cases) {
  if (std::ranges::any_of(cases, [](const Alternative& each) { return !each.parts.empty(); }))
    return tagged(std::move(name), cases);
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), &Alternative::name);
  Type& made = types_.enumeration(std::move(names));
  made.name = std::move(name);
  return made;
}

Type& TypeTable::tagged_record(const std::vector<Alternative>& cases) {
  std::vector<ir::Field> fields{{"tag", &range({0, std::max<ir::Integer>(std::ssize(cases), 1) - 1})}};
  std::vector<ir::Case> alternatives;
  for (const Alternative& each : cases) {
    ir::Case& laid_out = alternatives.emplace_back(ir::Case{each.name});
    for (const Part& part : each.parts) {
      std::size_t field = 1;
      while (field < fields.size() &&
             (fields[field].type != part.type || std::ranges::count(laid_out.parts, field, &ir::Case::Part::field) > 0))
        ++field;
      if (field == fields.size()) fields.push_back({part.name, part.type});
      laid_out.parts.push_back({part.name, field, part.role});
    }
  }
  Type& made = with_form(types_.record(std::move(fields)), Form::Tagged);
  made.alternatives = std::move(alternatives);
  return made;
}

const Type& TypeTable::tagged(std::string name, const std::vector<Alternative>& cases, Form form) {
  Type& made = with_form(tagged_record(cases), form);
  made.name = std::move(name);
  return made;
}

const Type& TypeTable::structure(std::string name, const std::vector<Part>& parts) {
  std::vector<ir::Field> fields(parts.size());
  std::ranges::transform(parts, fields.begin(), [](const Part& part) {
    return ir::Field{.name = part.name, .type = part.type, .role = part.role};
  });
  Type& made = with_form(types_.record(std::move(fields)), Form::Struct);
  made.name = std::move(name);
  return made;
}

const Type& TypeTable::tuple(const std::vector<const Type*>& parts) {
  std::vector<ir::Field> fields;
  std::vector<std::string> names;
  for (const Type* part : parts) {
    fields.push_back({std::to_string(fields.size()), part});
    names.push_back(spell(*part));
  }
  return once(fmt::format("({})", fmt::join(names, ", ")), parts,
              [&]() -> Type& { return with_form(types_.record(fields), Form::Tuple); });
}

const Type& TypeTable::optional(const Type& value) {
  const bool is_compound = spell(value).find("..") != std::string::npos && is_integer(value);
  return once(
      is_nothing(value) ? "none" : (is_compound ? "(" + spell(value) + ")" : spell(value)) + "?", {&value},
      [&]() -> Type& { return with_form(tagged_record({{"none"}, {"some", {{"value", &value}}}}), Form::Optional); });
}

const Type& TypeTable::table(const Type& key, const Type& mapped) {
  if (key.is_scalar()) return array(key, mapped);
  const auto product = [&](const std::vector<ir::Case::Part>& parts) {
    const Type* rest = &mapped;
    for (std::size_t i = parts.size(); i-- > 0;) rest = &table(*key.fields[parts[i].field].type, *rest);
    return rest;
  };
  if (!key.is_tagged()) return *product(parts_of(key));
  std::vector<ir::Field> fields(key.alternatives.size());
  std::ranges::transform(key.alternatives, fields.begin(),
                         [&](const ir::Case& each) { return ir::Field{each.name, product(each.parts)}; });
  return types_.record(std::move(fields));
}

Type& TypeTable::map(const Type& key, const Type& mapped) {
  Type& made = with_form(types_.record({{"table", &table(key, mapped)}}), Form::Map);
  made.key = &key;
  made.mapped = &mapped;
  return made;
}

const Type& TypeTable::array(const Type& index, const Type& element) {
  return once(fmt::format("[{}]{}", spell(index), spell(element)), {&index, &element},
              [&]() -> Type& { return index.is_scalar() ? types_.array(index, element) : map(index, element); });
}

const Type& TypeTable::set(const Type& element) {
  return once(is_nothing(element) ? "{}" : fmt::format("set<{}>", spell(element)), {&element},
              [&]() -> Type& { return with_form(map(element, boolean()), Form::Set); });
}

const Type& TypeTable::bag(const Type& element, ir::Integer capacity) {
  return once(fmt::format("bag<{}, {}>", spell(element), capacity), {&element},
              [&]() -> Type& { return types_.multiset(capacity, element); });
}

const Type& TypeTable::queue(const Type& element, ir::Integer capacity) {
  return once(fmt::format("queue<{}, {}>", spell(element), capacity), {&element}, [&]() -> Type& {
    return with_form(
        types_.record({{"size", &range({0, capacity})}, {"items", &array(range({0, capacity - 1}), element)}}),
        Form::Queue);
  });
}

const Type& TypeTable::sparse_set(const Type& element, ir::Integer capacity) {
  capacity = std::max<ir::Integer>(capacity, 1);
  return once(fmt::format("set<{}, {}>", spell(element), capacity), {&element},
              [&]() -> Type& { return with_form(types_.multiset(capacity, element), Form::SparseSet); });
}

const Type& TypeTable::rank(const Type& multiset) {
  return once("rank in " + spell(multiset), {&multiset}, [&]() -> Type& {
    Type& made = types_.add(*multiset.index);
    made.mapped = &element_of(multiset);
    return made;
  });
}

const Type& TypeTable::numbering(const Type& type, ir::Integer count) {
  return once("number of a " + spell(type), {&type}, [&]() -> Type& {
    Type& made = types_.range({0, count - 1});
    made.mapped = &type;
    return made;
  });
}

const Type& TypeTable::roomier(const Type& like, const Type& element, ir::Integer capacity) {
  capacity = std::max(capacity, builders::capacity(like));
  if (is_sparse_set(like)) return sparse_set(element, capacity);
  return is_bag(like) ? bag(element, capacity) : queue(element, capacity);
}

const Type& TypeTable::with_wider_fields(const Type& like, std::optional<std::size_t> alternative,
                                         const std::vector<const Type*>& wider) {
  std::vector<Alternative> cases(like.is_tagged() ? like.alternatives.size() : 1);
  std::vector<const Type*> all;
  bool differs = false;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (like.is_tagged()) cases[i].name = like.alternatives[i].name;
    for (const ir::Case::Part& part : parts_of(like, i)) {
      const Type* const own = like.fields[part.field].type;
      const Type* const joined = i == alternative.value_or(0) ? join(*own, *wider[cases[i].parts.size()]) : own;
      cases[i].parts.push_back({part.name, all.emplace_back(joined == nullptr ? own : joined), part.role});
      differs = differs || all.back() != own;
    }
  }
  if (!differs) return like;
  const Type*& made = made_[{like.name, all}];
  if (made == nullptr)
    made = like.is_tagged() ? &tagged(like.name, cases, like.form) : &structure(like.name, cases[0].parts);
  return *made;
}

const Type& TypeTable::nothing() {
  return once("nothing", {}, [&]() -> Type& { return types_.enumeration({}); });
}

Type& TypeTable::distinct(std::string name, const Type& like) {
  Type& made = types_.add(like);
  made.name = std::move(name);
  return made;
}

const Type* TypeTable::join(const Type& a, const Type& b) {
  if (&a == &b || is_nothing(b)) return &a;
  if (is_nothing(a)) return &b;
  if (is_integer(a) && is_integer(b)) return &range(hull(a.values, b.values));
  if (is_optional(a) || is_optional(b)) {
    const Type* value = join(is_optional(a) ? element_of(a) : a, is_optional(b) ? element_of(b) : b);
    return value == nullptr ? nullptr : &optional(*value);
  }
  if (a.form == Form::Tuple && b.form == Form::Tuple && a.fields.size() == b.fields.size()) {
    std::vector<const Type*> parts(a.fields.size());
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = join(*a.fields[i].type, *b.fields[i].type);
    return std::ranges::count(parts, nullptr) > 0 ? nullptr : &tuple(parts);
  }
  if (a.form == Form::Struct && b.form == Form::Message) return join(b, a);
  if (const auto kind = a.form == Form::Message && b.form == Form::Struct ? case_named(a, b.name) : std::nullopt)
    return &with_wider_fields(a, kind, field_types(b, {}));
  return same_declaration(a, b) ? join_declared(a, b) : join_containers(a, b);
}

const Type* TypeTable::join_declared(const Type& a, const Type& b) {
  const Type* joined = &a;
  for (std::size_t i = 0; i < std::max<std::size_t>(b.alternatives.size(), 1); ++i)
    joined = &with_wider_fields(*joined, i, field_types(b, i));
  return joined;
}

const Type* TypeTable::join_containers(const Type& a, const Type& b) {
  const bool arrays =
      is_array(a) && is_array(b) && (&index_of(a) == &index_of(b) || same_length(a, b) || same_length(b, a));
  const bool collections = is_collection(a) && is_collection(b);
  if (collections && is_nothing(element_of(b))) return &a;
  if (collections && is_nothing(element_of(a))) return &b;
  // A set is no bag: the repeats that its literal had are gone.
  if (collections && a.form != b.form && !(is_either_set(a) && is_either_set(b))) return nullptr;
  const Type* element = arrays || collections ? join(element_of(a), element_of(b)) : nullptr;
  if (element == nullptr) return nullptr;
  if (arrays) return &array(index_of(same_length(a, b) ? b : a), *element);
  if (is_set(a) && is_set(b)) return &set(*element);
  if (!is_either_set(a)) return &roomier(a, *element, capacity(b));
  // A bitmap holds every set of its elements.
  if (is_set(a) && element == &element_of(a)) return &a;
  if (is_set(b) && element == &element_of(b)) return &b;
  return &sparse_set(*element, std::max(most_members(a), most_members(b)));
}

const Type& TypeTable::widened(const Type& type) {
  if (is_integer(type)) return int64();
  if (is_optional(type)) return optional(widened(element_of(type)));
  if (is_array(type)) return array(index_of(type), widened(element_of(type)));
  if (type.form != Form::Tuple) return type;
  std::vector<const Type*> parts(type.fields.size());
  std::ranges::transform(type.fields, parts.begin(), [&](const ir::Field& field) { return &widened(*field.type); });
  return tuple(parts);
}

std::string spell(const Type& type) {
  if (type.kind == Type::Kind::Boolean) return "bool";
  return type.name == "integer" ? "int" : type.name;
}

bool same_declaration(const Type& a, const Type& b) {
  return a.form == b.form && (a.form == Form::Struct || a.form == Form::Tagged || a.form == Form::Message) &&
         a.name == b.name;
}

const Type& index_of(const Type& array) { return array.key != nullptr ? *array.key : *array.index; }

ir::Integer capacity(const Type& collection) {
  return is_bag(collection) ? collection.length() : collection.fields[0].type->values.hi;
}

ir::Integer most_members(const Type& set) { return is_set(set) ? ir::Integer{set.bits} : capacity(set); }

bool same_length(const Type& a, const Type& b) {
  return a.kind == Type::Kind::Array && b.kind == Type::Kind::Array && is_integer(*a.index) &&
         a.length() == b.length() && (is_integer(*b.index) || b.index->kind == Type::Kind::Enum) &&
         a.index->values.lo == 0;
}

const Type& element_of(const Type& container) {
  if (is_set(container)) return *container.key;
  if (is_bag(container)) return *container.slot_value().type;
  if (is_queue(container)) return *container.fields[1].type->element;
  if (is_optional(container)) return *container.fields[1].type;
  return container.key != nullptr ? *container.mapped : *container.element;
}

std::vector<std::string> case_names(const Type& type) {
  std::vector<std::string> names = type.cases;
  std::ranges::transform(type.alternatives, std::back_inserter(names), &ir::Case::name);
  return names;
}

std::optional<std::size_t> case_named(const Type& type, std::string_view name) {
  const std::vector<std::string> names = case_names(type);
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::vector<ir::Case::Part> parts_of(const Type& type, std::optional<std::size_t> alternative) {
  if (type.is_tagged() && alternative) return type.alternatives[*alternative].parts;
  std::vector<ir::Case::Part> parts(type.fields.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = {type.fields[i].name, i, type.fields[i].role};
  return parts;
}

bool is_key(const Type& type) {
  if (type.is_scalar()) return true;
  return (is_product(type) || type.is_tagged()) &&
         std::ranges::all_of(type.fields, [](const ir::Field& f) { return is_key(*f.type); });
}

bool mentions_symmetric(const Type& type) {
  if (type.element != nullptr) return mentions_symmetric(*type.index) || mentions_symmetric(*type.element);
  return type.kind == Type::Kind::Scalarset ||
         std::ranges::any_of(type.fields, [](const ir::Field& f) { return mentions_symmetric(*f.type); });
}

bool needs_identity(const Type& type) {
  if (is_collection(type) || (type.is_tagged() && type.alternatives.empty())) return false;
  if (is_array(type)) return needs_identity(element_of(type));
  return type.kind == Type::Kind::Scalarset || std::ranges::any_of(parts_of(type, 0), [&](const ir::Case::Part& part) {
           return needs_identity(*type.fields[part.field].type);
         });
}

}  // namespace weft::builders
