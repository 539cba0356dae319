#include "hw/pipeline/assembly/statements.h"

#include <algorithm>

#include "base/char_cursor.h"
#include "base/spelling.h"
#include "hw/pipeline/assembly/registers.h"

namespace weft::hw::pipeline {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

bool is_register(std::string_view text) { return parse_register(Isa::Mips, text) || parse_register(Isa::RiscV, text); }

std::size_t name_length(std::string_view text) { return leading(text, is_name_character).size(); }

/// Tells `sub r4,r1,r3`, or a misspelling of it, from `subtract the offset`.
bool looks_like_code(std::string_view text) {
  text = trimmed(text.substr(0, std::min(text.find_first_of(";|"), text.find("//"))));
  for (std::size_t hash = text.find('#'); hash != std::string_view::npos; hash = text.find('#', hash + 1)) {
    if (!trimmed(text.substr(0, hash)).ends_with(',')) text = text.substr(0, hash);
  }
  if (text.substr(name_length(text)).starts_with(':')) text = trimmed(text.substr(name_length(text) + 1));
  const std::string word = lower_case(text.substr(0, name_length(text)));
  const std::string_view rest = trimmed(text.substr(word.size()));
  const std::vector<std::string> operands = split_operands(rest);
  if (word.empty() || is_register(word)) return false;
  if (word.starts_with('.')) return word.size() > 2 && is_letter(word[1]);
  if (operands.empty()) return among(word, "nop syscall ecall ret");
  if (operands.size() != static_cast<std::size_t>(std::ranges::count(rest, ',')) + 1) {
    // Without commas it could be prose, unless no operand is a word.
    return is_register(operands[0]) && std::ranges::all_of(operands, [](const std::string& operand) {
             return is_register(operand) || operand.find_first_of("0123456789(") != std::string::npos;
           });
  }
  if (operands.size() == 1) return among(word, "j b jr jal jalr call tail bc1t bc1f mfhi mflo mthi mtlo");
  return is_register(operands[0]) || is_register(operands[1]);
}

class Scanner : CharCursor {
 public:
  Scanner(const Source& source, bool semicolon_comments, std::vector<Diagnostic>& warnings)
      : CharCursor(source), semicolon_comments_(semicolon_comments), warnings_(warnings) {}

  std::vector<Statement> scan() {
    for (skip_blanks(); !at_end(); skip_blanks()) {
      if (take("\n")) {
        line_has_code_ = false;
      } else if (at("/*")) {
        const Span opening = skip(2);
        if (!take_through("*/")) throw InputError(opening, "this comment never ends");
      } else if (at("|") || (at(";") && separates())) {
        skip(1);
      } else if (at(";") || at("#") || at("//")) {
        scan_comment();
      } else {
        scan_statement();
      }
    }
    return std::move(statements_);
  }

  bool met_semicolon_comment() const { return met_semicolon_comment_; }

 private:
  static Span without_last_blanks(Span span) {
    while (span.end > span.begin && is_blank(span.text().back())) --span.end;
    return span;
  }

  void skip_blanks() {
    do skip_while([](char c) { return is_blank(c) && c != '\n'; });
    while (take(no_break_space));
  }

  bool separates() {
    const std::string_view rest = trimmed(rest_of_line().substr(1));
    if (rest.empty() || rest.starts_with('#')) return true;
    if (!line_has_code_ || !looks_like_code(rest)) {
      met_semicolon_comment_ = true;
      return false;
    }
    if (semicolon_comments_) {
      warnings_.push_back(Diagnostic::at(without_last_blanks(ahead(rest_of_line().size())),
                                         "this is read as a comment, since ';' starts others in this file"));
    }
    return !semicolon_comments_;
  }

  void scan_comment() {
    const Span comment = without_last_blanks(skip_until("\n"));
    if (line_has_code_) {
      statements_.back().comment = comment;
    } else {
      statements_.push_back({.whole = comment});
    }
  }

  void scan_statement() {
    const std::uint32_t begin = offset();
    Statement statement{.kind = Statement::Kind::Instruction, .word = skip_while(is_name_character)};
    skip_blanks();
    line_has_code_ = true;
    if (offset() > begin && take(":")) {
      statement.kind = Statement::Kind::Label;
      statement.whole = since(begin);
      statements_.push_back(statement);
      return;
    }
    if (statement.word.text().starts_with('.')) statement.kind = Statement::Kind::Directive;
    if (take("=")) {
      statement.kind = Statement::Kind::Assignment;
      skip_blanks();
    }
    const std::uint32_t rest = offset();
    skip_operands(statement.kind == Statement::Kind::Instruction);
    statement.rest = without_last_blanks(since(rest));
    statement.whole = without_last_blanks(since(begin));
    if (statement.kind == Statement::Kind::Assignment && statement.rest.text() == ".")
      statement.kind = Statement::Kind::Label;
    statements_.push_back(statement);
  }

  void skip_operands(bool of_instruction) {
    int depth = 0;
    for (char before = ' '; !at_end(); skip(1)) {
      const char c = peek();
      if (c == '\n' || c == ';' || at("//") || at("/*")) return;
      if (c == '|' && of_instruction && depth == 0) return;
      const bool marks_immediate = of_instruction && before == ',' && (peek(1) == '-' || is_name_character(peek(1)));
      if (c == '#' && !marks_immediate) return;
      if (c == '(' || c == ')') depth += c == '(' ? 1 : -1;
      if (c == '"' || c == '\'') skip_quoted();
      if (c != ' ' && c != '\t') before = c;
    }
  }

  /// Stops on the closing quote, if the line has one.
  void skip_quoted() {
    for (std::size_t end = 1; end < rest().size() && peek(end) != '\n'; end += peek(end) == '\\' ? 2 : 1) {
      if (peek(end) != peek()) continue;
      skip(end);
      return;
    }
  }

  bool semicolon_comments_;
  std::vector<Diagnostic>& warnings_;
  bool line_has_code_ = false;
  bool met_semicolon_comment_ = false;
  std::vector<Statement> statements_;
};

/// Slides and PDF files turn `-` into a dash and a blank into a no-break space.
std::string as_typed(std::string_view pasted) {
  std::string text(pasted);
  for (const std::string_view odd : std::initializer_list<std::string_view>{no_break_space, "\u2212", "\u2013"}) {
    for (std::size_t at = text.find(odd); at != std::string::npos; at = text.find(odd, at))
      text.replace(at, odd.size(), 1, odd == no_break_space ? ' ' : '-');
  }
  return text;
}

}  // namespace

std::vector<Statement> split_statements(const Source& source, std::vector<Diagnostic>& warnings) {
  Scanner scanner(source, false, warnings);
  std::vector<Statement> statements = scanner.scan();
  return scanner.met_semicolon_comment() ? Scanner(source, true, warnings).scan() : statements;
}

std::vector<std::string> split_operands(std::string_view text) {
  std::vector<std::string> operands(1);
  int depth = 0;
  bool blank = false;
  for (const char c : as_typed(text)) {
    const std::string& last = operands.back();
    const bool quoted = last == "'";
    if (!quoted && (c == ' ' || c == '\t')) {
      blank = !last.empty();
      continue;
    }
    const bool comma = !quoted && depth == 0 && c == ',';
    const bool word_follows_word =
        blank && depth == 0 && (is_name_character(last.back()) || last.back() == ')') && is_name_character(c);
    if (comma || word_follows_word || (blank && depth == 0 && is_register(last))) operands.emplace_back();
    if (!quoted && (c == '(' || c == ')')) depth += c == '(' ? 1 : -1;
    if (!comma) operands.back() += c;
    blank = false;
  }
  if (operands.back().empty()) operands.pop_back();
  return operands;
}

}  // namespace weft::hw::pipeline
