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

/// Builds a front end's types from the IR's. Those without a declaration are interned, so equal types are one object.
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
  /// Returns the type of arithmetic, which is never stored.
  const Type& integer() const { return types_.integer(); }
  const Type& int64();
  const Type& range(ir::Interval values);
  const Type& symmetric(std::string name, ir::Integer size);
  /// Returns an enum, which is a scalar if no case has fields.
  const Type& enumeration(std::string name, const std::vector<Alternative>& cases);
  const Type& tagged(std::string name, const std::vector<Alternative>& cases, Type::Form form = Type::Form::Tagged);
  const Type& structure(std::string name, const std::vector<Part>& parts);
  const Type& tuple(const std::vector<const Type*>& parts);
  const Type& optional(const Type& value);
  const Type& array(const Type& index, const Type& element);
  const Type& set(const Type& element);
  const Type& bag(const Type& element, ir::Integer capacity);
  const Type& queue(const Type& element, ir::Integer capacity);
  /// Returns `set<T, N>`, which lists its members, so they may be of any type.
  const Type& sparse_set(const Type& element, ir::Integer capacity);
  /// Returns numbers for the `count` values of a type; see ir::Type::ranked.
  const Type& numbering(const Type& type, ir::Integer count);
  /// Returns the positions in a list of a multiset's elements; see ir::Type::ranked.
  const Type& rank(const Type& multiset);
  /// Returns a bag, a queue or a sparse set, as `like` is, with room for at least `capacity` elements.
  const Type& roomier(const Type& like, const Type& element, ir::Integer capacity);
  /// Returns a struct or an enum as `like` is, whose fields, or those of one case, hold the values of `wider` too.
  const Type& with_wider_fields(const Type& like, std::optional<std::size_t> alternative,
                                const std::vector<const Type*>& wider);
  /// Returns the bottom type, which has no values. It is the element of an untyped empty optional or set.
  const Type& nothing();
  /// Returns a type of its own with the layout of `like`.
  Type& distinct(std::string name, const Type& like);

  /// Returns a type that holds the values of both, or null if there is none.
  const Type* join(const Type& a, const Type& b);
  /// Returns the type with int64() for each range in a tuple or an optional, as suits an untyped local.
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
/// A sparse set is stored as a bag is, and so is_bag() too.
inline bool is_sparse_set(const Type& type) { return type.form == Type::Form::SparseSet; }
inline bool is_either_set(const Type& type) { return is_set(type) || is_sparse_set(type); }
inline bool is_bag(const Type& type) { return type.kind == Type::Kind::Multiset; }
inline bool is_proper_bag(const Type& type) { return is_bag(type) && !is_sparse_set(type); }
inline bool is_queue(const Type& type) { return type.form == Type::Form::Queue; }
inline bool is_collection(const Type& type) { return is_set(type) || is_bag(type) || is_queue(type); }
inline bool is_array(const Type& type) { return type.kind == Type::Kind::Array || type.form == Type::Form::Map; }
inline bool is_optional(const Type& type) { return type.form == Type::Form::Optional; }
inline bool is_product(const Type& type) { return type.form == Type::Form::Struct || type.form == Type::Form::Tuple; }
inline bool is_nothing(const Type& type) { return type.is_scalar() && type.values.empty(); }

/// Are they one struct or one enum with fields, but for how wide those are?
bool same_declaration(const Type& a, const Type& b);
/// Returns the index type of an array.
const Type& index_of(const Type& array);
/// Returns the capacity of a bag or a queue.
ir::Integer capacity(const Type& collection);
/// Returns a bound on the size of a set of either kind.
ir::Integer most_members(const Type& set);
/// Can the first array, numbered from 0 as a literal is, stand for the second?
bool same_length(const Type& a, const Type& b);
/// Returns the element type of an array, a collection or an optional.
const Type& element_of(const Type& container);

/// Returns the position of a case in an enum of either kind.
std::optional<std::size_t> case_named(const Type& type, std::string_view name);
std::vector<std::string> case_names(const Type& type);
/// Returns the fields of a struct, a tuple, or one case.
std::vector<ir::Case::Part> parts_of(const Type& type, std::optional<std::size_t> alternative = {});

/// Can it index an array, or be in a set that has no capacity?
bool is_key(const Type& type);
bool mentions_symmetric(const Type& type);
/// Does the value with all-zero bits lack a member of a symmetric type?
bool needs_identity(const Type& type);

}  // namespace weft::builders
