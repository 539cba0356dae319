#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "lang/tla/values/arena.h"
#include "lts/state.h"

namespace weft::tla {

using lts::Word;

/// The kinds of values, in the order in which a set that mixes them is sorted.
enum class Kind : std::uint8_t {
  ModelValue,
  Boolean,
  Integer,
  String,
  Set,
  Function,  ///< also a record, a tuple or a sequence
  // The rest are lazy. They may be values of a Function, but are never in a Set or a domain.
  Closure,    ///< a set or a function that is infinite, or large, and is known by its expression
  Unread,     ///< a part of the state that has not been looked at
  UnreadSet,  ///< the same for a set, perhaps with elements added and removed
};

struct Object;

/// A value of TLA+, in one word. It does not own its Object.
class Value {
 public:
  /// Makes no value at all.
  constexpr Value() = default;
  explicit Value(const Object* object) : bits_(std::bit_cast<Word>(object)) {}
  static constexpr Value boolean(bool truth) { return from_bits((truth ? 4U : 0U) | boolean_tag); }
  static constexpr Value integer(std::int64_t number) { return from_bits((static_cast<Word>(number) << 1U) | 1U); }
  static constexpr Value from_bits(Word bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }

  explicit operator bool() const { return bits_ != 0; }
  Word bits() const { return bits_; }
  /// Is it the very same word? Equal values need not be, unless they are interned.
  bool is(Value other) const { return bits_ == other.bits_; }

  bool is_integer() const { return (bits_ & 1U) != 0; }
  bool is_object() const { return (bits_ & 3U) == 0; }
  Kind kind() const;
  bool truth() const { return is(boolean(true)); }
  std::int64_t number() const { return static_cast<std::int64_t>(bits_) >> 1U; }
  const Object* operator->() const { return std::bit_cast<const Object*>(bits_); }

  std::uint8_t flags() const;
  /// Is it lazy, or has it a lazy part?
  bool is_lazy() const;
  bool is_interned() const;
  bool is_sequence() const;
  /// Returns the elements of a Set in order, or the values of a Function in the order of its domain.
  std::span<const Value> items() const;
  std::size_t size() const;
  Value operator[](std::size_t position) const { return items()[position]; }
  /// Returns the element of a Function's domain at a position.
  Value key(std::size_t position) const;
  /// Returns the text of a String or a ModelValue.
  const std::string& text() const;

 private:
  static constexpr Word boolean_tag = 2;

  Word bits_ = 0;
};

/// The head of a value that is no integer or truth value. Its items follow it in memory.
struct Object {
  enum Flag : std::uint8_t { Interned = 1, HasUnread = 2, HasClosure = 4, Lazy = HasUnread | HasClosure };

  Kind kind{};
  std::uint8_t flags = 0;
  std::uint32_t size = 0;  ///< the number of items; for a String or a ModelValue, its rank in their order
  /// A Function has its domain here, unless that is `1..size`. Other kinds have a word of their own.
  Value domain;

  std::span<Value> items() { return {reinterpret_cast<Value*>(this + 1), size}; }
};

inline Kind Value::kind() const {
  if (is_object()) return (*this)->kind;
  return is_integer() ? Kind::Integer : Kind::Boolean;
}
inline std::uint8_t Value::flags() const { return is_object() ? (*this)->flags : std::uint8_t{Object::Interned}; }
inline bool Value::is_lazy() const { return (flags() & Object::Lazy) != 0; }
inline bool Value::is_interned() const { return (flags() & Object::Interned) != 0; }
inline bool Value::is_sequence() const { return kind() == Kind::Function && !(*this)->domain; }
inline std::span<const Value> Value::items() const {
  return {reinterpret_cast<const Value*>(operator->() + 1), size()};
}
inline std::size_t Value::size() const { return (*this)->size; }
inline Value Value::key(std::size_t position) const {
  return (*this)->domain ? (*this)->domain[position] : integer(static_cast<std::int64_t>(position) + 1);
}
inline const std::string& Value::text() const { return *std::bit_cast<const std::string*>((*this)->domain.bits()); }

/// Returns an object whose items are still to be written.
inline Object* new_object(Arena& arena, Kind kind, std::size_t size, Value domain = {}) {
  void* const room = arena.allocate(sizeof(Object) + (size * sizeof(Value)));
  return std::construct_at(static_cast<Object*>(room), Object{kind, 0, static_cast<std::uint32_t>(size), domain});
}

/// Returns the value of a Function whose items are written.
inline Value finished(Object* function) {
  for (const Value item : function->items()) function->flags |= static_cast<std::uint8_t>(item.flags() & Object::Lazy);
  return Value(function);
}

// Nothing below takes a lazy value, but as an item of a function.

/// Compares in TLC's order: by size first, and strings and model values by when they were first read.
std::strong_ordering compare_slowly(Value a, Value b);
inline std::strong_ordering compare(Value a, Value b) {
  if (a.is(b)) return std::strong_ordering::equal;
  return a.is_integer() && b.is_integer() ? a.number() <=> b.number() : compare_slowly(a, b);
}
inline bool less(Value a, Value b) { return compare(a, b) < 0; }
inline bool same(Value a, Value b) {
  return a.is(b) || (!(a.is_interned() && b.is_interned()) && compare_slowly(a, b) == 0);
}
bool same_domain(Value f, Value g);

/// Returns the position of an element in a set, or of a key in the domain of a function.
std::optional<std::size_t> find_element(Value set, Value element);
inline std::optional<std::size_t> find_key(Value function, Value key) {
  if (const Value domain = function->domain) {
    // Most domains are a range of integers, or of names in their order.
    const auto rank = [](Value each) {
      return each.is_object() ? each.size() : static_cast<std::size_t>(each.number());
    };
    const std::size_t guess = rank(key) - rank(domain[0]);
    return guess < domain.size() && domain[guess].is(key) ? guess : find_element(domain, key);
  }
  const auto position = static_cast<std::size_t>(key.number() - 1);
  return key.is_integer() && position < function.size() ? std::optional(position) : std::nullopt;
}

/// Returns the set of elements that are in order and distinct.
Value sorted_set(Arena& arena, std::span<const Value> elements);
/// Returns the set of any elements, which it reorders.
Value make_set(Arena& arena, std::span<Value> elements);
Value make_sequence(Arena& arena, std::span<const Value> items);
/// Returns a function on a set, whose items are still to be written.
Object* new_function(Arena& arena, Value domain);
/// Returns the function with these pairs of a key and a value, which it reorders. The first pair for a key counts.
Value make_function(Arena& arena, std::span<std::pair<Value, Value>> pairs);
Value make_range(Arena& arena, std::int64_t first, std::int64_t last);
Value domain_of(Arena& arena, Value function);

Value union_of(Arena& arena, Value a, Value b);
Value intersection_of(Arena& arena, Value a, Value b);
Value difference_of(Arena& arena, Value a, Value b);

/// Tells whether it is a function on strings, and not empty.
bool is_record(Value value);

}  // namespace weft::tla
