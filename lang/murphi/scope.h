#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "lang/ir/code.h"
#include "lang/text/references.h"

namespace weft::murphi {

/// What a piece of Murphi denotes: a place, or a value that is only computed.
struct Term {
  ir::Operand operand;
  /// Why it cannot be assigned to, as the end of a sentence; empty if it can.
  std::string_view fixed = "is not a variable";
  /// The variable that a write would change, aliases aside.
  const ir::Variable* owner = nullptr;
  bool is_result = false;  ///< it is the result of a function

  const ir::Place* place() const { return std::get_if<ir::Place>(&operand); }
  const ir::ExprPtr& computed() const { return std::get<ir::ExprPtr>(operand); }
  const ir::Type& type() const { return place() != nullptr ? *place()->type : *computed()->type; }
  Span span() const { return place() != nullptr ? place()->span : computed()->span; }
};

/// The variable of a `choose`, `multisetcount` or `multisetremovepred`.
struct SlotSymbol {
  const ir::Variable* variable = nullptr;
  const ir::Type* multiset = nullptr;
  Span of;
};

struct RoutineSymbol {
  const ir::Function* function = nullptr;
  const ir::Type* result = nullptr;
  /// The globals and parameters that it may change.
  std::vector<const ir::Variable*> writes;
};

using Symbol = std::variant<Term, SlotSymbol, const ir::Type*, RoutineSymbol*>;

/// The names in force. Values, types and routines hide only their own kind, but no scope may hold a name twice.
class Scopes {
 public:
  enum class Kind : std::uint8_t { Value, Type, Routine };

  /// A scope, for as long as this lives.
  class Inner {
   public:
    explicit Inner(Scopes& scopes) : scopes_(scopes) { scopes.scopes_.emplace_back(); }
    Inner(const Inner&) = delete;
    Inner& operator=(const Inner&) = delete;
    ~Inner() { scopes_.scopes_.pop_back(); }

   private:
    Scopes& scopes_;
  };

  /// From now on, every declaration and every name that is found is noted there.
  void report_to(text::References* references) { references_ = references; }
  text::References* references() const { return references_; }

  bool at_top() const { return scopes_.size() == 1; }
  void declare(Span name, Symbol symbol);
  const Symbol* find(Span name, Kind kind) const;
  /// Throws InputError if there is none.
  const Symbol& get(Span name, Kind kind) const;

 private:
  struct Entry {
    Span name;
    Symbol symbol;
  };
  std::vector<std::unordered_map<std::string_view, Entry>> scopes_{1};
  text::References* references_ = nullptr;
};

}  // namespace weft::murphi
