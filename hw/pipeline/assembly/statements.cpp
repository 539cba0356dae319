#include "hw/pipeline/assembly/statements.h"

#include <algorithm>
#include <cctype>

#include "base/spelling.h"
#include "hw/pipeline/assembly/registers.h"
#include "hw/pipeline/assembly/spelling.h"

namespace weft::hw::pipeline {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

bool is_register(std::string_view text) { return parse_register(Isa::Mips, text) || parse_register(Isa::RiscV, text); }

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_name_character) - text.begin();
}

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
  if (word.starts_with('.')) return word.size() > 2 && std::isalpha(static_cast<unsigned char>(word[1])) != 0;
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

class Scanner {
 public:
  Scanner(const Source& source, bool semicolon_comments, std::vector<Diagnostic>& warnings)
      : source_(source), text_(source.text()), semicolon_comments_(semicolon_comments), warnings_(warnings) {}

  std::vector<Statement> scan() {
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
      if (text_[at_] == '\n') {
        ++at_;
        line_has_code_ = false;
      } else if (ahead().starts_with("/*")) {
        skip_block_comment();
      } else if (text_[at_] == '|' || (text_[at_] == ';' && separates())) {
        ++at_;
      } else if (text_[at_] == ';' || text_[at_] == '#' || ahead().starts_with("//")) {
        scan_comment();
      } else {
        scan_statement();
      }
    }
    return std::move(statements_);
  }

  bool met_semicolon_comment() const { return met_semicolon_comment_; }

 private:
  std::string_view ahead() const { return text_.substr(at_); }
  std::string_view rest_of_line() const { return ahead().substr(0, ahead().find('\n')); }

  Span span(std::size_t begin, std::size_t end) const {
    while (end > begin && std::isspace(static_cast<unsigned char>(text_[end - 1])) != 0) --end;
    return {&source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  void skip_blanks() {
    while (at_ < text_.size() && text_[at_] != '\n') {
      if (ahead().starts_with(no_break_space)) {
        at_ += no_break_space.size();
      } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
        ++at_;
      } else {
        return;
      }
    }
  }

  void skip_block_comment() {
    const std::size_t end = text_.find("*/", at_ + 2);
    if (end == std::string_view::npos) throw InputError(span(at_, at_ + 2), "this comment never ends");
    at_ = end + 2;
  }

  bool separates() {
    const std::string_view rest = trimmed(rest_of_line().substr(1));
    if (rest.empty() || rest.starts_with('#')) return true;
    if (!line_has_code_ || !looks_like_code(rest)) {
      met_semicolon_comment_ = true;
      return false;
    }
    if (semicolon_comments_) {
      warnings_.push_back(Diagnostic::at(span(at_, at_ + rest_of_line().size()),
                                         "this is read as a comment, since ';' starts others in this file"));
    }
    return !semicolon_comments_;
  }

  void scan_comment() {
    const Span comment = span(at_, at_ + rest_of_line().size());
    at_ += rest_of_line().size();
    if (line_has_code_) {
      statements_.back().comment = comment;
    } else {
      statements_.push_back({.whole = comment});
    }
  }

  void scan_statement() {
    const std::size_t begin = at_;
    at_ += name_length(ahead());
    Statement statement{.kind = Statement::Kind::Instruction, .word = span(begin, at_)};
    skip_blanks();
    line_has_code_ = true;
    if (ahead().starts_with(':') && at_ > begin) {
      statement.kind = Statement::Kind::Label;
      statement.whole = span(begin, ++at_);
      statements_.push_back(statement);
      return;
    }
    if (statement.word.text().starts_with('.')) statement.kind = Statement::Kind::Directive;
    if (ahead().starts_with('=')) {
      statement.kind = Statement::Kind::Assignment;
      ++at_;
      skip_blanks();
    }
    const std::size_t rest = at_;
    skip_operands(statement.kind == Statement::Kind::Instruction);
    statement.rest = span(rest, at_);
    statement.whole = span(begin, at_);
    if (statement.kind == Statement::Kind::Assignment && statement.rest.text() == ".")
      statement.kind = Statement::Kind::Label;
    statements_.push_back(statement);
  }

  void skip_operands(bool of_instruction) {
    int depth = 0;
    for (char before = ' '; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '\n' || c == ';' || ahead().starts_with("//") || ahead().starts_with("/*")) return;
      if (c == '|' && of_instruction && depth == 0) return;
      const bool marks_immediate = of_instruction && before == ',' && is_name_or_sign(at_ + 1);
      if (c == '#' && !marks_immediate) return;
      if (c == '(' || c == ')') depth += c == '(' ? 1 : -1;
      if (c == '"' || c == '\'') skip_quoted();
      if (c != ' ' && c != '\t') before = c;
    }
  }

  bool is_name_or_sign(std::size_t at) const {
    return at < text_.size() && (text_[at] == '-' || is_name_character(text_[at]));
  }

  /// Stops on the closing quote, if the line has one.
  void skip_quoted() {
    for (std::size_t end = at_ + 1; end < text_.size() && text_[end] != '\n'; end += text_[end] == '\\' ? 2 : 1) {
      if (text_[end] != text_[at_]) continue;
      at_ = end;
      return;
    }
  }

  const Source& source_;
  std::string_view text_;
  bool semicolon_comments_;
  std::vector<Diagnostic>& warnings_;
  std::size_t at_ = 0;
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
