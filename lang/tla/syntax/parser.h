#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lang/text/cursor.h"
#include "lang/tla/syntax/lexer.h"
#include "lang/tla/syntax/operators.h"
#include "lang/tla/syntax/tree.h"

namespace weft::tla::syntax {

/// Reads one outermost module into a File, by recursive descent.
class Parser : text::Cursor {
 public:
  Parser(File& file, std::vector<std::uint32_t> columns, std::vector<Token> tokens);

  const Module& module();

 private:
  // Both are low enough for the stack of a sanitized build. A chain such as `a + b + c` adds only to the height.
  static constexpr std::size_t max_depth = 500;
  static constexpr std::size_t max_height = 1000;

  /// Counts a level of the parser's recursion for as long as it lives.
  class Descent {
   public:
    explicit Descent(Parser& parser);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --depth_; }

   private:
    std::size_t& depth_;
  };

  using Nodes = std::vector<const Node*>;
  /// An operator that waits for the operand to its right.
  struct Pending {
    const Operator* precedence = nullptr;
    const Token* token = nullptr;
  };

  // parse_units.cpp
  void unit();
  void add_unit(Declaration& unit);
  Declaration& declare(Declaration::Kind kind, const Token& name);
  Declaration& declare_name(Declaration::Kind kind);
  Declaration& signature(Declaration::Kind kind);
  std::vector<Declaration*> signatures(Declaration::Kind kind);
  Declaration& definition();
  Declaration& definition_head();
  void instance(Declaration& declaration);
  Declaration& statement(Declaration::Kind kind);

  // parse_proofs.cpp
  Declaration& theorem();
  bool at_definition(std::size_t ahead = 0) const;
  const Node* claim();
  void hypothesis();
  void proof(std::int64_t outer_level);
  void step(std::int64_t level);
  void facts();

  // parse_expressions.cpp
  const Node* expression() { return expression(Pending{}); }
  const Node* expression(Pending left);
  bool binds_tighter(Pending left, const Operator& right) const;
  const Node* infix(Span first, const Node* left);
  const Node* operand(Pending left);
  const Node* junction_list();
  const Node* primary();
  const Node* number();
  Node name();
  Part part();
  const Node* argument();
  Nodes expressions();
  const Node* field();
  const Node* key();

  // parse_forms.cpp
  const Node* keyword_form();
  const Node* conditional();
  const Node* cases();
  const Node* let();
  const Node* quantifier();
  const Node* lambda();
  const Node* fairness();
  const Node* braces();
  const Node* brackets();
  const Node* record(Span first, Op op, std::string_view separator);
  const Node* except(Span first, const Node* function);
  const Node* tuple();
  Binder pattern();
  std::vector<Binder> binders(bool need_sets);
  bool at_binder() const;
  bool at_function() const;

  // parser.cpp
  /// Does the next token lie to the right of the bullet of the innermost junction list?
  bool in_item() const { return columns_[std::min(position(), columns_.size() - 1)] > bullet_column_; }
  const Operator* operator_at(std::size_t ahead = 0) const;
  bool at(Fixity fixity, std::size_t ahead = 0) const;
  bool at_any(std::string_view words, std::size_t ahead = 0) const;
  bool accept_any(std::string_view words);
  /// Returns how far ahead the bracket at `ahead` closes, or `mark` stands directly within it.
  std::size_t end_of_brackets(std::size_t ahead, std::string_view mark = {}) const;
  const Node* add(Node node);
  const Node* form(Op op, Span first, Nodes operands, std::vector<Binder> binders = {});
  const Node* application(const Token& symbol, std::string name, Span first, Nodes arguments);
  const Node* refused(Span first, std::string reason);
  using Cursor::at;

  File& file_;
  Module* module_ = nullptr;
  std::vector<std::uint32_t> columns_;
  std::uint32_t bullet_column_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace weft::tla::syntax
