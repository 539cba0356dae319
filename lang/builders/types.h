#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lang/ir/type.h"

namespace weft::builders {

using ir::Type;

/// The language's types, built from the IR's. Those without a declaration are made once, so equal types are one object.
/// Making one throws ir::TypeTooLarge if it cannot be stored.
class TypeTable {
 public:
  struct Part {
    std::string name;
    const Type* type = nullptr;
    ir::Role role = ir::Role::Plain;
  };
  struct Alternative {
    std::string name;
    std::vector<Part> parts;
  };

  explicit TypeTable(ir::Types& types) : types_(types) {}

  const Type& boolean() const { return types_.boolean(); }
  /// Of arithmetic; it is never stored.
  const Type& integer() const { return types_.integer(); }
  const Type& int64();
  const Type& range(ir::Interval values);
  const Type& symmetric(std::string name, ir::Integer size);
  /// A scalar if no case has fields.
  const Type& enumeration(std::string name, const std::vector<Alternative>& cases);
  const Type& tagged(std::string name, const std::vector<Alternative>& cases, Type::Form form = Type::Form::Tagged);
  const Type& structure(std::string name, const std::vector<Part>& parts);
  const Type& tuple(const std::vector<const Type*>& parts);
  const Type& optional(const Type& value);
  const Type& array(const Type& index, const Type& element);
  const Type& set(const Type& element);
  const Type& bag(const Type& element, ir::Integer capacity);
  const Type& queue(const Type& element, ir::Integer capacity);
  /// A set that lists its members. It stands in for a literal that is only compared, if a bit for each value is too
  /// much.
  const Type& sparse_set(const Type& element, ir::Integer capacity);
  /// A bag, a queue or a sparse set, as `like` is, with room for at least as many.
  const Type& roomier(const Type& like, const Type& element, ir::Integer capacity);
  /// A struct or an enum as `like` is, whose fields, or those of one case, hold the values of `wider` too.
  const Type& with_wider_fields(const Type& like, std::optional<std::size_t> alternative,
                                const std::vector<const Type*>& wider);
  /// It has no values: `none` is an optional of it, and `{}` a set.
  const Type& nothing();
  /// The same layout as a type of its own.
  Type& distinct(std::string name, const Type& like);

  /// A type that holds the values of both, if they go together.
  const Type* join(const Type& a, const Type& b);
  /// With `int` for each range in a tuple or an optional: the type of a `var` that names none.
  const Type& widened(const Type& type);

 private:
  Type& tagged_record(const std::vector<Alternative>& cases);
  const Type* join_declared(const Type& a, const Type& b);
  const Type* join_containers(const Type& a, const Type& b);
  Type& map(const Type& key, const Type& mapped);
  const Type& table(const Type& key, const Type& mapped);
  template <class Make>
  const Type& once(const std::string& name, std::vector<const Type*> parts, const Make& make);

  ir::Types& types_;
  std::map<std::pair<std::string, std::vector<const Type*>>, const Type*> made_;
};

std::string spell(const Type& type);

inline bool is_integer(const Type& type) { return type.kind == Type::Kind::Range; }
inline bool is_set(const Type& type) { return type.form == Type::Form::Set; }
/// It is stored as a bag is, and so counts as one.
inline bool is_sparse_set(const Type& type) { return type.form == Type::Form::SparseSet; }
inline bool is_either_set(const Type& type) { return is_set(type) || is_sparse_set(type); }
inline bool is_bag(const Type& type) { return type.kind == Type::Kind::Multiset; }
inline bool is_queue(const Type& type) { return type.form == Type::Form::Queue; }
inline bool is_collection(const Type& type) { return is_set(type) || is_bag(type) || is_queue(type); }
inline bool is_array(const Type& type) { return type.kind == Type::Kind::Array || type.form == Type::Form::Map; }
inline bool is_optional(const Type& type) { return type.form == Type::Form::Optional; }
inline bool is_product(const Type& type) { return type.form == Type::Form::Struct || type.form == Type::Form::Tuple; }
inline bool is_nothing(const Type& type) { return type.is_scalar() && type.values.empty(); }

/// Are they one struct or one enum with fields, but for how wide those are?
bool same_declaration(const Type& a, const Type& b);
/// Of an array.
const Type& index_of(const Type& array);
/// Of a bag or a queue.
ir::Integer capacity(const Type& collection);
/// Can the first array, numbered from 0 as a literal is, stand for the second?
bool same_length(const Type& a, const Type& b);
/// Of an array, a collection or an optional.
const Type& element_of(const Type& container);

/// The position of a case in an enum of either kind.
std::optional<std::size_t> case_named(const Type& type, std::string_view name);
std::vector<std::string> case_names(const Type& type);
/// The fields of a struct, a tuple, or one case.
std::vector<ir::Case::Part> parts_of(const Type& type, std::optional<std::size_t> alternative = {});

/// Can it index an array, or be in a set?
bool is_key(const Type& type);
bool mentions_symmetric(const Type& type);
/// Does the value with all-zero bits lack a member of a symmetric type?
bool needs_identity(const Type& type);

}  // namespace weft::builders
