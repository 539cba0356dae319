#include "hw/schedule/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/char_cursor.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "hw/dot.h"

namespace weft::hw::schedule {
namespace {

/// `what` is a noun with its article.
Time whole_number(std::string_view text, Span span, std::string_view what) {
  const std::string_view magnitude = text.substr(text.starts_with('-') ? 1 : 0);
  const std::string_view digits = leading(magnitude, is_digit);
  const std::string_view rest = magnitude.substr(digits.size());
  if (digits.empty() || (!rest.empty() && rest != ".0"))
    throw InputError(span, fmt::format("{} must be a whole number, not '{:.160}'", what, text));
  if (text.starts_with('-')) throw InputError(span, fmt::format("{} cannot be negative", what));
  const Time number = parse_integer<Time>(digits).value_or(never);
  if (number > max_weight) throw InputError(span, fmt::format("{} cannot be more than {}", what, max_weight));
  return number;
}

/// Gathers tasks and edges, and remembers where the edges stand.
class GraphBuilder {
 public:
  void add_task(std::string name, Span span, Time duration) {
    if (names_.size() == max_tasks) throw InputError(span, fmt::format("more tasks than the limit of {}", max_tasks));
    names_.push_back(std::move(name));
    durations_.push_back(duration);
  }

  void add_edge(const Edge& edge, Span span) {
    const auto [known, is_new] = written_.try_emplace(key(edge.from, edge.to), span, edge.delay);
    if (is_new) edges_.push_back(edge);
    if (const auto& [first, delay] = known->second; delay != edge.delay)
      throw InputError(
          span, fmt::format("this edge has the delay {} here, and {} on line {}", edge.delay, delay, first.line()));
  }

  TaskFile finish(const Source& source, std::vector<Diagnostic> warnings = {}) && {
    if (names_.empty()) throw InputError({.file = source.path(), .message = "the graph has no tasks"});
    try {
      TaskGraph graph(std::move(durations_), std::move(edges_));
      return {source.path(), std::move(graph), std::move(names_), std::move(warnings)};
    } catch (const Cycle& cycle) {
      throw error_for(cycle.tasks);
    }
  }

 private:
  static std::uint64_t key(Task from, Task to) { return (std::uint64_t{from} << 32U) | to; }

  /// At the edge that closes the cycle, which is the last in the file.
  InputError error_for(std::vector<Task> cycle) const {
    const auto edge_into = [&](std::size_t i) {
      return written_.at(key(cycle[(i + cycle.size() - 1) % cycle.size()], cycle[i])).first;
    };
    std::size_t first = 0;
    for (std::size_t i = 1; i < cycle.size(); ++i) {
      if (edge_into(i).begin > edge_into(first).begin) first = i;
    }
    constexpr std::size_t most_shown = 12;
    std::string path;
    for (std::size_t i = 0; i < std::min(cycle.size(), most_shown); ++i)
      path += names_[cycle[(first + i) % cycle.size()]] + " -> ";
    if (cycle.size() > most_shown) path += "... -> ";
    return {edge_into(first), fmt::format("the tasks form a cycle: {}{}", path, names_[cycle[first]])};
  }

  std::vector<std::string> names_;
  std::vector<Time> durations_;
  std::vector<Edge> edges_;
  std::unordered_map<std::uint64_t, std::pair<Span, Time>> written_;
};

using Row = std::vector<Span>;

TaskFile read_stg(const Source& source) {
  const auto number = [](Span word, std::string_view what) { return whole_number(word.text(), word, what); };
  std::vector<Row> rows = words_by_line(source);
  if (rows.empty()) throw InputError({.file = source.path(), .message = "the file is empty"});
  const Span head = rows.front().front().through(rows.front().back());
  const Time count = number(head, "the number of tasks");
  rows.erase(rows.begin());

  GraphBuilder builder;
  std::map<Time, Task> tasks;
  for (const Row& row : rows) {
    if (row.size() < 3)
      throw InputError(row.front().through(row.back()), "expected a task, its duration and its number of predecessors");
    const Time id = number(row[0], "a task's number");
    if (const auto [known, is_new] = tasks.try_emplace(id, tasks.size()); !is_new)
      throw InputError(row[0], fmt::format("task {} is on line {} already", id, rows[known->second][0].line()));
    builder.add_task(std::to_string(id), row[0], number(row[1], "a duration"));
    if (const Time wanted = number(row[2], "the number of predecessors"); wanted != std::ssize(row) - 3)
      throw InputError(row[2], fmt::format("this announces {} predecessors, but {} follow", wanted, row.size() - 3));
  }
  if (std::ssize(rows) != count + 2) {
    throw InputError(head, fmt::format("{} tasks, an entry and an exit take {} rows, but there are {}", count,
                                       count + 2, rows.size()));
  }
  for (Task task = 0; task < rows.size(); ++task) {
    for (const Span word : std::span(rows[task]).subspan(3)) {
      const auto from = tasks.find(number(word, "a predecessor"));
      if (from == tasks.end()) throw InputError(word, fmt::format("there is no task {}", word.text()));
      builder.add_edge({from->second, task}, word);
    }
  }
  return std::move(builder).finish(source);
}

std::optional<Time> weight_of(const DotGraph::Attribute& weight, std::string_view what) {
  if (weight.value) return whole_number(weight.value->text, weight.value->span, what);
  if (weight.miscased)
    throw InputError(weight.miscased->span, fmt::format("{} is written 'Weight', with one capital", what));
  return std::nullopt;
}

/// Graphviz has a `weight` of its own, so one beside a `Weight` is no error. But it may be meant to override a default.
std::optional<Diagnostic> first_ignored_weight(const auto& nodes_or_edges) {
  for (const auto& each : nodes_or_edges) {
    const auto& [value, miscased] = each.attribute;
    if (value && miscased && value->text != miscased->text)
      return Diagnostic::at(miscased->span, fmt::format("this is ignored; the 'Weight' is {}", value->text));
  }
  return std::nullopt;
}

InputError error_for_weightless(const DotGraph& dot, const DotGraph::Node& node) {
  const std::string& name = node.name.text;
  if (node.declared)
    return {node.name.span, fmt::format("task '{}' has no duration; give it one, as in [Weight=3]", name)};
  std::vector<std::string> declared;
  for (const DotGraph::Node& other : dot.nodes) {
    if (other.attribute.value) declared.push_back(other.name.text);
  }
  return {node.name.span, fmt::format("no task '{}' is declared with a Weight{}", name, did_you_mean(name, declared))};
}

TaskFile read_digraph(const Source& source) {
  const DotGraph dot = read_dot(source, "Weight");
  if (!dot.directed) throw InputError({.file = source.path(), .message = "a task graph must be a 'digraph'"});
  GraphBuilder builder;
  for (const DotGraph::Node& node : dot.nodes) {
    const std::optional<Time> duration = weight_of(node.attribute, "a duration");
    if (!duration) throw error_for_weightless(dot, node);
    builder.add_task(node.name.text, node.name.span, *duration);
  }
  const bool any_delay =
      std::ranges::any_of(dot.edges, [](const auto& edge) { return edge.attribute.value.has_value(); });
  std::vector<Diagnostic> warnings;
  for (const DotGraph::Edge& edge : dot.edges) {
    const std::optional<Time> delay = weight_of(edge.attribute, "a delay");
    if (!delay && any_delay && warnings.empty())
      warnings.push_back(
          Diagnostic::at(edge.span, "this edge has no Weight, while others do; such edges have no delay"));
    builder.add_edge({static_cast<Task>(edge.from), static_cast<Task>(edge.to), delay.value_or(0)}, edge.span);
  }
  for (const auto& warning : {first_ignored_weight(dot.nodes), first_ignored_weight(dot.edges)}) {
    if (warning) warnings.push_back(*warning);
  }
  return std::move(builder).finish(source, std::move(warnings));
}

}  // namespace

TaskFile read_task_file(const Source& source) {
  const auto named = [&](std::string_view ending) { return lower_case(source.path()).ends_with(ending); };
  if (named(".dot") || named(".gv")) return read_digraph(source);
  const bool counts = !leading(trimmed(source.text()), is_digit).empty();
  return named(".stg") || counts ? read_stg(source) : read_digraph(source);
}

std::vector<Task> list_of(const TaskFile& file, const std::vector<std::string>& names, std::string_view option) {
  std::unordered_map<std::string_view, Task> tasks;
  for (const std::string& name : file.names) tasks.emplace(name, tasks.size());
  std::vector<Task> list;
  std::vector<bool> listed(tasks.size());
  for (const std::string& name : names) {
    const auto found = tasks.find(name);
    if (found == tasks.end())
      throw InputError(
          {.message = fmt::format("{}: there is no task '{}'{}", option, name, did_you_mean(name, file.names))});
    if (listed[found->second]) throw InputError({.message = fmt::format("{} names '{}' twice", option, name)});
    listed[found->second] = true;
    list.push_back(found->second);
  }
  for (Task task = 0; task < listed.size(); ++task) {
    if (!listed[task]) list.push_back(task);
  }
  return list;
}

}  // namespace weft::hw::schedule
