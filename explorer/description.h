#pragma once

// How a System puts its states, steps and faults into words. The explorer only passes these on.

#include <cstdint>
#include <string>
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
  enum class Kind : std::uint8_t { Scalar, Record, Array, Multiset };
  /// Undefined, a truth value, an integer of either sign, or a name.
  using Scalar = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, std::string>;

  std::string label;  ///< its name, field or index within the parent
  Kind kind = Kind::Scalar;
  Scalar scalar;
  std::vector<Datum> parts;

  bool operator==(const Datum&) const = default;
};

/// The value on one line: `3`, `{kind: Ack, to: Node_1}`.
std::string to_string(const Datum& datum);

struct StepDescription {
  std::string rule;
  std::vector<Datum> arguments;
  Origin origin;
  std::string output;  ///< what the model printed during the step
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
  Other,
  Deadlock,
  Liveness,
  Cover,
};

struct FlawDescription {
  Flaw kind = Flaw::Other;
  std::string name;  ///< of the property or assertion, if it has one
  std::string message;
  Origin origin;
};

}  // namespace weft::explorer
