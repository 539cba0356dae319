#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/diagnostic.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

using Kind = Proposition::Kind;

class ConditionReader {
 public:
  ConditionReader(Scanner& scanner, Test& test) : scanner_(scanner), test_(test), locations_(test.locations.size()) {
    for (const auto& thread : test.threads) registers_.push_back(thread.registers.size());
  }

  void read() {
    if (scanner_.accept_name("locations")) read_locations();
    if (scanner_.accept_name("filter")) {
      const std::set<std::size_t> shown = shown_;
      test_.filter = proposition();
      shown_ = shown;
    }
    scanner_.accept(";");
    read_claim();
    while (scanner_.accept("<<")) scanner_.skip_past(">>");
    if (!scanner_.at_end()) scanner_.refuse_expecting("the end of the file");

    test_.shown.assign(shown_.begin(), shown_.end());
    std::ranges::sort(test_.shown, {}, [&](std::size_t index) {
      const Observable& observable = test_.observables[index];
      const std::string& name = test_.cell(observable).name;
      const std::optional<RegisterName> known =
          observable.thread ? register_name(name, test_.architecture) : std::nullopt;
      return std::tuple(observable.thread.value_or(max_threads), known ? known->rank : 0, name);
    });
  }

 private:
  void read_locations() {
    scanner_.expect("[");
    while (!scanner_.accept("]")) {
      if (scanner_.accept(";")) continue;
      observable();
      if (!scanner_.at("]") && !scanner_.at(";")) scanner_.refuse_expecting("';' or ']'");
    }
  }

  void read_claim() {
    if (scanner_.at_end() || scanner_.at("<<")) return;
    if (scanner_.accept_name("forall")) {
      test_.quantifier = Quantifier::ForAll;
    } else {
      test_.quantifier = scanner_.accept("~") ? Quantifier::NotExists : Quantifier::Exists;
      if (!scanner_.accept_name("exists") && !scanner_.accept_name("final"))
        scanner_.refuse_expecting("'exists', '~exists' or 'forall'");
    }
    test_.condition = proposition();
    scanner_.accept(";");
    // Old files go on to say what each model should answer.
    if (!scanner_.accept_name("with")) return;
    while (!scanner_.peek_name().empty()) scanner_.skip_past(";");
  }

  Proposition proposition() { return chain(Kind::Any); }

  Proposition chain(Kind kind) {
    Proposition whole{.kind = kind};
    do whole.parts.push_back(kind == Kind::Any ? chain(Kind::All) : implication());
    while (scanner_.accept(kind == Kind::Any ? "\\/" : "/\\"));
    return whole.parts.size() == 1 ? whole.parts.front() : whole;
  }

  /// In herd7 it binds tighter than a conjunction.
  Proposition implication() {
    Proposition premise = factor();
    if (!scanner_.accept("=>")) return premise;
    return {.kind = Kind::Implies, .parts = {std::move(premise), nested(&ConditionReader::implication)}};
  }

  Proposition factor() {
    if (scanner_.accept("~") || scanner_.accept_name("not")) return negation(nested(&ConditionReader::factor));
    if (scanner_.accept_name("true")) return {.kind = Kind::All};
    if (scanner_.accept_name("false")) return {.kind = Kind::Any};
    if (scanner_.accept("(")) {
      Proposition inner = nested(&ConditionReader::proposition);
      scanner_.expect(")");
      return inner;
    }
    const std::size_t subject = observable();
    const bool differs = scanner_.accept("!=") || scanner_.accept("<>");
    if (!differs && !scanner_.accept("==")) scanner_.expect("=");
    const std::uint32_t begin = scanner_.mark();
    const Value value = read_value(scanner_, test_);
    const Observable& cell = test_.observables[subject];
    const std::optional<Type> type = test_.cell(cell).type;
    // As in herd7, either reading of the bits will do.
    if (type && value != narrowed(value, type->width) && value != converted(value, {type->width, true})) {
      throw InputError(scanner_.since(begin), fmt::format("this does not fit in the {} bits of '{}'",
                                                          bits_of(type->width), test_.name_of(cell)));
    }
    const Proposition equals{Kind::Equals, subject, normalised(value, type)};
    return differs ? negation(equals) : equals;
  }

  Proposition nested(Proposition (ConditionReader::*part)()) {
    if (++depth_ > 200) throw InputError(scanner_.here(), "the condition is nested more than 200 deep");
    Proposition inner = (this->*part)();
    --depth_;
    return inner;
  }

  static Proposition negation(Proposition part) { return {.kind = Kind::Not, .parts = {std::move(part)}}; }

  std::size_t observable() {
    const Span first = scanner_.here();
    const Observable cell = read_cell(scanner_, test_, NewThreads::Refuse);
    const std::size_t index = std::ranges::find(test_.observables, cell) - test_.observables.begin();
    if (index == test_.observables.size()) {
      test_.observables.push_back(cell);
      // herd7 allows it, and some of its own tests do it; but it is more often a slip of the pen.
      if (cell.index >= (cell.thread ? registers_[*cell.thread] : locations_)) {
        test_.warnings.push_back(Diagnostic::at(
            first, fmt::format("'{}' is in neither the code nor the initial state, so it is 0", test_.name_of(cell))));
      }
    }
    shown_.insert(index);
    return index;
  }

  Scanner& scanner_;
  Test& test_;
  // How many there were before the condition.
  std::size_t locations_;
  std::vector<std::size_t> registers_;
  std::set<std::size_t> shown_;
  int depth_ = 0;
};

std::optional<Value> read_thread_number(Scanner& scanner) {
  const std::uint32_t begin = scanner.mark();
  const std::string_view name = scanner.peek_name();
  if (name.size() > 1 && name.front() == 'P' && name.find_first_not_of("0123456789", 1) == std::string_view::npos)
    scanner.accept("P");
  if (scanner.at_number()) {
    const Value number = scanner.number();
    if (scanner.accept(":")) return number;
  }
  scanner.rewind(begin);
  return std::nullopt;
}

/// A location's name, and nothing that herd7 makes of one.
Location read_location(Scanner& scanner, Test& test, std::string_view what) {
  static const std::map<std::string_view, std::string_view> functions{{"PTE", "page-table entries"},
                                                                      {"TTD", "page-table entries"},
                                                                      {"PA", "physical addresses"},
                                                                      {"tag", "memory tags"},
                                                                      {"TAG", "memory tags"},
                                                                      {"fault", "faults"},
                                                                      {"Fault", "faults"},
                                                                      {"INTID", "interrupts"},
                                                                      {"SS", "shadow stacks"},
                                                                      {"SSCap", "shadow stacks"},
                                                                      {"ATOMIC_INIT", "initializer macros"}};
  if (scanner.at("%")) refuse_feature(scanner.word(), "symbolic registers");
  const Span name = scanner.name(what);
  const std::string_view text = name.text();
  if (scanner.at("(")) {
    if (const auto found = functions.find(text); found != functions.end()) refuse_feature(name, found->second);
    if (text.starts_with("pac")) refuse_feature(name, "authenticated pointers");
  }
  if (text == "NOP" || text == "nop" || (text == "instr" && scanner.at(":")))
    refuse_feature(name, "instructions as values");
  if (text == "label" && scanner.at(":")) refuse_feature(name, "labels as values");
  if (scanner.at(":") || scanner.at(".")) refuse_feature(name.through(scanner.word()), "memory tags and capabilities");
  if (text == "true" || text == "false") throw InputError(name, fmt::format("expected {}, not '{}'", what, text));
  return location_named(test, name);
}

}  // namespace

Observable read_cell(Scanner& scanner, Test& test, NewThreads new_threads) {
  const Span first = scanner.here();
  if (const std::optional<Value> number = read_thread_number(scanner)) {
    const auto thread = static_cast<std::size_t>(*number);
    if (thread >= (new_threads == NewThreads::Add ? max_threads : test.threads.size()))
      throw InputError(first, fmt::format("there is no thread P{}", *number));
    test.threads.resize(std::max(test.threads.size(), thread + 1));
    return {thread, static_cast<std::size_t>(register_named(test, thread, scanner.name("a register")))};
  }
  const bool bracketed = scanner.accept("[");
  const Location location = read_location(scanner, test, "a location, or a register such as 0:r0");
  if (bracketed) scanner.expect("]");
  return {std::nullopt, location};
}

Value read_value(Scanner& scanner, Test& test) {
  const Span first = scanner.here();
  if (read_thread_number(scanner)) refuse_feature(first.through(scanner.here()), "labels and registers as values");
  if (scanner.at("(")) refuse_feature(scanner.word(), "page-table entries");
  if (scanner.at(":")) refuse_feature(scanner.word(), "memory tags");
  if (scanner.at_number()) return scanner.number();
  scanner.accept("&");
  return address_of(read_location(scanner, test, "a number or a location"));
}

bool at_condition(Scanner& scanner) {
  static const std::set<std::string_view> keywords{"locations", "filter", "exists", "forall", "final"};
  return scanner.at_end() || scanner.at("~") || scanner.at("<<") || keywords.contains(scanner.peek_name());
}

void read_condition(Scanner& scanner, Test& test) { ConditionReader(scanner, test).read(); }

}  // namespace weft::hw::memory
