#include "reports/check/statistics.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "reports/format/aligned.h"

namespace weft::reports {
namespace {

using properties::RuleCount;
using properties::VariableCount;
using Cells = std::vector<std::vector<Cell>>;
using Json = nlohmann::ordered_json;
using Tone = Terminal::Tone;

constexpr std::size_t most_rows = 12;

/// A tenth of its values or more are late. In a search that has ended, nothing grows.
bool is_growing(const VariableCount& variable, const properties::Verdict& verdict) {
  return verdict.was_stopped() && variable.late_values * 10 >= std::max<std::uint64_t>(variable.values, 1);
}

std::vector<Cell> row(const std::vector<std::string>& texts, Tone tone = Tone::Plain) {
  std::vector<Cell> cells;
  cells.reserve(texts.size());
  for (const std::string& text : texts) cells.push_back({(cells.empty() ? "  " : "") + printable(text), tone});
  return cells;
}

std::string section(Cells rows, std::string_view noun, const Terminal& terminal) {
  const std::size_t hidden = rows.size() - std::min(rows.size(), most_rows + 1);
  rows.resize(rows.size() - hidden);
  return table(rows, terminal) + (hidden == 0 ? "" : fmt::format("  and {}\n", counted(hidden, noun))) + "\n";
}

std::string growth(const properties::Verdict& verdict, const Terminal& terminal) {
  if (!verdict.was_stopped()) return "";
  std::string text;
  std::size_t shown = 0;
  for (const VariableCount& each : verdict.statistics.variables) {
    if (!is_growing(each, verdict) || ++shown > most_rows / 2) continue;
    const std::string rules = clipped(fmt::format("{}", fmt::join(each.grown_by, ", ")), 60);
    text += fmt::format("  {}  {} still takes new values, such as {}{}\n", terminal.paint(Tone::Warning, "growing"),
                        terminal.paint(Tone::Strong, each.name), clipped(each.newest, 40),
                        rules.empty() ? "" : ", through " + printable(rules));
  }
  return (text.empty() ? "  no variable takes many new values any more; it is their combinations that grow\n" : text) +
         "\n";
}

std::string variable_table(const properties::Statistics& statistics, const Terminal& terminal) {
  Cells rows{row({"variable", "values", "new of late", "multiplies the states by"}, Tone::Faint)};
  for (const VariableCount& each : statistics.variables)
    rows.push_back(
        row({each.name, with_commas(each.values), with_commas(each.late_values), fmt::format("{:.1f}", each.factor)}));
  std::string text = section(rows, "other variable", terminal);
  if (statistics.factored < std::reduce(statistics.levels.begin(), statistics.levels.end())) {
    text.insert(text.size() - 1,
                terminal.paint(Tone::Faint,
                               fmt::format("  values in a sample of {}; factors in the first {}",
                                           counted(statistics.sampled, "state"), with_commas(statistics.factored))) +
                    "\n");
  }
  return text;
}

std::string rule_table(std::vector<RuleCount> rules, const Terminal& terminal) {
  std::ranges::stable_sort(rules, std::greater(), &RuleCount::steps);
  double total = 0;
  for (const RuleCount& each : rules) total += static_cast<double>(each.steps);
  Cells rows{row({"rule", "line", "steps", "share"}, Tone::Faint)};
  for (const auto& [name, origin, steps] : rules) {
    rows.push_back(row({name, std::to_string(origin.line), with_commas(steps),
                        fmt::format("{:.0f}%", 100 * static_cast<double>(steps) / std::max(total, 1.0))}));
  }
  return section(rows, "other rule", terminal);
}

std::string level_table(std::span<const std::uint64_t> levels, const Terminal& terminal) {
  constexpr std::size_t most_columns = 8;
  std::vector<std::string> depths{"depth"};
  std::vector<std::string> sizes{"new states"};
  const std::size_t stride = ((levels.size() - 1) / most_columns) + 1;
  for (std::size_t depth = (levels.size() - 1) % stride; depth < levels.size(); depth += stride) {
    depths.push_back(with_commas(depth));
    sizes.push_back(with_commas(levels[depth]));
  }
  return table({row(depths, Tone::Faint), row(sizes)}, terminal) + "\n";
}

std::string slow_parts_text(const properties::Statistics& statistics, const Terminal& terminal) {
  std::string text;
  for (const std::string& sentence : statistics.slow_parts)
    text += fmt::format("  {}  {}\n", terminal.paint(Tone::Warning, "slow"), printable(sentence));
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string statistics_text(const properties::Verdict& verdict, const Terminal& terminal) {
  const properties::Statistics& statistics = verdict.statistics;
  return growth(verdict, terminal) + variable_table(statistics, terminal) + rule_table(statistics.rules, terminal) +
         level_table(statistics.levels, terminal) + slow_parts_text(statistics, terminal);
}

nlohmann::ordered_json statistics_json(const properties::Verdict& verdict) {
  const properties::Statistics& statistics = verdict.statistics;
  Json variables = Json::array();
  for (const VariableCount& each : statistics.variables) {
    variables.push_back({{"name", each.name},
                         {"values", each.values},
                         {"late_values", each.late_values},
                         {"newest", each.newest},
                         {"growing", is_growing(each, verdict)},
                         {"grown_by", each.grown_by},
                         {"factor", each.factor}});
  }
  Json rules = Json::array();
  for (const auto& [name, origin, steps] : statistics.rules)
    rules.push_back({{"name", name}, {"file", origin.file}, {"line", origin.line}, {"steps", steps}});
  Json object{{"variables", variables},
              {"rules", rules},
              {"levels", statistics.levels},
              {"sampled", statistics.sampled},
              {"factored", statistics.factored}};
  if (!statistics.slow_parts.empty()) object["slow_parts"] = statistics.slow_parts;
  return object;
}

}  // namespace weft::reports
