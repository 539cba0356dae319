#pragma once

// The finite types, and how their values are packed.
//
// A scalar is stored as its distance from Type::base(), so all-zero bits mean undefined, or the least value if the type
// has no undefined, or an empty multiset. A type of up to 64 bits never straddles a word. A wider one starts at a word
// boundary, and shares only the unused top of its last word. Gaps stay zero, so equal values have equal bits.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "lang/ir/integer.h"
#include "lts/state.h"

namespace weft::ir {

using lts::Word;

/// A size or an offset in bits.
using Bits = std::uint64_t;
using lts::word_bits;

constexpr Word low_mask(Bits bits) { return bits >= word_bits ? ~Word{0} : (Word{1} << bits) - 1; }

struct Type;

/// What a change to a part of the state counts for.
enum class Role : std::uint8_t {
  Plain,
  Ghost,    ///< nothing: it has no say in rest or fairness
  Private,  ///< a turn of a thread, which may yet be spinning: its position, its locals, what it has seen of memory
};

struct Field {
  std::string name;
  const Type* type = nullptr;
  Bits offset = 0;
  bool quiet = false;  ///< see lts::Datum
  Role role = Role::Plain;
};

/// One alternative of a tagged record. Cases share the record's fields where their types agree.
struct Case {
  struct Part {
    std::string name;
    std::size_t field = 0;
    Role role = Role::Plain;
  };
  std::string name;
  std::vector<Part> parts;
};

struct Type {
  enum class Kind : std::uint8_t { Boolean, Range, Enum, Scalarset, Union, Record, Array, Multiset };

  /// What a front end built from the kinds. It matters to how a value is shown, and to nothing in an engine.
  enum class Form : std::uint8_t {
    Plain,
    Numbered,  ///< a scalarset whose members go by their numbers
    Struct,
    Tuple,
    Tagged,     ///< a record whose first field says which of the `alternatives` it is; unused fields are zero
    Optional,   ///< tagged: none, or some
    Instance,   ///< tagged: a kind of thread, and its index
    Message,    ///< tagged: what a channel carries
    Queue,      ///< a record of a size and an array; unused elements are zero
    Map,        ///< a record around a table by `key`
    Set,        ///< a Map to booleans
    SparseSet,  ///< a multiset without repeats; each Insert is all that an If does when its value is not there
  };

  Kind kind = Kind::Range;
  Form form = Form::Plain;
  std::string name;        ///< its name; empty if it was never given one
  std::size_t serial = 0;  ///< its position in the order of declaration
  Bits bits = 0;
  bool is_mutex = false;  ///< see lts::Datum

  // Scalars. All but ranges count from zero; a union numbers its members' values one member after another.
  Interval values;
  bool undefinable = false;  ///< it has one more value, below the least
  std::vector<std::string> cases;
  std::vector<const Type*> members;

  std::vector<Field> fields;
  std::vector<Case> alternatives;
  /// A table by a scalar is an array; by a struct or a tuple, a table by its first field of tables by the rest; by a
  /// tagged value, a record with a table for each case. So its indices are identities wherever the key's parts are.
  const Type* key = nullptr;
  const Type* mapped = nullptr;  ///< what a table holds; for a range, see ranked()

  // Arrays and multisets. A multiset is an array of slots, each a record of a value and whether it is there.
  const Type* index = nullptr;
  const Type* element = nullptr;

  bool is_scalar() const { return kind < Kind::Record; }
  bool is_tagged() const { return form >= Form::Tagged && form <= Form::Message; }
  bool is_wide() const { return bits > word_bits; }
  std::size_t words() const { return (bits + word_bits - 1) / word_bits; }
  /// Returns the number of bits that it uses of its last word.
  Bits tail_bits() const { return bits == 0 ? 0 : ((bits - 1) % word_bits) + 1; }

  /// Returns the value stored as zero, which stands for undefined if the type has that.
  Integer base() const { return values.lo - (undefinable ? 1 : 0); }

  /// Returns the type of what this range numbers, if any: a multiset's elements, by their places in a list, or all the
  /// values of a set or an array type. A loop over slots with such a variable only fills that list. The order shows
  /// only in a counting loop with such a variable.
  const Type* ranked() const { return kind == Kind::Range ? mapped : nullptr; }

  std::size_t length() const { return static_cast<std::size_t>(index->values.size()); }
  /// Returns the number of elements in a word, for elements that are not wide.
  std::size_t elements_per_word() const { return element->bits == 0 ? ~std::size_t{0} : word_bits / element->bits; }
  Bits element_offset(std::size_t position) const;
  const Field& slot_value() const { return element->fields[0]; }
  const Field& slot_occupied() const { return element->fields[1]; }
};

/// The members of a union, or else the type itself, each with the first of its values in `type`.
struct Member {
  const Type* type = nullptr;
  Integer first = 0;

  Interval values() const { return {first, first + type->values.size() - 1}; }
};
std::vector<Member> members_of(const Type& type);

/// Returns the type's name, or else how it would be written.
std::string to_string(const Type& type);

/// Tells whether there is a multiset anywhere in the type.
bool has_multiset(const Type& type);
/// Tells whether there is a ghost field anywhere in the type, or in the members of a set in it.
bool has_ghosts(const Type& type);

/// This is thrown for a type that cannot be packed. The front end adds where it was written.
class TypeTooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Makes types and keeps them alive.
class Types {
 public:
  static constexpr Bits max_bits = Bits{1} << 22U;

  explicit Types(bool undefinable);
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  const Type& boolean() const { return *boolean_; }
  /// Returns the type of arithmetic, which is never stored.
  const Type& integer() const { return *integer_; }

  Type& range(Interval values);
  Type& enumeration(std::vector<std::string> cases);
  /// Makes a scalarset. It is always undefinable, so that zero bits name no member.
  Type& scalarset(Integer size);
  /// Makes a union of enums and scalarsets, which it puts in the order of their declaration.
  Type& union_of(std::vector<const Type*> members);
  Type& record(std::vector<Field> fields);
  /// Returns a record with one more field, in words of its own after the others, which stay where they are.
  Type& appended(const Type& record, Field field);
  Type& array(const Type& index, const Type& element);
  Type& multiset(Integer capacity, const Type& element);
  Type& add(Type type);

 private:
  Type& scalar(Type::Kind kind, Interval values, bool undefinable);

  bool undefinable_;
  std::deque<Type> types_;
  const Type* boolean_;
  const Type* integer_;
  const Type* flag_;
};

}  // namespace weft::ir
