// The translator's checksum of an algorithm is over its own syntax tree after translation, so only the translator can
// compute it. What is compared here is the tokens, since the translator copies expressions nearly as they are.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/spelling.h"
#include "lang/tla/pluscal/algorithm.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::syntax::pluscal {
namespace {

using Words = std::set<std::string>;

bool are_alike(const Token& a, const Token& b) {
  return a.text == b.text && (a.kind == Token::Kind::String) == (b.kind == Token::Kind::String);
}

/// May the translator have added this?
bool is_filler(const Token& token) {
  return token.kind != Token::Kind::String && among(token.text, R"(( ) [ ] ' \land TRUE)");
}

/// Returns the position after the bracket that closes the one at `i`.
std::size_t after_brackets(const Tokens& tokens, std::size_t i, std::string_view opening, std::string_view closing) {
  for (int depth = 0; i < tokens.size();) {
    if (is_token(tokens, i, opening)) ++depth;
    if (is_token(tokens, i++, closing) && --depth <= 0) break;
  }
  return i;
}

/// Takes the gist of a translation, which it cuts up by the columns of its tokens.
class TranslationReader {
 public:
  TranslationReader(const Algorithm& algorithm, Span text)
      : algorithm_(algorithm),
        tokens_(loose_tokens(*text.source, text.begin, text.end)),
        columns_(columns_of(tokens_)) {
    tokens_.pop_back();
    undo_renaming(text.text());
    std::size_t i = read_declarations();
    for (std::size_t end = 0; i < tokens_.size(); i = end) {
      end = end_of(i);
      std::size_t body = i;
      while (body < end && !is_token(tokens_, body, "==")) ++body;
      read_definition(tokens_[i], std::min(body + 1, end), end);
    }
    if (choices.adds_labels) gist.steps = {without_labels(gist.steps)};
  }

  Gist gist;
  Choices choices;

 private:
  /// The translator tells of it in comments, as in "\* Label a of process P at line 9 col 3 changed to a_".
  void undo_renaming(std::string_view text) {
    std::map<std::string_view, std::string_view> originals;
    for (const std::string_view line : split(text, '\n')) {
      const std::vector<std::string_view> words = split(trimmed(line));
      if (words.size() < 6 || words.front() != "\\*" || words[words.size() - 3] != "changed") continue;
      const std::string_view original = words[words[2] == "variable" ? 3 : 2];
      originals.emplace(words.back(), original);
      choices.renamed.emplace(original);
    }
    for (Token& token : tokens_)
      if (const auto found = originals.find(token.text); found != originals.end()) token.text = found->second;
  }

  /// Returns the position of `vars`, which follows the declarations and the algorithm's own definitions.
  std::size_t read_declarations() {
    std::size_t i = 0;
    for (; i < tokens_.size() && (!is_token(tokens_, i, "vars") || !is_token(tokens_, i + 1, "==")); ++i) {
      if (tokens_[i].kind != Token::Kind::Keyword || !among(tokens_[i].text, "CONSTANT VARIABLE VARIABLES")) {
        gist.definitions.push_back(tokens_[i]);
        continue;
      }
      for (++i;; i += 2) {
        choices.has_pc = choices.has_pc || is_token(tokens_, i, "pc");
        if (!is_token(tokens_, i + 1, ",")) break;
      }
    }
    return i;
  }

  /// Returns the end of the definition or the conjunct that starts at `i`.
  std::size_t end_of(std::size_t i) const {
    std::size_t end = i + 1;
    while (end < tokens_.size() && columns_[end] > columns_[i]) ++end;
    return end;
  }

  void read_definition(const Token& name, std::size_t begin, std::size_t end) {
    const auto is_named = [&](const Routine& process) { return process.name.text == name.text; };
    if (name.text == "ProcSet" || name.text == "Init") {
      copy(begin, end, gist.start);
    } else if (name.text == "Spec") {
      read_fairness(begin, end);
    } else if (choices.has_pc && is_token(tokens_, begin, "\\land") && is_token(tokens_, begin + 1, "pc")) {
      choices.adds_labels = choices.adds_labels || name.text.starts_with("Lbl_");
      copy(end_of(begin), end, gist.steps.emplace_back(Tokens{name}));
    } else if (!choices.has_pc &&
               (algorithm_.processes.empty() ? name.text == "Next"
                                             : std::ranges::any_of(algorithm_.processes, is_named))) {
      copy(begin, end, gist.steps.emplace_back(Tokens{name}));
    }
  }

  void copy(std::size_t i, std::size_t end, Tokens& to) const {
    for (std::size_t end_of_assignment = 0; i < end;) {
      const bool is_primed = is_token(tokens_, i + 1, "'");
      const bool is_set = is_token(tokens_, i + (is_primed ? 2 : 1), "=") && (is_primed || &to == &gist.start);
      if (is_token(tokens_, i, "UNCHANGED") || (is_set && is_control(i))) {
        if (is_primed && tokens_[i].text == "pc") add_jump(i, end_of(i), to);
        i = end_of(i);
      } else if (is_token(tokens_, i, ",") && i + 1 < end && tokens_[i + 1].text.starts_with("Failure of assertion")) {
        i += 2;
      } else {
        if (is_set && is_primed && i >= end_of_assignment) end_of_assignment = end_of(i);
        to.push_back(tokens_[i++]);
      }
      if (i == end_of_assignment) to.emplace_back();
    }
  }

  /// Does the conjunct at `i` set `pc` or `stack`, or take a variable from the stack?
  bool is_control(std::size_t i) const {
    if (!choices.has_pc || !among(tokens_[i - 1].text, R"(\land : IN)")) return false;
    if (tokens_[i].text == "pc") return true;
    if (algorithm_.procedures.empty()) return false;
    if (tokens_[i].text == "stack") return true;
    for (const std::size_t end = end_of(i); i < end; ++i)
      if (is_token(tokens_, i, "Head") && is_token(tokens_, i + 2, "stack")) return true;
    return false;
  }

  void add_jump(std::size_t i, std::size_t end, Tokens& to) const {
    const Token& label = tokens_[is_token(tokens_, end - 1, "]") ? end - 2 : end - 1];
    const bool is_return = label.kind != Token::Kind::String;
    to.push_back({Token::Kind::Keyword, is_return ? "return" : "goto", tokens_[i].span});
    if (!is_return) to.push_back({Token::Kind::Identifier, label.text, label.span});
  }

  /// Puts each step after the last jump to it from those before it, which is where its statements were written.
  static Tokens without_labels(const std::vector<Tokens>& steps) {
    Tokens all;
    for (const Tokens& step : steps) {
      const auto jump = std::ranges::find_if(all | std::views::reverse, std::bind_front(are_alike, step.front()));
      all.insert(jump == all.rend() ? all.end() : jump.base(), step.begin() + 1, step.end());
    }
    Tokens kept;
    for (std::size_t i = 0; i < all.size(); ++i)
      if (!is_token(all, i, "goto") && !is_token(all, i - 1, "goto")) kept.push_back(all[i]);
    return kept;
  }

  /// Only a process counts, with its own labels: those of a procedure depend on who calls it.
  void read_fairness(std::size_t begin, std::size_t end) {
    Words names{"Next"};
    for (const Routine& process : algorithm_.processes) {
      names.insert(process.name.text);
      add_labels(process.body, names);
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (!is_token(tokens_, i, "WF_") && !is_token(tokens_, i, "SF_")) continue;
      const std::string& strength = tokens_[i].text;
      // It reads `WF_vars(P(self))`, or `WF_vars((pc[self] # "label") /\ P(self))`.
      std::size_t action = i + 3;
      if (is_token(tokens_, action, "(")) {
        action = after_brackets(tokens_, action, "(", ")") + 1;
        for (i = after_brackets(tokens_, i + 5, "[", "]"); i + 1 < action; ++i)
          if (tokens_[i].kind == Token::Kind::String && names.contains(tokens_[i].text))
            gist.fairness.emplace("- " + tokens_[i].text, tokens_[i].span);
      }
      if (action < end && names.contains(tokens_[action].text))
        gist.fairness.emplace(strength + " " + tokens_[action].text, tokens_[action].span);
    }
  }

  static void add_labels(const Block& block, Words& labels) {
    for (const Statement& statement : block) {
      if (statement.label) labels.insert(statement.label->text);
      for (const Block& branch : statement.branches) add_labels(branch, labels);
    }
  }

  const Algorithm& algorithm_;
  Tokens tokens_;
  std::vector<std::uint32_t> columns_;
};

/// Brings the two sides to one form, in which `x' = [x EXCEPT ![self] = x[self] + 1]` is `x = [x + 1]`.
class Simplifier {
 public:
  explicit Simplifier(const Algorithm& algorithm) : processes_(algorithm.processes) {
    for (const Routine& procedure : algorithm.procedures)
      for (const auto* variables : {&procedure.parameters, &procedure.variables})
        for (const Binding& variable : *variables) of_procedures_.insert(variable.name.text);
    for (const Routine& process : processes_)
      for (const Binding& variable : process.variables) of_processes_.insert(variable.name.text);
  }

  Tokens operator()(const Tokens& tokens) const {
    Tokens kept;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::size_t size = kept.size();
      if (tokens[i].kind == Token::Kind::End)
        drop_idle_assignment(kept);
      else if (size > 0 && is_token(tokens, i, "[") && is_owner(kept, std::span(tokens).subspan(i + 1)))
        i = after_brackets(tokens, i, "[", "]") - 1;
      else if (is_token(tokens, i, "=") && size > 2 && is_token(kept, size - 1, "!") &&
               is_token(kept, size - 2, "EXCEPT") && is_local(kept[size - 3].text))
        kept.resize(size - 3);
      else if (!is_token(tokens, i, "'"))
        kept.push_back(tokens[i]);
    }
    return kept;
  }

  Tokens operator()(const std::vector<Tokens>& steps) const {
    Tokens all;
    for (const Tokens& step : steps) all.insert(all.end(), step.begin(), step.end());
    return (*this)(all);
  }

 private:
  bool is_local(const std::string& name) const { return of_procedures_.contains(name) || of_processes_.contains(name); }

  /// May the subscript that `rest` starts with say whose variable `before` ends with?
  bool is_owner(const Tokens& before, std::span<const Token> rest) const {
    const bool is_target = before.size() > 2 && before.back().text == "!";
    const std::string& name = before[before.size() - (is_target ? 3 : 1)].text;
    if (is_token(rest, 0, "self") ? is_token(rest, 1, "]") : is_token(rest, 0, "CHOOSE") && is_token(rest, 1, "self"))
      return is_target || is_local(name);
    return of_procedures_.contains(name) && std::ranges::any_of(processes_, [&](const Routine& process) {
             const Tokens& identity = process.identity.value;
             return is_token(rest, identity.size(), "]") &&
                    std::ranges::equal(identity, rest.first(identity.size()), are_alike);
           });
  }

  /// The translator writes `x' = x` both for `x := x` and for a variable that a branch leaves alone.
  static void drop_idle_assignment(Tokens& tokens) {
    std::size_t i = tokens.size();
    const auto back = [&] {
      while (i > 0 && among(tokens[i - 1].text, "( ) [ ]")) --i;
      return i > 0 ? tokens[--i].text : "";
    };
    if (const std::string value = back(); back() == "=" && back() == value) tokens.resize(i);
  }

  const std::vector<Routine>& processes_;
  Words of_procedures_;
  Words of_processes_;
};

Difference only_in_algorithm(const Token& token) {
  return {token.span, fmt::format("it lacks this '{}' of the PlusCal algorithm", token.span.quote())};
}

Difference only_in_translation(const Token& token) {
  return {token.span, fmt::format("the PlusCal algorithm lacks this '{}' of it", token.span.quote())};
}

std::optional<Difference> compare_in_order(const Tokens& expected, const Tokens& found) {
  auto next = expected.begin();
  for (const Token& token : found) {
    if (next != expected.end() && are_alike(*next, token)) {
      ++next;
    } else if (!is_filler(token)) {
      if (next == expected.end()) return only_in_translation(token);
      return Difference{next->span, fmt::format("it has '{}' on line {} where the PlusCal algorithm has '{}'",
                                                token.span.quote(), token.span.line(), next->span.quote())};
    }
  }
  return next == expected.end() ? std::nullopt : std::optional(only_in_algorithm(*next));
}

std::optional<Difference> compare_counts(const Tokens& expected, const Tokens& found) {
  std::map<std::string, int> surplus;
  for (const Token& token : found) ++surplus[token.text];
  for (const Token& token : expected)
    if (--surplus[token.text] < 0) return only_in_algorithm(token);
  for (const Token& token : found)
    if (surplus[token.text] > 0 && !is_filler(token)) return only_in_translation(token);
  return std::nullopt;
}

/// Steps go by their names, since the translator has an order of its own. Those of one name are in the same order.
std::optional<Difference> compare_steps(const Gist& expected, const Gist& found, const Simplifier& simple) {
  std::multimap<std::string, const Tokens*> unmatched;
  for (const Tokens& step : found.steps) unmatched.emplace(step.front().text, &step);
  for (const Tokens& step : expected.steps) {
    const auto same = unmatched.lower_bound(step.front().text);
    if (same == unmatched.end() || same->first != step.front().text) return only_in_algorithm(step.front());
    if (auto difference = compare_in_order(simple(step), simple(*same->second))) return difference;
    unmatched.erase(same);
  }
  return unmatched.empty() ? std::nullopt : std::optional(only_in_translation(unmatched.begin()->second->front()));
}

std::optional<Difference> compare_fairness(const Gist& expected, const Gist& found) {
  for (const auto& [condition, span] : expected.fairness)
    if (!found.fairness.contains(condition))
      return Difference{span, fmt::format("it lacks the fairness that the PlusCal algorithm gives '{}'", span.quote())};
  for (const auto& [condition, span] : found.fairness)
    if (!expected.fairness.contains(condition))
      return Difference{
          span,
          fmt::format("neither the PlusCal algorithm nor its 'PlusCal options' ask for the fairness that it gives '{}'",
                      span.quote())};
  return std::nullopt;
}

}  // namespace

std::optional<Difference> find_difference(const Algorithm& algorithm, Span translation, bool compares_fairness) {
  const TranslationReader reader(algorithm, translation);
  const Gist& found = reader.gist;
  const Gist expected = gist_of(algorithm, reader.choices);
  const Simplifier simple(algorithm);
  std::optional<Difference> difference = compare_in_order(expected.definitions, found.definitions);
  if (!difference) difference = compare_in_order(simple(expected.start), simple(found.start));
  if (difference) return difference;
  if (!expected.is_in_order)
    difference = compare_counts(simple(expected.steps), simple(found.steps));
  else if (reader.choices.adds_labels)
    difference = compare_in_order(simple(expected.steps), simple(found.steps));
  else
    difference = compare_steps(expected, found, simple);
  if (!difference && compares_fairness) difference = compare_fairness(expected, found);
  return difference;
}

}  // namespace weft::tla::syntax::pluscal
