#pragma once

// How a System puts its states, steps and faults into words. The explorer only passes these on.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lts/state.h"

namespace weft::lts {

/// A place in the source of the user's model.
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
    Case,  ///< a case of an enum with fields; `scalar` is its name
    Array,
    Queue,
    Multiset,  ///< a multiset or a set
  };
  /// A Scalar is undefined, a truth value, an integer of either sign, or a name.
  using Scalar = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, std::string>;

  std::string label;  ///< its name, field or index within the parent; in an Array, the text of its key
  Kind kind = Kind::Scalar;
  Scalar scalar;
  std::vector<Datum> parts;
  bool quiet = false;     ///< the steps tell of its changes in their own words
  bool is_mutex = false;  ///< its value names the thread that holds it
  bool is_case = false;   ///< a Case, or a Scalar that is one without fields among others that have some
  bool is_set = false;    ///< a Multiset that can hold nothing twice
  bool is_tla = false;  ///< it is written as TLA+ does: a Queue is a sequence or tuple, and an Array any other function
  bool is_string = false;   ///< a name that is written in quotes
  std::uint8_t somes = 0;   ///< the number of optionals that it stands in
  std::vector<Datum> keys;  ///< the keys of an Array, one for each part

  bool is_undefined() const { return kind == Kind::Scalar && std::holds_alternative<std::monostate>(scalar); }
  /// Does each part have a path of its own?
  bool has_paths() const { return kind == Kind::Record || kind == Kind::Array; }
  bool operator==(const Datum&) const = default;
};

/// Returns the value on one line: `3`, `{kind: Ack, to: Node_1}`.
std::string to_string(const Datum& datum);

/// Returns the name of a part: `path.field` or `path[key]`.
std::string path_to(const std::string& path, const Datum& whole, const Datum& part);

/// What a step does to one message.
struct Transfer {
  enum class Kind : std::uint8_t {
    Send,
    Receive,
    Read,  ///< received, but it stays in a persistent network
    Lose,
    Repeat,
  };
  Kind kind{};
  std::string from;
  std::string to;
  std::string message;
  std::optional<std::size_t> position;  ///< the position of a lost or repeated message in an ordered channel
};

/// The start or the end of an operation of a linearizable object.
struct OperationEvent {
  enum class Kind : std::uint8_t { Invoke, Respond, Crash };
  Kind kind{};
  std::string actor;
  std::string text;  ///< the call, or the result if there is one
};

struct StepDescription {
  std::string rule;
  std::vector<Datum> arguments;
  Origin origin;
  std::string output;  ///< what the model printed during the step
  std::string actor;
  std::string title;                 ///< a text in place of the rule and its arguments
  std::vector<std::string> remarks;  ///< notes such as `sends Reply to Site[1]`
  std::string code;                  ///< a thread's statement: the title without its line
  std::vector<Transfer> transfers;
  std::vector<OperationEvent> operations;
};

/// The status of a node or a thread in one state.
struct ActorStatus {
  enum class Status : std::uint8_t { Running, Blocked, Done, Crashed };
  std::string actor;
  bool is_thread = false;
  Status status = Status::Running;  ///< only a thread is ever Blocked or Done
  Origin next;                      ///< the place of a thread's next statement
  std::string code;
  std::vector<std::string> locks;  ///< the locks that it holds
};

/// A rule, and the ids of its steps.
struct RuleDescription {
  std::string name;  ///< a name such as `Site.request`
  Origin origin;
  std::uint32_t first_step = 0;
  std::uint32_t steps = 0;
};

/// A variable, or the same field of all elements of an array: `Site[*].clock`.
struct VariableDescription {
  std::string name;
  std::uint64_t bits = 0;              ///< the width of an element, which lies within a word or starts one
  std::vector<std::uint64_t> offsets;  ///< the offset of each element, in bits
  std::function<Datum(StateView state, std::uint64_t offset)> describe;
};

/// Returns the step's title, or else its rule and arguments: `grant(n: Node_1)`.
std::string to_string(const StepDescription& step);
/// Returns the same after the name of the actor: `Site[0] request`.
std::string with_actor(const StepDescription& step);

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
  Step,
  Refinement,
  Linearizability,
  Assumption,
};

constexpr std::size_t flaw_kinds = static_cast<std::size_t>(Flaw::Assumption) + 1;

/// Is it judged on a completed step, by its two states?
constexpr bool is_of_a_specification(Flaw flaw) { return flaw >= Flaw::Step && flaw <= Flaw::Linearizability; }

/// Returns the name that scripts know it by, such as `undefined-read`.
std::string_view name_of(Flaw flaw);

struct FlawDescription {
  Flaw kind = Flaw::Other;
  std::string name;  ///< the name of the property or assertion, if it has one
  std::string message;
  Origin origin;
  Origin clause;                      ///< the place of the part of a condition that decides it
  std::vector<std::string> evidence;  ///< the variables that this part read
};

}  // namespace weft::lts
