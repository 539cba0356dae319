#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "lang/text/cursor.h"
#include "lang/weft/syntax/lexer.h"
#include "lang/weft/syntax/syntax.h"

namespace weft::weftlang {

/// Recursive descent. After a mistake it goes on at the next statement or declaration, and in the end throws
/// InputError with them all.
class Parser {
 public:
  explicit Parser(const Source& source);

  std::vector<syntax::DeclPtr> file();
  /// Returns the file without the statements and declarations that have mistakes.
  std::vector<syntax::DeclPtr> parse_with_recovery();
  syntax::ExprPtr lone_expression();

 private:
  using Cursor = text::Cursor;
  using Decl = syntax::Decl;
  using Expr = syntax::Expr;
  using ExprPtr = syntax::ExprPtr;
  enum class Within : std::uint8_t { File, Variant, Node, Spec, Block };
  enum class Ghosts : std::uint8_t { Refused, Allowed };

  /// While it lives, the end of a line means nothing, or means the end of a statement again.
  class Lines {
   public:
    Lines(Parser& parser, bool matter) : parser_(parser), outside_(std::exchange(parser.lines_matter_, matter)) {}
    Lines(const Lines&) = delete;
    Lines& operator=(const Lines&) = delete;
    ~Lines() { parser_.lines_matter_ = outside_; }

   private:
    Parser& parser_;
    bool outside_;
  };

  // parse_declarations.cpp
  std::vector<syntax::DeclPtr> declarations(Within within);
  Decl declaration(Within within);
  void modifiers(Decl& decl);
  static void check_modifiers(const Decl& decl, Span first, Within within);
  void named(Decl& decl, Within within);
  bool value_declaration(Decl& decl, Within within);
  bool type_declaration(Decl& decl);
  bool behaviour(Decl& decl, Within within);
  void handler(Decl& decl, Within within);
  void actor(Decl& decl, Within within);
  bool amendment(Decl& decl, Within within) const;
  bool property(Decl& decl);
  bool specification(Decl& decl);
  ExprPtr operation_name();
  void liveness(Decl& decl);
  bool directive(Decl& decl, Within within);
  std::vector<syntax::Typed> typed_list(std::string_view closer, Ghosts ghosts = Ghosts::Refused);
  syntax::TypePtr type();
  syntax::Type plain_type();

  // parse_statements.cpp
  template <class Parse>
  void each_line(Within within, const Parse& parse);
  bool at_end_of(Within within) const;
  void close_body(Span opening);
  void recover(std::size_t start);
  ExprPtr block();
  Expr statement();
  Expr branching();
  Expr labelled();
  Expr assertion();
  Expr invocation();
  Expr response();
  bool at_end_of_statement() const;
  bool at_keyword(std::string_view word) const;
  Expr binding();
  Expr sending();
  Expr assignment();
  ExprPtr head();
  syntax::Source source();
  syntax::Pattern pattern();
  syntax::Pattern single_pattern();
  std::vector<syntax::Pattern> pattern_list();

  // parse_expressions.cpp
  bool on_line() const { return !lines_matter_ || !in_.peek().starts_line; }
  bool accept_on_line(std::string_view text) { return on_line() && in_.accept(text); }
  ExprPtr expression() { return temporal_names_ ? formula() : binary(0); }
  ExprPtr formula();
  ExprPtr until_formula();
  bool at_temporal_operator() const;
  ExprPtr sum();
  ExprPtr binary(int least_precedence);
  Expr infix(ExprPtr left, int level);
  ExprPtr unary();
  ExprPtr postfix();
  Expr primary();
  Expr if_expression();
  Expr match_expression();
  bool at_set_literal();
  ExprPtr element();
  std::vector<ExprPtr> elements(std::string_view closer, Span opening);
  std::vector<syntax::Argument> arguments();
  void close(std::string_view closer, Span opening);
  ExprPtr finished(Expr expr, Span first) const;

  Cursor in_;
  bool lines_matter_ = true;
  std::optional<std::size_t> temporal_names_;  ///< within a formula, its position among Decl::readings
  std::size_t formula_start_ = 0;              ///< the position before which those words are operators in any case
  int missing_braces_ = 0;                     ///< how many more the file opens than closes
  std::vector<Diagnostic> errors_;
};

/// Parses statements or declarations up to a closing brace or the end of the file.
template <class Parse>
void Parser::each_line(Within within, const Parse& parse) {
  const Lines lines(*this, true);
  const Cursor::Nesting nesting(in_);
  for (in_.skip_semicolons(); !at_end_of(within); in_.skip_semicolons()) {
    const std::size_t start = in_.position();
    try {
      parse();
      if (on_line() && !in_.at(";") && !in_.at("}") && !in_.at(Token::Kind::End) && in_.previous().text != "}")
        in_.expected("the end of the line");
    } catch (const InputError& error) {
      errors_.push_back(error.errors().front());
      recover(start);
    }
  }
}

}  // namespace weft::weftlang
