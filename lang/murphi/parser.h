#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "lang/murphi/lexer.h"
#include "lang/murphi/syntax.h"
#include "lang/text/cursor.h"

namespace weft::murphi {

/// Recursive descent over the union of CMurphi's and Rumur's grammars. Throws InputError at the first mistake.
class Parser {
 public:
  explicit Parser(const Source& source) : in_(tokenize(source), hint) {}

  std::vector<syntax::Item> model();
  /// Returns the model without the statements and items that have mistakes.
  std::vector<syntax::Item> parse_with_recovery();
  /// Parses a source that holds one expression and nothing else.
  syntax::ExprPtr lone_expression();

 private:
  using Cursor = text::Cursor;

  /// With error recovery, what `parse` fails on is skipped.
  template <class Parse>
  void part(const Parse& parse);

  // parse_items.cpp
  void recover(std::size_t start);
  void top_item(std::vector<syntax::Item>& items);
  bool declarations(std::vector<syntax::Item>& items);
  bool at_declared_names() const;
  std::vector<syntax::Name> declared_names();
  syntax::Typed typed();
  syntax::Defined defined();
  std::vector<syntax::Defined> aliases();
  syntax::Item routine();
  bool rule_item(std::vector<syntax::Item>& items);
  syntax::Rule rule();
  syntax::ExprPtr guard();
  syntax::RuleGroup rule_group();
  void body(std::vector<syntax::Item>& locals, syntax::Block& statements);
  syntax::TypePtr type();
  syntax::Type constructed_type();
  void members(syntax::Type& type);

  // parse_statements.cpp
  syntax::Block block();
  bool at_statement() const;
  bool at_property() const;
  syntax::Stmt statement();
  syntax::Stmt simple_statement();
  syntax::Stmt assignment_or_call();
  syntax::If if_statement();
  syntax::Switch switch_statement();
  syntax::Block loop_body(std::string_view keyword, Span opening);
  syntax::Property property();

  // parse_expressions.cpp
  syntax::ExprPtr expression();
  syntax::ExprPtr binary(int least_precedence);
  syntax::ExprPtr unary();
  syntax::ExprPtr postfix();
  syntax::Expr primary();
  syntax::Expr call();
  syntax::Expr quantified();
  std::vector<syntax::ExprPtr> expression_list(std::string_view closer);
  ir::Integer number() { return value_of(in_.take()); }
  std::vector<syntax::Quantifier> quantifiers();
  syntax::Quantifier slot_quantifier();
  void expect_do();
  /// Takes `end`, or `end` joined with the keyword `block`, which stands at `opening`.
  void expect_end(std::string_view block, Span opening);
  /// Is it at a call of this built-in, which the model has not declared a routine of its own for?
  bool at_builtin(std::string_view name) const;

  Cursor in_;
  std::set<std::string_view> routines_;
  bool recovers_ = false;
};

template <class Parse>
void Parser::part(const Parse& parse) {
  const std::size_t start = in_.position();
  try {
    parse();
  } catch (const InputError&) {
    if (!recovers_) throw;
    recover(start);
  }
}

}  // namespace weft::murphi
