#include "hw/pipeline/executor.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace weft::test {
namespace {

using Word = std::uint32_t;
using Line = std::vector<std::string>;

Word mix(Word a, Word b) { return ((a ^ (a >> 15U)) * 0x9e3779b1U) + (b * 0x85ebca6bU) + (b >> 13U); }
Word hash(const std::string& text) { return static_cast<Word>(std::hash<std::string>{}(text)); }
bool less(Word a, Word b, bool is_unsigned) {
  return is_unsigned ? a < b : static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
}

class Executor {
 public:
  Executor(const std::string& program, State state) : state_(std::move(state)) {
    std::istringstream lines(program);
    for (std::string text; std::getline(lines, text);) {
      text = text.substr(0, text.find('#'));
      std::ranges::replace_if(text, [](char c) { return c == ',' || c == '(' || c == ')'; }, ' ');
      std::istringstream words(text);
      Line line{std::istream_iterator<std::string>(words), {}};
      if (!line.empty() && line[0].ends_with(':')) {
        labels_[line[0].substr(0, line[0].size() - 1)] = code_.size();
        line.erase(line.begin());
      }
      if (!line.empty() && !line[0].starts_with('.')) code_.push_back(line);
    }
  }

  State run(bool delay_slots) {
    int steps = 0;
    for (std::size_t at = 0; at < code_.size();) {
      if (++steps > 100'000) throw std::runtime_error("the program does not end");
      line_ = code_[at++];
      const std::string name = line_[0];
      if (name[0] != 'b' && name[0] != 'j') {
        step();
        continue;
      }
      const std::size_t after = at + (delay_slots ? 1 : 0);
      const std::optional<std::size_t> target = branch(after);
      if (delay_slots && (target || name != "bnel")) {
        line_ = code_.at(at);
        step();
      }
      at = target.value_or(after);
    }
    return state_;
  }

 private:
  Word get(const std::string& name) const {
    if (name == "$0" || name == "x0") return 0;
    if (name[0] == '-' || (name[0] >= '0' && name[0] <= '9')) return static_cast<Word>(std::stol(name));
    return state_.registers.contains(name) ? state_.registers.at(name) : hash(name);
  }
  Word operand(std::size_t i) const { return get(line_.at(i)); }
  void set(const std::string& name, Word value) {
    if (name != "$0" && name != "x0") state_.registers[name] = value;
  }
  std::string other_half(std::size_t i) const { return "$f" + std::to_string(std::stoi(line_[i].substr(2)) + 1); }

  std::optional<std::size_t> branch(std::size_t after) {
    const std::string& name = line_[0];
    if (name == "jr") return operand(1) - 1;
    if (name == "jal") set("$31", static_cast<Word>(after) + 1);
    bool taken = name[0] == 'j';
    if (name.starts_with("bc1")) {
      taken = (get("$fcc0") % 2 == 1) == (name == "bc1t");
    } else if (!taken) {
      const Word a = operand(1);
      const Word b = name.ends_with('z') ? 0 : operand(2);
      const bool below = less(a, b, name.ends_with('u'));
      const std::map<std::string, bool> tests{{"eq", a == b}, {"ne", a != b},          {"lt", below},
                                              {"ge", !below}, {"le", below || a == b}, {"gt", !below && a != b}};
      taken = tests.at(name.substr(1, 2));
    }
    return taken ? std::optional(labels_.at(line_.back())) : std::nullopt;
  }

  void transfer(bool store, const std::string& reg, Word address, Word bytes) {
    Word loaded = 0;
    for (Word i = 0; i < bytes; ++i) {
      if (store) state_.memory[address + i] = static_cast<std::uint8_t>(get(reg) >> (8 * i));
      const auto byte = state_.memory.find(address + i);
      loaded |= (byte == state_.memory.end() ? mix(address + i, 1) >> 24U : byte->second) << (8 * i);
    }
    if (!store) set(reg, loaded);
  }

  bool access_memory() {
    const std::map<std::string, Word> sizes{{"lw", 4},   {"sw", 4},   {"lbu", 1},  {"sb", 1},   {"lhu", 2}, {"sh", 2},
                                            {"lwc1", 4}, {"swc1", 4}, {"ldc1", 8}, {"sdc1", 8}, {"flw", 4}, {"fsw", 4}};
    if (!sizes.contains(line_[0])) return false;
    const bool store = line_[0][0] == 's' || line_[0] == "fsw";
    const Word address = operand(2) + operand(3);
    transfer(store, line_[1], address, std::min(4U, sizes.at(line_[0])));
    if (sizes.at(line_[0]) == 8) transfer(store, other_half(1), address + 4, 4);
    return true;
  }

  bool compute_exactly() {
    if (line_.size() != 4 || line_[0].find('.') != std::string::npos) return false;
    const Word a = operand(2);
    const Word b = operand(3);
    const std::map<std::string, Word> results{{"add", a + b},
                                              {"sub", a - b},
                                              {"and", a & b},
                                              {"xor", a ^ b},
                                              {"sll", a << (b % 32)},
                                              {"slt", less(a, b, line_[0].ends_with('u')) ? 1 : 0},
                                              {"mul", a * b},
                                              {"rem", b == 0 ? a : a % b},
                                              {"mov", b != 0 ? a : operand(1)}};
    set(line_[1], results.at(line_[0].substr(0, 3)));
    if (line_[1][0] == '$' && (line_[0] == "mul" || line_[0] == "remu")) set("lo", set_hi(a, b));
    return true;
  }

  Word set_hi(Word a, Word b) {
    set("hi", mix(a, b));
    return mix(b, a);
  }

  void compute_floating_point() {
    const bool compares = line_[0].starts_with("c.");
    const bool pairs = line_[0].ends_with(".d");
    Word result = hash(line_[0]);
    for (std::size_t i = compares ? 1 : 2; i < line_.size(); ++i)
      result = mix(mix(result, operand(i)), pairs ? get(other_half(i)) : 0);
    set(compares ? "$fcc0" : line_[1], result);
    if (pairs && !compares) set(other_half(1), mix(result, 7));
  }

  void step() {
    const std::string& name = line_[0];
    if (name == "nop" || access_memory() || compute_exactly()) return;
    if (name == "li" || name == "move" || name == "mv" || name == "mfc1") {
      set(line_[1], operand(2));
    } else if (name == "mtc1") {
      set(line_[2], operand(1));
    } else if (name == "mfhi" || name == "mflo") {
      set(line_[1], get(name.substr(2)));
    } else if (name == "mult" || name == "div" || name == "madd") {
      set("lo", set_hi(name == "madd" ? mix(operand(1), mix(get("hi"), get("lo"))) : operand(1), operand(2)));
    } else if (name == "syscall") {
      state_.printed.push_back(get("$4"));
      for (const auto& [address, byte] : state_.memory) state_.printed.back() = mix(state_.printed.back(), byte);
      set("$2", state_.printed.back());
    } else if (name.find('.') != std::string::npos) {
      compute_floating_point();
    } else {
      throw std::runtime_error("cannot execute " + name);
    }
  }

  State state_;
  std::vector<Line> code_;
  std::map<std::string, std::size_t> labels_;
  Line line_;
};

}  // namespace

State execute(const std::string& program, State state, bool delay_slots) {
  return Executor(program, std::move(state)).run(delay_slots);
}

}  // namespace weft::test
