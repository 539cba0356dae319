#pragma once

// How a System puts its states, steps and faults into words. The explorer only passes these on.

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace weft::explorer {

/// Where in the user's model something stands.
struct Origin {
  std::string file;
  unsigned line = 0;

  bool operator==(const Origin&) const = default;
};

/// A value as a tree.
struct Datum {
  enum class Kind : std::uint8_t {
    Scalar,
    None,    ///< an empty optional
    Record,  ///< `scalar` is the name of its type, if it is written with one
    Tuple,
    Case,  ///< of an enum with fields; `scalar` is its name
    Array,
    Queue,
    Multiset,  ///< or a set
  };
  /// Undefined, a truth value, an integer of either sign, or a name.
  using Scalar = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, std::string>;

  std::string label;  ///< its name, field or index within the parent
  Kind kind = Kind::Scalar;
  Scalar scalar;
  std::vector<Datum> parts;
  bool quiet = false;  ///< the steps tell of its changes in their own words

  bool operator==(const Datum&) const = default;
};

/// The value on one line: `3`, `{kind: Ack, to: Node_1}`.
std::string to_string(const Datum& datum);

struct StepDescription {
  std::string rule;
  std::vector<Datum> arguments;
  Origin origin;
  std::string output;  ///< what the model printed during the step
  std::string actor;
  std::string title;                 ///< in place of the rule and its arguments
  std::vector<std::string> remarks;  ///< `sends Reply to Site[1]`
};

/// `grant(n: Node_1)`
std::string to_string(const StepDescription& step);

/// The ways in which a model can be wrong.
enum class Flaw : std::uint8_t {
  Invariant,
  Assertion,
  Error,
  UndefinedRead,
  Range,
  Index,
  Overflow,
  Misuse,
  Other,
  DataRace,
  Final,
  Deadlock,
  Liveness,
  Cover,
};

constexpr std::size_t flaw_kinds = static_cast<std::size_t>(Flaw::Cover) + 1;

/// As scripts know it: `undefined-read`.
std::string_view name_of(Flaw flaw);

struct FlawDescription {
  Flaw kind = Flaw::Other;
  std::string name;  ///< of the property or assertion, if it has one
  std::string message;
  Origin origin;
};

}  // namespace weft::explorer
