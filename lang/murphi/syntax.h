#pragma once

// A Murphi file as it is written: no name is resolved and no type checked yet.

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/source.h"
#include "lang/ir/integer.h"

namespace weft::murphi::syntax {

struct Expr;
struct Type;
struct Stmt;
struct Item;
using ExprPtr = std::unique_ptr<const Expr>;
using TypePtr = std::unique_ptr<const Type>;
using Block = std::vector<Stmt>;

/// An identifier; its text is its span's.
using Name = Span;

/// `a, b: T`
struct Typed {
  std::vector<Name> names;
  TypePtr type;
};

/// `a, b: e`, in a `const` section or an `alias`.
struct Defined {
  std::vector<Name> names;
  ExprPtr value;
};

/// `i: T`, `i := first to last by step`, or `i: multiset`.
struct Quantifier {
  Name name;
  TypePtr type;
  ExprPtr first, last, step;
  ExprPtr multiset;
};

struct Type {
  enum class Kind : std::uint8_t { Named, Boolean, Range, Enum, Scalarset, Union, Record, Array, Multiset };
  Kind kind{};
  Span span;
  std::vector<ExprPtr> numbers;  ///< the bounds, or the size
  std::vector<TypePtr> parts;    ///< the members, or the index and the element
  std::vector<Name> cases;
  std::vector<Typed> fields;
};

struct Expr {
  enum class Kind : std::uint8_t {
    Number,
    Boolean,
    Identifier,
    Field,
    Index,
    Call,
    Unary,
    Binary,
    Conditional,
    Forall,
    Exists,
    MultisetCount,
    IsUndefined,
    IsMember,
  };
  Kind kind{};
  Span span;
  std::vector<ExprPtr> operands;
  Name name;       ///< the name of a field or function, or the operator
  std::string op;  ///< the operator, in its ASCII spelling
  ir::Integer number = 0;
  std::vector<Quantifier> quantifiers;
  TypePtr type;
};

struct Assignment {
  ExprPtr target, value;
};
struct CallStatement {
  ExprPtr call;
};
struct RemoveWhere {
  Quantifier quantifier;
  ExprPtr condition;
};
struct If {
  struct Arm {
    ExprPtr condition;
    Block body;
  };
  std::vector<Arm> arms;
  Block otherwise;
};
struct Switch {
  struct Case {
    std::vector<ExprPtr> labels;
    Block body;
  };
  ExprPtr subject;
  std::vector<Case> cases;
  Block otherwise;
};
struct For {
  std::vector<Quantifier> quantifiers;
  Block body;
};
struct While {
  ExprPtr condition;
  Block body;
};
struct Alias {
  std::vector<Defined> aliases;
  Block body;
};
struct Reset {
  bool to_undefined = false;  ///< `undefine`, not `clear`
  ExprPtr target;
};
struct Error {
  std::string message;
};
struct Put {
  std::string text;
  ExprPtr value;
};
struct Return {
  ExprPtr value;
};
/// A statement or an item.
struct Property {
  enum class Kind : std::uint8_t { Assert, Assume, Cover, Liveness };
  Kind kind{};
  std::string name;
  ExprPtr condition;
};

struct Stmt {
  std::variant<Assignment, CallStatement, RemoveWhere, If, Switch, For, While, Alias, Reset, Error, Put, Return,
               Property>
      node;
  Span span;
};

struct Constants : Defined {};
struct Types : Typed {};
struct Variables : Typed {};

struct Routine {
  struct Parameters : Typed {
    bool by_reference = false;
  };
  Name name;
  std::vector<Parameters> parameters;
  TypePtr result;
  std::vector<Item> declarations;
  Block body;
  Span end;
};
struct Rule {
  bool is_start = false;
  std::string name;
  ir::Integer priority = 0;
  ExprPtr guard;
  std::vector<Item> declarations;
  Block body;
};
/// A `ruleset`, a `choose` or an `alias` around rules.
struct RuleGroup {
  std::vector<Quantifier> quantifiers;
  std::vector<Defined> aliases;
  std::vector<Item> items;
};

struct Item {
  std::variant<Constants, Types, Variables, Routine, Rule, RuleGroup, Property> node;
  Span span;  ///< the span of its first word
  Span whole;
};

}  // namespace weft::murphi::syntax
