#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "reports/hw/litmus/report.h"

namespace weft::reports {
namespace {

using hw::memory::Proposition;
using hw::memory::Test;
using hw::memory::Witness;
using Connective = Proposition::Kind;
using Step = Witness::Step;

std::string equation(const Test& test, std::size_t observable, const hw::memory::Reading& value) {
  const hw::memory::Observable& cell = test.observables[observable];
  return fmt::format("{}={}", cell.thread ? test.name_of(cell) : "[" + test.name_of(cell) + "]", to_string(value));
}

/// With herd7's parentheses: all that are needed, and those around an implication in a longer formula.
std::string text_of(const Test& test, const Proposition& claim, Connective above = Connective::Not) {
  if (claim.kind == Connective::Equals)
    return equation(test, claim.observable,
                    test.reading(claim.value, test.cell(test.observables[claim.observable]).type));
  if (claim.kind == Connective::Not) return fmt::format("not ({})", text_of(test, claim.parts.front()));
  const bool all = claim.kind == Connective::All;
  if (claim.parts.empty()) return all ? "true" : "false";
  std::vector<std::string> parts;
  parts.reserve(claim.parts.size());
  for (const Proposition& part : claim.parts) parts.push_back(text_of(test, part, claim.kind));
  const bool implies = claim.kind == Connective::Implies;
  const std::string_view junction = all ? " /\\ " : " \\/ ";
  const std::string joined = fmt::format("{}", fmt::join(parts, implies ? " => " : junction));
  const bool is_bare = above == Connective::Not || (!implies && (above == claim.kind || above == Connective::Any));
  return is_bare ? joined : "(" + joined + ")";
}

std::string assignment(const Step& step) { return fmt::format("{} = {}", step.location, to_string(step.value)); }

std::string origin_of(const Witness& witness, const Step& read) {
  if (!read.source) return ", the initial value";
  const Step& source = witness.steps[*read.source];
  if (!read.is_forwarded) return fmt::format(" from P{} (step {})", source.thread, *read.source + 1);
  return source.kind == Step::Kind::Buffer ? " from its own buffer" : " forwarded from its own store";
}

std::string overtaking(const Witness& witness, const Step& step) {
  if (step.overtakes.empty()) return "";
  const bool buffered = witness.steps[step.overtakes.front()].kind == Step::Kind::Buffer;
  std::vector<std::string> others;
  for (const std::size_t position : step.overtakes) {
    const Step& other = witness.steps[position];
    const std::string_view noun = other.kind == Step::Kind::Read ? "load of" : "store to";
    others.push_back(buffered ? assignment(other)
                              : fmt::format("the {} {} (step {})", noun, other.location, position + 1));
  }
  if (!buffered) return fmt::format(", early: before {}", fmt::join(others, " and "));
  return fmt::format(", while its buffer holds {}", fmt::join(others, ", "));
}

}  // namespace

std::string_view name_of(hw::memory::Observation observation) {
  static constexpr std::array<std::string_view, 3> names{"Never", "Sometimes", "Always"};
  return names.at(static_cast<std::size_t>(observation));
}

std::string to_string(const hw::memory::Reading& reading) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, reading);
}

std::string condition_of(const Test& test) {
  static constexpr std::array<std::string_view, 3> quantifiers{"exists", "~exists", "forall"};
  return fmt::format("{} ({})", quantifiers.at(static_cast<std::size_t>(test.quantifier)),
                     text_of(test, test.condition));
}

std::string state_of(const Test& test, std::span<const hw::memory::Reading> values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) parts.push_back(equation(test, test.shown[i], values[i]) + ";");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string_view witness_title(const LitmusResult& result) {
  if (!result.outcomes.has_asked_outcome) return "How the race comes about";
  return result.test.quantifier == hw::memory::Quantifier::ForAll ? "How the condition fails"
                                                                  : "How the outcome comes about";
}

std::string account_of(const Witness& witness, std::size_t position) {
  const Step& step = witness.steps[position];
  std::string text;
  switch (step.kind) {
    case Step::Kind::Read: text = "reads " + assignment(step) + origin_of(witness, step); break;
    case Step::Kind::Write: text = "writes " + assignment(step); break;
    case Step::Kind::Buffer: text = "puts " + assignment(step) + " in its buffer"; break;
    case Step::Kind::Drain: text = "drains " + assignment(step) + " to memory"; break;
    case Step::Kind::Fence: text = "passes the fence"; break;
  }
  text += overtaking(witness, step);
  if (step.newer) {
    text += fmt::format(", {} {} (step {})", step.kind == Step::Kind::Read ? "not yet seeing" : "ordered before",
                        assignment(witness.steps[*step.newer]), *step.newer + 1);
  }
  return text + (step.synchronises ? ", and synchronises" : "") + (step.races ? "; races" : "");
}

std::string account_of(const hw::memory::Race& race) {
  const auto side = [](const hw::memory::Race::Access& access) {
    return fmt::format("P{}'s {} at line {}", access.thread, access.writes ? "write" : "read",
                       access.instruction.line());
  };
  return fmt::format("data race on {}: nothing orders {} and {}", race.location, side(race.first), side(race.second));
}

std::string repair_title(const LitmusResult& result, const hw::memory::Repair& repair) {
  using Kind = hw::memory::Repair::Kind;
  if (repair.kind == Kind::Needless) return "No fence is needed: the outcome is forbidden already";
  std::string_view what = result.outcomes.race ? "the race" : "the outcome";
  if (result.outcomes.race && result.outcomes.has_asked_outcome) what = "both the outcome and the race";
  if (repair.kind == Kind::Impossible) return fmt::format("No fences or stronger orders can forbid {}", what);
  return fmt::format("{} forbid{} {}", counted(repair.edits.size(), "change"), repair.edits.size() == 1 ? "s" : "",
                     what);
}

std::string account_of(const hw::memory::Edit& edit) {
  using Kind = hw::memory::Edit::Kind;
  if (edit.kind == Kind::Insert) return fmt::format("put {} before", edit.name);
  return fmt::format("use {} {}", edit.name, edit.kind == Kind::Strengthen ? "for" : "on failure of");
}

}  // namespace weft::reports
