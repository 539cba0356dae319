#pragma once

// Expressions and statements. The trees are immutable, so front ends may share them freely.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/source.h"
#include "lang/ir/type.h"
#include "lts/description.h"

namespace weft::ir {

using lts::Flaw;

struct Expr;
struct Stmt;
struct Function;
using ExprPtr = std::shared_ptr<const Expr>;
using Block = std::vector<Stmt>;

struct Variable {
  enum class Storage : std::uint8_t {
    Global,     ///< part of the state
    Local,      ///< in words of its own in the frame
    Reference,  ///< another name for a place
    Value,      ///< an immutable scalar
  };
  std::string name;
  const Type* type = nullptr;
  Storage storage = Storage::Local;
  Bits offset = 0;          ///< the position of a Global in the state, or of a Local in its frame
  std::size_t binding = 0;  ///< the index of a Reference or a Value in its frame
  bool quiet = false;       ///< a Global that traces leave out
  bool read_only = false;   ///< nothing is written through this Reference
  Role role = Role::Plain;  ///< the role of a Global
  /// A front end's promise that this Local only keeps track of a least or greatest value, which no order can change.
  bool is_extreme = false;

  bool may_hold_ghosts() const { return role == Role::Ghost || has_ghosts(*type); }
};

/// One step into a record, an array or a multiset. A step into a multiset gives the slot, and fails if that is free.
struct Selector {
  const Type* from = nullptr;
  std::size_t field = 0;
  ExprPtr index;  ///< an index within the index type; null for a field
};

/// A front end's promise about the code that goes through a place in a channel.
struct Transfer {
  enum class Kind : std::uint8_t {
    Send,     ///< it adds the message, or fails for lack of room
    Receive,  ///< it is disabled unless such a message is there, removes it, and ignores whatever is sent later
  };
  Kind kind{};
  std::size_t message = 0;  ///< a case of the channel's Type::Form::Message
};

/// A Place is somewhere that a value is stored.
struct Place {
  const Variable* root = nullptr;
  std::vector<Selector> path;
  const Type* type = nullptr;
  Span span;
  std::shared_ptr<const Block> setup;  ///< code that runs first: a call that fills the Local for its result
  std::optional<Transfer> transfer;
};

/// A scalar is computed; anything may be taken from a place.
using Operand = std::variant<ExprPtr, Place>;

/// The values from `first` to `last` inclusive. All three are evaluated once, in this order; a zero step fails.
struct Counting {
  ExprPtr first, last, step;
};

/// The occupied slots of a multiset.
struct Slots {
  Place multiset;
};

struct Loop {
  const Variable* variable = nullptr;  ///< the variable, which also identifies the loop
  std::variant<Counting, Slots> domain;
  Span span;
  /// A front end's promise that the names of members cannot show in it: it removes one of several equal elements, or it
  /// makes the value that a variable of a Type::ranked() type stands for.
  bool ignores_names = false;

  /// Returns the greatest number of trips, if that is known beforehand.
  std::optional<Integer> trips() const;
};

// Expressions

struct Constant {
  Integer value = 0;
};
struct Name {
  const Variable* variable = nullptr;  ///< a Value
};
struct Load {
  Place place;
  bool checked = true;  ///< undefined is a failure, where otherwise it gives Type::base()
};
struct Not {
  ExprPtr operand;
};
struct Binary {
  Operator op{};
  ExprPtr left, right;
};
struct Within {
  ExprPtr operand;
  Interval values;
};
/// Evaluates `right` only if `left` does not decide.
struct Logical {
  enum class Kind : std::uint8_t { And, Or };
  Kind kind{};
  ExprPtr left, right;
};
struct Conditional {
  ExprPtr condition, then, otherwise;
};
/// Renumbers a value for another type, and fails if it has no number there.
struct Convert {
  struct Piece {
    Interval from;
    Integer shift = 0;
  };
  ExprPtr operand;
  std::vector<Piece> pieces;  ///< the pieces, in ascending order
  bool total = false;         ///< the pieces cover all that the operand can be
  Flaw flaw = Flaw::Range;
  std::string subject;  ///< the array indexed, or what the value is meant for
};
struct Quantifier {
  enum class Kind : std::uint8_t { All, Any, Sum };
  Kind kind{};
  Loop loop;
  ExprPtr body;
};
/// Tests whether two places of the same layout hold the same bits.
struct Same {
  Place left, right;
};

/// Runs statements before it evaluates `value`. Nothing may jump out of them.
struct After {
  std::shared_ptr<const Block> setup;
  ExprPtr value;
};

struct Expr {
  using Node =
      std::variant<Constant, Name, Load, Not, Binary, Within, Logical, Conditional, Convert, Quantifier, Same, After>;
  Node node;
  const Type* type = nullptr;
  Interval range;  ///< bounds on its value, which let native code drop checks
  Span span;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
  bool may_be_undefined() const { return range.lo < type->values.lo; }
};

// Statements

/// The name of a place, with the values of its indices.
struct Where {
  Place place;
};
/// A Text is words for a reader. It is evaluated only when a trace is replayed, and must have no effects.
using Text = std::vector<std::variant<std::string, Operand, Where>>;

/// Starts a Local afresh, as zeros.
struct Declare {
  const Variable* variable = nullptr;
};
/// Gives a Value its value, or a Reference its place. A Reference bound to an expression names a private copy.
struct Bind {
  const Variable* variable = nullptr;
  Operand source;
};
/// The source is evaluated before the target.
struct Assign {
  Place target;
  Operand source;
};
struct Fill {
  Place target;
  std::vector<Word> pattern;  ///< the packed value; empty for zeros
};
/// Puts a value in the first free slot.
struct Insert {
  Place multiset;
  Operand source;
  Text name;  ///< the name in an overflow's message, if the place's own will not do
};
/// Binds the parameters, from the left, and runs the body. A result comes back through a Reference.
struct Call {
  const Function* function = nullptr;
  std::vector<Operand> arguments;
};
struct If {
  struct Arm {
    ExprPtr condition;
    Block body;
  };
  std::vector<Arm> arms;
  Block otherwise;
};
struct For {
  Loop loop;
  Block body;
};
struct While {
  ExprPtr condition;
  Block body;
};
/// Leaves the function, or ends the rule.
struct Return {};
using Label = std::size_t;
/// A block that a Break can leave. Labels start at 1.
struct Scope {
  Label label = 0;
  Block body;
};
struct Break {
  Label label = 0;
};
/// Runs statements on the state before the step, in a model whose state is a pair. Nothing may jump out of them.
struct Previously {
  Block body;
};

/// The step has one outcome for each value from `first` to `last`; with none, it is abandoned.
struct Choose {
  const Variable* variable = nullptr;
  ExprPtr first, last;
};

/// Fails the step or, with a `property`, refutes that and goes on; even if the step is then abandoned.
struct Fail {
  Flaw flaw{};
  std::string name;
  Text message;
  std::optional<std::size_t> property;
  bool blames_state = false;  ///< the state was wrong before the step began
  ExprPtr reason;             ///< a condition whose value explains it
};
/// Adds to the description of the step.
struct Note {
  enum class Kind : std::uint8_t { Actor, Title, Remark, Code, Transfer, Invoke, Respond, Crash };
  /// The parts of an lts::Transfer. The Note's text is the message.
  struct Transit {
    lts::Transfer::Kind kind{};
    Text from, to;
    ExprPtr position;
  };
  Kind kind{};
  Text text;
  std::shared_ptr<const Transit> transit;
  Text actor;  ///< whose operation the last three kinds are of; see lts::OperationEvent
};
/// A front end's mark, which it replaces before the model is finished.
struct Placeholder {
  std::size_t id = 0;
};
/// The step turns out not to be enabled.
struct Abandon {};
struct Meet {
  std::size_t property = 0;  ///< a position in Model::properties
};
/// A Print has an effect only while a trace is replayed.
struct Print {
  std::variant<std::string, Operand> what;
};

struct Stmt {
  using Node = std::variant<Declare, Bind, Assign, Fill, Insert, Call, If, For, While, Return, Scope, Break, Previously,
                            Choose, Fail, Abandon, Meet, Print, Note, Placeholder>;
  Node node;
  Span span;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

/// The room that one run of a function or a rule needs.
struct Frame {
  // Locals live on the machine's stack in native code.
  static constexpr std::size_t max_bytes = std::size_t{4} << 20U;
  static constexpr std::size_t max_recursive_bytes = std::size_t{8} << 10U;

  std::size_t words = 0;
  std::size_t bindings = 0;

  std::size_t bytes() const { return words * sizeof(Word); }
};

struct Function {
  std::string name;
  std::vector<const Variable*> parameters;
  Block body;
  Frame frame;
  bool recursive = false;   ///< it may come to call itself
  bool has_result = false;  ///< it is the model's own, and its last parameter takes its value
};

}  // namespace weft::ir
