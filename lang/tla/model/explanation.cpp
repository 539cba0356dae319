#include "lang/tla/model/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lang/tla/model/model.h"
#include "lang/tla/model/unfolding.h"
#include "lang/tla/spec/analysis.h"
#include "lang/tla/values/describe.h"

namespace weft::tla {
namespace {

/// Is it a variable or a part of one, such as `pc'[i]`?
bool is_path(const Expr& expr) {
  if (expr.op == Op::Apply || expr.op == Op::Prime) return is_path(expr[0]);
  return expr.op == Op::Variable || expr.op == Op::Substitute;
}

class Explainer {
 public:
  explicit Explainer(Evaluator& evaluator) : evaluator_(evaluator) {}

  /// Returns the innermost false part that alone makes the whole false.
  Part culprit(Part part) {
    constexpr int deepest = 200;
    for (int depth = 0; depth < deepest; ++depth) {
      const std::optional<Part> inner = false_part(part);
      if (!inner) break;
      part = *inner;
    }
    return part;
  }

  /// Lists the values of the parts of variables that an expression names outside its own binders.
  void add_evidence(Scoped scoped, std::vector<std::string>& evidence, int depth = 0) {
    constexpr std::size_t most = 8;
    constexpr int deepest = 12;
    if (evidence.size() >= most || depth > deepest || level_of(*scoped.expr, scoped.env) == Level::Constant) return;
    if (is_path(*scoped.expr)) {
      const std::optional<std::string> line = shown(scoped);
      if (line && std::ranges::count(evidence, *line) == 0) evidence.push_back(*line);
    } else if (const std::optional<Scoped> meant = scoped->is_recursive ? std::nullopt : evaluator_.unfold(scoped)) {
      add_evidence(*meant, evidence, depth + 1);
    } else {
      for (std::size_t i = 0; i < scoped->operands.size(); ++i) {
        if (entries_for(*scoped.expr, i) == 0) {
          add_evidence(scoped[i], evidence, depth + 1);
        } else {
          add_variables(*scoped[i].expr, evidence, depth + 1);
        }
      }
    }
  }

 private:
  /// Under a binder, only whole variables can be shown.
  void add_variables(const Expr& expr, std::vector<std::string>& evidence, int depth) {
    if (is_path(expr) && expr.free.empty()) {
      add_evidence({&expr}, evidence, depth);
    } else {
      for (const Expr* const operand : expr.operands) add_variables(*operand, evidence, depth);
    }
  }

  std::string path_of(Scoped scoped) {
    if (scoped->op == Op::Prime) return path_of(scoped[0]) + "'";
    if (scoped->op != Op::Apply) return scoped->span.quote();
    const Value key = evaluator_.value(scoped[1]);
    const bool is_field = !scoped->span.text().ends_with(']') && key.kind() == Kind::String;
    return path_of(scoped[0]) + (is_field ? "." + key.text() : "[" + quote(key) + "]");
  }

  /// A part that the evaluation never came to may have no value.
  std::optional<std::string> shown(Scoped path) {
    try {
      return path_of(path) + " = " + quote(evaluator_.value(path));
    } catch (const EvaluationError&) {
      return std::nullopt;
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  /// To take it apart may need a value that the evaluation never came to.
  std::optional<Part> false_part(const Part& part) {
    try {
      return first_false_part(part);
    } catch (const EvaluationError&) {
      return std::nullopt;
    }
  }

  std::optional<Part> first_false_part(const Part& part) {
    const Scoped scoped = part.scoped;
    const auto is_false = [&](const Part& each) { return !evaluator_.is_true(each.scoped); };
    std::vector<Part> parts;
    switch (scoped->op) {
      case Op::And:
        for (std::size_t i = 0; i < scoped->operands.size(); ++i) parts.push_back({scoped[i], part.binding});
        break;
      case Op::Forall:
        if (evaluator_.is_small(scoped[0])) parts = instances_of(evaluator_, part);
        break;
      case Op::Implies:
        // `A => FALSE` says more than its last word.
        if (level_of(*scoped[1].expr, scoped.env) != Level::Constant) parts = {{scoped[1], part.binding}};
        break;
      case Op::StepOrStutter: return Part{scoped[0], part.binding};
      case Op::If:
      case Op::Case: return Part{{&evaluator_.arm_of(*scoped.expr, scoped.env), scoped.env}, part.binding};
      default:
        if (const std::optional<Scoped> meant = evaluator_.unfold(scoped);
            meant && !is_in_standard_module((*meant)->span))
          return Part{*meant, part.binding};
    }
    const auto found = std::ranges::find_if(parts, is_false);
    return found == parts.end() ? std::nullopt : std::optional(*found);
  }

  Evaluator& evaluator_;
};

}  // namespace

void explain_false(Evaluator& evaluator, Scoped formula, lts::FlawDescription& flaw) {
  Explainer explainer(evaluator);
  const auto [scoped, binding] = explainer.culprit({formula});
  flaw.clause = origin_of(scoped->span);
  explainer.add_evidence(scoped, flaw.evidence);
  const bool is_elsewhere = flaw.clause.file != flaw.origin.file;
  flaw.message = fmt::format("{} is false{}{} (line {}{})", scoped->span.quote(), binding.empty() ? "" : ", for ",
                             binding, flaw.clause.line,
                             is_elsewhere ? " of " + std::filesystem::path(flaw.clause.file).filename().string() : "");
  for (const std::string& line : flaw.evidence) flaw.message += "\n" + line;
}

lts::FlawDescription describe_error(const EvaluationError& error) {
  const Diagnostic place = Diagnostic::at(error.span, error.message);
  std::string line = place.source_line;
  std::ranges::replace(line, '\t', ' ');
  const std::size_t indent = std::min<std::size_t>(line.find_first_not_of(' '), place.column - 1);
  return {.kind = error.flaw,
          .message = fmt::format("{}\n| {}\n| {}^{}", error.message, line.substr(indent),
                                 std::string(place.column - 1 - indent, ' '),
                                 std::string(std::max<std::size_t>(place.width, 1) - 1, '~')),
          .origin = origin_of(error.span)};
}

}  // namespace weft::tla
