// Says what the translation of an algorithm must hold, and in which order.

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "lang/tla/pluscal/algorithm.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::syntax::pluscal {
namespace {

/// Does a step end somewhere within the statement?
bool ends_step(const Statement& statement) {
  const auto ends = [](const Statement& inner) { return inner.label || ends_step(inner); };
  return among(statement.keyword.text, "goto call return while") ||
         std::ranges::any_of(statement.branches, [&](const Block& block) { return std::ranges::any_of(block, ends); });
}

class GistWriter {
 public:
  GistWriter(const Algorithm& algorithm, const Choices& choices) : algorithm_(algorithm), choices_(choices) {}

  Gist write() && {
    gist_.definitions = algorithm_.definitions;
    gist_.is_in_order = !choices_.adds_labels || algorithm_.procedures.empty();
    write_start();
    for (const Routine& procedure : algorithm_.procedures) write_routine(procedure, "Error");
    for (const Routine& process : algorithm_.processes) write_routine(process, "Done");
    if (algorithm_.processes.empty()) write_routine(algorithm_.main, "Done");
    if (!algorithm_.main.fairness.empty()) gist_.fairness.emplace("WF_ Next", algorithm_.main.name.span);
    return std::move(gist_);
  }

 private:
  static constexpr std::size_t no_step = -1;

  Tokens& output() { return step_ == no_step ? gist_.start : gist_.steps[step_]; }

  /// Adds words that the translator writes for what is at `place`.
  void add(std::string_view words, const Token& place) {
    for (const std::string_view word : split(words))
      output().push_back({Token::Kind::Keyword, std::string(word), place.span});
  }

  void add(const Tokens& tokens) { output().insert(output().end(), tokens.begin(), tokens.end()); }

  void add_value(const Binding& variable) {
    if (variable.value.empty()) add("defaultInitValue", variable.name);
    add(variable.value);
  }

  void write_start() {
    for (const Routine& process : algorithm_.processes) {
      if (&process != algorithm_.processes.data()) add("\\union", process.name);
      if (!process.identity.is_choice) add("{", process.name);
      add(process.identity.value);
      if (!process.identity.is_choice) add("}", process.name);
    }
    declare(algorithm_.main.variables, {});
    for (const Routine& procedure : algorithm_.procedures) {
      Tokens all;
      if (!algorithm_.processes.empty()) all.push_back({Token::Kind::Identifier, "ProcSet", procedure.name.span});
      declare(procedure.parameters, all);
      declare(procedure.variables, all);
    }
    for (const Routine& process : algorithm_.processes)
      declare(process.variables, process.identity.is_choice ? process.identity.value : Tokens());
  }

  /// `owners` is the set of processes that each have such variables, if there is one.
  void declare(const std::vector<Binding>& variables, const Tokens& owners) {
    for (const Binding& variable : variables) {
      add({variable.name});
      add(variable.is_choice ? "\\in" : "=", variable.name);
      if (!owners.empty()) {
        if (!variable.is_choice) add("self \\in", variable.name);
        add(owners);
        add(variable.is_choice ? "->" : "|->", variable.name);
      }
      add_value(variable);
    }
  }

  void write_routine(const Routine& routine, std::string_view last) {
    routine_ = &routine;
    if (is_process() && !routine.fairness.empty())
      gist_.fairness.emplace(routine.fairness + " " + routine.name.text, routine.name.span);
    if (!has_labels()) begin_step();
    if (!choices_.has_pc) add(is_process() ? routine.name.text : "Next", routine.name);
    write_block(routine.body, Token{Token::Kind::Identifier, std::string(last), routine.name.span});
  }

  bool is_process() const { return !routine_->identity.value.empty(); }
  bool has_labels() const { return choices_.has_pc && !choices_.adds_labels; }

  void begin_step() {
    step_ = gist_.steps.size();
    gist_.steps.emplace_back();
  }

  void jump(const std::optional<Token>& label) {
    if (!label || !has_labels()) return;
    add("goto", *label);
    add(label->text, *label);
  }

  /// `next` is where control goes after the block, unless the step goes on there.
  void write_block(const Block& block, const std::optional<Token>& next) {
    bool goes_on = true;
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Statement& statement = block[i];
      if (statement.label) {
        if (goes_on && (i > 0 || &block != &routine_->body)) jump(statement.label);
        write_label(*statement.label, statement.fairness);
      }
      // A call takes the place of a `return` or a `goto` after it, and nothing follows an endless loop.
      const bool is_tail = i > 0 && block[i - 1].keyword.text == "call" && statement.keyword.text == "return";
      if (statement.label || goes_on || (choices_.adds_labels && !is_tail))
        goes_on = write(statement, i + 1 == block.size() ? next : block[i + 1].label);
    }
    if (goes_on) jump(next);
  }

  void write_label(const Token& label, const std::string& mark) {
    if (choices_.adds_labels) gist_.is_in_order = false;
    if (has_labels()) {
      begin_step();
      add({label});
    }
    if (!is_process() || routine_->fairness.empty()) return;
    if (mark == "-") gist_.fairness.emplace("- " + label.text, label.span);
    if (mark == "+" && routine_->fairness == "WF_") gist_.fairness.emplace("SF_ " + label.text, label.span);
  }

  /// Returns true if the step goes on after the statement.
  bool write(const Statement& statement, const std::optional<Token>& next) {
    const Token& keyword = statement.keyword;
    if (keyword.text == "while") return write_loop(statement);
    write_head(statement);
    const bool ends = ends_step(statement);
    const std::size_t step = step_;
    for (const Block& branch : statement.branches) {
      step_ = step;
      if (keyword.text == "if") add(&branch == statement.branches.data() ? "THEN" : "ELSE", keyword);
      if (keyword.text == "either") add("\\lor", keyword);
      write_block(branch, ends ? next : std::nullopt);
    }
    return !ends;
  }

  /// Writes all of a statement but its branches.
  void write_head(const Statement& statement) {
    const Token& keyword = statement.keyword;
    if (keyword.text == "goto") jump(statement.target);
    if (keyword.text == "return") add("return", keyword);
    if (keyword.text == "call") {
      write_call(statement);
    } else if (keyword.text == ":=") {
      assign(statement.bindings);
    } else if (keyword.text == "with") {
      for (const Binding& bound : statement.bindings) {
        add(bound.is_choice ? "\\E" : "LET", bound.name);
        add({bound.name});
        add(bound.is_choice ? "\\in" : "==", bound.name);
        add(bound.value);
        add(bound.is_choice ? ":" : "IN", bound.name);
      }
    } else if (!statement.expressions.empty()) {
      if (keyword.text == "if") add("IF", keyword);
      if (keyword.text == "assert") add("Assert", keyword);
      if (keyword.text == "print") add("PrintT", keyword);
      add(statement.expressions.front());
    }
  }

  bool write_loop(const Statement& loop) {
    const Tokens& test = loop.expressions.front();
    const bool is_endless = test.size() == 1 && is_token(test, 0, "TRUE");
    const std::size_t step = step_;
    if (!is_endless) {
      add("IF", loop.keyword);
      add(test);
      add("THEN", loop.keyword);
    }
    write_block(loop.branches.front(), loop.label);
    step_ = step;
    if (!is_endless) add("ELSE", loop.keyword);
    return !is_endless;
  }

  void write_call(const Statement& call) {
    const auto called = std::ranges::find(algorithm_.procedures, call.target.text,
                                          [](const Routine& procedure) { return procedure.name.text; });
    if (called == algorithm_.procedures.end() || called->parameters.size() != call.expressions.size()) {
      add({call.keyword});
      return;
    }
    std::vector<Binding> parameters;
    parameters.reserve(call.expressions.size());
    for (std::size_t i = 0; i < call.expressions.size(); ++i)
      parameters.push_back({called->parameters[i].name, {}, false, call.expressions[i]});
    assign(std::move(parameters));
    for (const Binding& variable : called->variables) assign({{variable.name, {}, false, variable.value}});
    jump(called->body.front().label);
  }

  /// The translator sorts simultaneous assignments by their variables, after it has renamed those.
  void assign(std::vector<Binding> all) {
    std::ranges::stable_sort(all, {}, [](const Binding& each) { return each.name.text; });
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Token& name = all[i].name;
      if (i > 0 && all[i - 1].name.text == name.text) {
        add(",", name);
      } else {
        if (i > 0 && name.text.starts_with(all[i - 1].name.text) && choices_.renamed.contains(all[i - 1].name.text))
          gist_.is_in_order = false;
        add({name});
        add("=", name);
        if (!all[i].selectors.empty()) add(name.text + " EXCEPT", name);
      }
      if (!all[i].selectors.empty()) {
        add("!", name);
        add(all[i].selectors);
        add("=", name);
      }
      add_value(all[i]);
      if (i + 1 == all.size() || all[i + 1].name.text != name.text) output().emplace_back();
    }
  }

  const Algorithm& algorithm_;
  const Choices& choices_;
  const Routine* routine_ = &algorithm_.main;
  std::size_t step_ = no_step;
  Gist gist_;
};

}  // namespace

Gist gist_of(const Algorithm& algorithm, const Choices& choices) { return GistWriter(algorithm, choices).write(); }

}  // namespace weft::tla::syntax::pluscal
