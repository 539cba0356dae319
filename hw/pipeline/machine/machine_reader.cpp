// A machine file: on each line a keyword and its words.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "base/char_cursor.h"
#include "hw/pipeline/machine/machine.h"

namespace weft::hw::pipeline {
namespace {

using Line = std::vector<Span>;

constexpr int max_cycles = 200;
constexpr int max_count = 32;

std::size_t choose(Span word, std::string_view what, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, word.text());
  if (found != choices.end()) return found - choices.begin();
  const std::string hint = did_you_mean(word.text(), choices);
  throw InputError(word, fmt::format("'{}' is not {}{}", word.quote(), what,
                                     hint.empty() ? fmt::format("; there are: {}", fmt::join(choices, ", ")) : hint));
}

template <class Number>
Number number(Span word, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(word.text().begin(), word.text().end(), value);
  if (error == std::errc() && end == word.text().end() && value >= least && value <= most) return value;
  throw InputError(word, fmt::format("expected a number from {} to {}", least, most));
}

bool is_on(Span word) { return choose(word, "a setting", {"off", "on"}) == 1; }

class MachineReader {
 public:
  explicit MachineReader(const Source& source) : source_(source) {}

  Machine read() {
    machine_.name = std::filesystem::path(source_.path()).stem();
    for (const Line& line : words_by_line(source_)) read(line);
    if (machine_.stages.empty()) refuse("the line 'stages' is missing");
    for (const std::string role : {"read", "execute", "memory", "branch"}) {
      if (machine_.stages.size() > 1 && !given_.contains(role)) refuse(fmt::format("the line '{}' is missing", role));
    }
    for (std::size_t type = 0; type < other_; ++type) {
      if (given_.contains("class " + classes_[type])) continue;
      if (!given_.contains("class other")) refuse(fmt::format("give 'class {}', or 'class other'", classes_[type]));
      machine_.timings[type] = machine_.timings[other_];
    }
    machine_.timings[static_cast<std::size_t>(Class::Nop)] = {};
    if (const std::string reason = contradiction(machine_); !reason.empty()) refuse(reason);
    return machine_;
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw InputError({.file = source_.path(), .message = message});
  }

  void read(const Line& line) {
    const std::string key = keywords_[choose(line[0], "a keyword", keywords_)];
    const Span whole = line.front().through(line.back());
    if (line.size() < 2) throw InputError(whole, fmt::format("'{}' needs a value", key));
    const std::string subject = key == "unit" || key == "class" ? fmt::format("{} {}", key, line[1].text()) : key;
    if (!given_.insert(subject).second) throw InputError(whole, fmt::format("'{}' is given twice", subject));
    if (key == "stages") {
      read_stages(line);
    } else if (key == "class") {
      if (line.size() < 4) throw InputError(whole, "expected 'class NAME LATENCY REPEAT', and then any units");
      read_class(line);
    } else if (key == "unit") {
      if (line.size() != 3) throw InputError(whole, "expected 'unit NAME COUNT'");
      unit_names_.emplace_back(line[1].text());
      machine_.units.push_back({unit_names_.back() + " unit", number(line[2], 1, max_count)});
    } else {
      if (line.size() > 2) throw InputError(line[2], fmt::format("'{}' takes one value", key));
      read_setting(key, line[1]);
    }
  }

  void read_stages(const Line& line) {
    for (const Span name : std::span(line).subspan(1)) {
      if (find_stage(machine_, name.text())) throw InputError(name, "two stages have this name");
      if (machine_.stages.size() == max_count) throw InputError(name, fmt::format("the limit is {} stages", max_count));
      machine_.stages.emplace_back(name.text());
    }
  }

  void read_class(const Line& line) {
    Machine::Timing& timing = machine_.timings[choose(line[1], "a class of instructions", classes_)];
    timing = {number(line[2], 1, max_cycles), number(line[3], 1, max_cycles)};
    for (const Span name : std::span(line).subspan(4)) {
      if (unit_names_.empty()) throw InputError(name, "no 'unit' line comes before this");
      const std::size_t unit = Machine::float_write_port + 1 + choose(name, "a unit", unit_names_);
      if (std::ranges::count(timing.units, unit) > 0) throw InputError(name, "this unit is named twice");
      timing.units.push_back(unit);
    }
    if (timing.repeat > 1 && timing.units.empty()) throw InputError(line[3], "a repeat above 1 needs a unit to hold");
  }

  int stage(Span name) const {
    if (machine_.stages.empty()) throw InputError(name, "the line 'stages' must come first");
    return static_cast<int>(choose(name, "a stage", machine_.stages));
  }

  void read_setting(std::string_view key, Span value) {
    if (key == "read") machine_.read = stage(value);
    if (key == "execute") machine_.execute = stage(value);
    if (key == "memory") machine_.memory = stage(value);
    if (key == "branch") machine_.branch = stage(value);
    if (key == "width") machine_.units[Machine::issue_slots].count = number(value, 1, max_count);
    if (key == "forwarding") machine_.forwarding = is_on(value);
    if (key == "split_register_file") machine_.split_register_file = is_on(value);
    if (key == "one_memory_port") machine_.one_memory_port = is_on(value);
    if (key == "branches") machine_.predict_not_taken = choose(value, "a policy", {"stall", "not-taken"}) == 1;
    if (key == "count") machine_.counts_issue_only = choose(value, "a way to count", {"completion", "issue"}) == 1;
    if (key == "overwrite_wait") machine_.overwrite_wait = number(value, 0, max_cycles);
    if (key == "clock") machine_.clock = number(value, 0.001, 1e6);
    if (key == "single_cycle_clock") machine_.single_cycle_clock = number(value, 0.001, 1e6);
    if (key == "multi_cycle_cpi") machine_.multi_cycle_cpi = number(value, 1.0, 1e3);
    if (key == "write_ports") {
      machine_.limited_write_ports = true;
      machine_.units[Machine::integer_write_port].count = number(value, 1, max_count);
      machine_.units[Machine::float_write_port].count = number(value, 1, max_count);
    }
  }

  const std::vector<std::string> keywords_{"stages",
                                           "read",
                                           "execute",
                                           "memory",
                                           "branch",
                                           "width",
                                           "forwarding",
                                           "split_register_file",
                                           "one_memory_port",
                                           "branches",
                                           "count",
                                           "overwrite_wait",
                                           "write_ports",
                                           "clock",
                                           "single_cycle_clock",
                                           "multi_cycle_cpi",
                                           "unit",
                                           "class"};
  /// In the order of Class, with `other` in the place of Nop.
  const std::vector<std::string> classes_{"integer",         "multiply",  "divide",         "load",   "store",
                                          "branch",          "fp_load",   "fp_store",       "fp_add", "fp_multiply",
                                          "fp_multiply_add", "fp_divide", "fp_square_root", "other"};
  const std::size_t other_ = classes_.size() - 1;

  const Source& source_;
  Machine machine_;
  std::set<std::string> given_;
  std::vector<std::string> unit_names_;
};

}  // namespace

Machine read_machine(const Source& source) { return MachineReader(source).read(); }

}  // namespace weft::hw::pipeline
