#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ir/build.h"
#include "lang/ir/model.h"
#include "lang/murphi/scope.h"
#include "lang/murphi/syntax.h"
#include "lang/text/definition.h"

namespace weft::murphi {

/// Resolves names, checks types and writes the IR, in one pass: Murphi declares everything before its use.
class Lowering {
 public:
  Lowering(ir::Model& model, std::span<const text::Definition> definitions)
      : model_(model), build_(model.types), definitions_(definitions) {}

  /// Throws InputError with every mistake in a statement, up to the first one in a declaration.
  void lower(std::span<const syntax::Item> items);
  /// Goes on past every mistake, so the model that it leaves is of no use.
  text::References resolve_names(std::span<const syntax::Item> items);

 private:
  using Storage = ir::Variable::Storage;

  /// What becomes of an undefined value.
  enum class Undefined : std::uint8_t {
    Fails,
    Compares,  ///< if it is a scalarset or a union
    Copies,    ///< if it is stored in a variable; from a function, only if it is no number or truth value
    Passes,
  };

  // lower_items.cpp
  void items(std::span<const syntax::Item> items, ir::Block& setup);
  void item(const syntax::Constants& constants, Span span, ir::Block& setup);
  void item(const syntax::Types& types, Span span, ir::Block& setup);
  void item(const syntax::Variables& variables, Span span, ir::Block& setup);
  void item(const syntax::Routine& routine, Span span, ir::Block& setup);
  void item(const syntax::Rule& rule, Span span, ir::Block& setup);
  void item(const syntax::RuleGroup& group, Span span, ir::Block& setup);
  void item(const syntax::Property& property, Span span, ir::Block& setup);
  ir::ExprPtr redefined(syntax::Name name, const ir::ExprPtr& written);
  void check_definitions() const;
  void refuse_choose(Span span, std::string_view what) const;
  bool state_changed_since(std::size_t mark) const;

  // lower_types.cpp
  const ir::Type& type(const syntax::Type& written, std::string_view name = {});
  ir::Type& new_type(const syntax::Type& written);
  ir::Type& enumeration(const syntax::Type& written);
  ir::Type& record(const syntax::Type& written);
  const ir::Type& scalar_type(const syntax::Type& written);
  ir::Integer size(const syntax::Expr& written);
  bool equivalent(const ir::Type& a, const ir::Type& b, Span where);
  bool compatible(const ir::Type& a, const ir::Type& b, Span where);
  const ir::Type& common_type(const ir::Type& a, const ir::Type& b, Span where);

  // lower_terms.cpp
  Term term(const syntax::Expr& expr, Undefined undefined = Undefined::Fails);
  Term identifier(const syntax::Expr& expr) const;
  Term field(const syntax::Expr& expr);
  Term element(const syntax::Expr& expr);
  ir::Place slot(ir::Place multiset, const syntax::Expr& index, Span span);
  const SlotSymbol* as_slot(const syntax::Expr& expr) const;
  Term function_result(const syntax::Expr& expr);
  ir::Call call(const syntax::Expr& expr, const RoutineSymbol& routine);
  ir::Operand argument(const syntax::Expr& expr, const ir::Variable& parameter, const RoutineSymbol& routine);
  ir::Operand source(const syntax::Expr& expr, const ir::Type& type, std::string subject, Undefined undefined);
  ir::Operand source(const Term& from, const ir::Type& type, std::string subject, Undefined undefined);
  bool is_undefined_literal(const syntax::Expr& expr) const;
  ir::Place target(const Term& term);
  static ir::Place multiset(const ir::Operand& operand, Span span);
  ir::Place temporary(const ir::Type& type, Span span);
  static ir::Place prepared(ir::Place temporary, ir::Block steps);

  // lower_expressions.cpp
  static ir::ExprPtr value(const Term& term, Undefined undefined = Undefined::Fails);
  ir::ExprPtr condition(const syntax::Expr& expr);
  static ir::ExprPtr condition(const Term& term);
  static ir::ExprPtr number(const Term& term);
  ir::ExprPtr constant(const syntax::Expr& expr);
  ir::ExprPtr literal(const syntax::Expr& expr);
  ir::ExprPtr unary(const syntax::Expr& expr);
  ir::ExprPtr binary(const syntax::Expr& expr);
  ir::ExprPtr equality(ir::Operator op, const Term& left, const Term& right, Span span);
  ir::ExprPtr slot_equality(ir::Operator op, const syntax::Expr& expr);
  Term conditional(const syntax::Expr& expr, Undefined undefined);
  ir::ExprPtr quantified(const syntax::Expr& expr, std::size_t from);
  ir::ExprPtr is_undefined(const syntax::Expr& expr);
  ir::ExprPtr is_member(const syntax::Expr& expr);
  /// Declares its variable in the current scope.
  ir::Loop loop(const syntax::Quantifier& quantifier);
  ir::Loop slot_loop(syntax::Name name, const Term& of);
  ir::Counting counting(const syntax::Quantifier& quantifier);

  // lower_statements.cpp
  ir::Block block(const syntax::Block& statements);
  void append(const syntax::Block& statements, ir::Block& out);
  void statement(const syntax::Assignment& assignment, Span span, ir::Block& out);
  void statement(const syntax::CallStatement& statement, Span span, ir::Block& out);
  void statement(const syntax::RemoveWhere& removal, Span span, ir::Block& out);
  void statement(const syntax::If& choice, Span span, ir::Block& out);
  void statement(const syntax::Switch& choice, Span span, ir::Block& out);
  void statement(const syntax::For& each, Span span, ir::Block& out);
  void statement(const syntax::While& repeat, Span span, ir::Block& out);
  void statement(const syntax::Alias& alias, Span span, ir::Block& out);
  void statement(const syntax::Reset& reset, Span span, ir::Block& out);
  static void statement(const syntax::Error& error, Span span, ir::Block& out);
  void statement(const syntax::Put& put, Span span, ir::Block& out);
  void statement(const syntax::Return& exit, Span span, ir::Block& out);
  void statement(const syntax::Property& property, Span span, ir::Block& out);
  ir::Stmt multiset_statement(const syntax::Expr& call, bool adds);
  std::vector<ir::Bind> aliases(std::span<const syntax::Defined> aliases);

  ir::Stmt unless(ir::ExprPtr condition, ir::Stmt action) const;

  void warn(Span span, std::string message);

  ir::Model& model_;
  ir::Builder build_;
  std::span<const text::Definition> definitions_;
  std::vector<std::string> constants_;  ///< the constants at the top level
  Scopes scopes_;
  std::deque<RoutineSymbol> routines_;
  std::map<const ir::Type*, std::vector<syntax::Name>> field_names_;
  std::vector<Diagnostic> errors_;

  ir::Frame frame_;                          ///< the frame of the current routine, rule or group
  std::vector<ir::Binder> binders_;          ///< the binders of the groups around it
  const RoutineSymbol* routine_ = nullptr;   ///< the current routine
  bool recurses_ = false;                    ///< that routine calls itself
  std::vector<const ir::Variable*> writes_;  ///< the owner of every write lowered so far
  std::optional<Span> reversible_loop_;      ///< the first loop that Rumur might run backwards
  bool beyond_rumur_ = false;                ///< the model uses what only CMurphi has
};

}  // namespace weft::murphi
