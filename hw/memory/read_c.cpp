#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/diagnostic.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

using Kind = Instruction::Kind;

struct Infix {
  std::string_view symbol;
  int precedence = 0;
  Operator op{};
  bool swaps = false;
};

/// A symbol comes before those that it starts with.
constexpr std::array<Infix, 14> infixes{{{"||", 1, Operator::Or},
                                         {"&&", 2, Operator::And},
                                         {"|", 3, Operator::Or},
                                         {"^", 4, Operator::Xor},
                                         {"&", 5, Operator::And},
                                         {"==", 6, Operator::Equal},
                                         {"!=", 6, Operator::Unequal},
                                         {"<=", 7, Operator::AtMost},
                                         {">=", 7, Operator::AtMost, true},
                                         {"<", 7, Operator::Less},
                                         {">", 7, Operator::Less, true},
                                         {"+", 8, Operator::Add},
                                         {"-", 8, Operator::Subtract},
                                         {"*", 9, Operator::Multiply}}};

class CReader {
 public:
  CReader(Scanner& scanner, Assembler& assembler) : scanner_(scanner), assembler_(assembler) {}

  void read() {
    scanner_.expect("(");
    while (!scanner_.accept(")")) {
      if (!names_.empty()) scanner_.expect(",");
      if (!accept_type()) scanner_.refuse_expecting("a type, such as atomic_int*");
      const Span name = scanner_.name("the name of a location");
      names_[name.text()] = assembler_.address(name);
    }
    if (!scanner_.at("{")) scanner_.refuse_expecting("'{'");
    scanner_.set_in_c_body(true);
    statement();
    scanner_.set_in_c_body(false);
  }

 private:
  class Nesting {
   public:
    explicit Nesting(CReader& reader) : depth_(reader.depth_) {
      if (++depth_ > 200) throw InputError(reader.scanner_.here(), "the code is nested more than 200 deep");
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  /// The operation decides whether an access is atomic, so types mean nothing.
  bool accept_type() {
    static const std::set<std::string_view> words{"const", "volatile", "_Atomic", "int",    "atomic_int",
                                                  "long",  "intptr_t", "int32_t", "int64_t"};
    if (!words.contains(scanner_.peek_name())) return false;
    while (scanner_.accept("*") || (words.contains(scanner_.peek_name()) && scanner_.accept(scanner_.peek_name())))
      continue;
    return true;
  }

  void statement() {
    const Nesting nesting(*this);
    if (scanner_.accept(";")) return;
    if (scanner_.accept("{")) {
      while (!scanner_.accept("}")) statement();
      return;
    }
    const std::uint32_t begin = scanner_.mark();
    const std::size_t first = assembler_.emit({.kind = Kind::Fence});
    if (scanner_.accept_name("if")) {
      if_statement(begin, first);
      return;
    }
    simple_statement();
    assembler_.attribute(first, scanner_.since(begin));
    scanner_.expect(";");
  }

  void if_statement(std::uint32_t begin, std::size_t first) {
    scanner_.expect("(");
    std::size_t skip = jump(assembler_.compute(Operator::Equal, expression(), Value{0}));
    scanner_.expect(")");
    assembler_.attribute(first, scanner_.since(begin));
    statement();
    if (scanner_.accept_name("else")) {
      const std::size_t past_else = jump(Value{1});
      assembler_.attribute(past_else, assembler_.code()[first].span);
      land(std::exchange(skip, past_else));
      statement();
    }
    land(skip);
  }

  void simple_statement() {
    const std::uint32_t begin = scanner_.mark();
    if (scanner_.accept("*")) {
      const Operand address = unary();
      if (scanner_.accept("=")) {
        assembler_.emit({.kind = Kind::Store, .address = address, .value = expression()});
      } else {
        load(address, Plain);
      }
      return;
    }
    const bool declares = accept_type();
    const Span name = scanner_.name("a statement");
    if (name.text() == "while" || name.text() == "for" || name.text() == "do")
      throw InputError(name, "loops are not supported");
    const bool assigns = scanner_.accept("=");
    if (!declares && !assigns) {
      scanner_.rewind(begin);
      expression();
      return;
    }
    const Register local = assembler_.named(name);
    if (assigns) assembler_.assign(local, expression());
    names_[name.text()] = local;
  }

  std::size_t jump(Operand condition) { return assembler_.emit({.kind = Kind::Branch, .value = condition}); }
  void land(std::size_t jump) { assembler_.code()[jump].target = assembler_.code().size(); }

  Operand expression(int least_precedence = 1) {
    const std::size_t first = assembler_.code().size();
    Operand left = unary();
    while (true) {
      refuse_counting();
      const auto* const infix = std::ranges::find_if(infixes, [&](const Infix& i) { return scanner_.at(i.symbol); });
      if (infix == infixes.end() || infix->precedence < least_precedence) return left;
      const Span symbol = scanner_.here();
      scanner_.accept(infix->symbol);
      if (infix->precedence <= 2) {
        left = short_circuit(*infix, left);
        continue;
      }
      const std::size_t middle = assembler_.code().size();
      Operand right = expression(infix->precedence + 1);
      allow_either_order(first, middle, symbol);
      if (infix->swaps) std::swap(left, right);
      left = assembler_.compute(infix->op, left, right);
    }
  }

  /// Two minus signs would pass for a double negation.
  void refuse_counting() {
    if (scanner_.at("--") || scanner_.at("++")) throw InputError(scanner_.here(), "'++' and '--' are not supported");
  }

  Operand short_circuit(const Infix& infix, Operand left) {
    const Register result = assembler_.compute(Operator::Unequal, left, Value{0});
    const std::size_t skip = jump(assembler_.compute(Operator::Equal, result, Value{infix.op == Operator::Or ? 1 : 0}));
    assembler_.assign(result, assembler_.compute(Operator::Unequal, expression(infix.precedence + 1), Value{0}));
    land(skip);
    return result;
  }

  /// C does not say which operand is evaluated first. Their code starts at `first` and at `middle`.
  void allow_either_order(std::size_t first, std::size_t middle, Span symbol) {
    std::vector<Instruction>& code = assembler_.code();
    const std::vector<Instruction> left(code.begin() + static_cast<long>(first),
                                        code.begin() + static_cast<long>(middle));
    const std::vector<Instruction> right(code.begin() + static_cast<long>(middle), code.end());
    const auto count = [](const auto& part) { return std::ranges::count_if(part, &Instruction::accesses_memory); };
    const auto jumps = [](const auto& part) { return std::ranges::count(part, Kind::Branch, &Instruction::kind) > 0; };
    if (count(left) == 0 || count(right) == 0) return;
    if (count(left) + count(right) > 2 || jumps(left) || jumps(right))
      throw InputError(symbol, "C leaves open the order of these accesses; give each a statement of its own");
    const auto append = [&](const auto& part) {
      for (const Instruction& each : part) assembler_.emit(each);
    };
    code.resize(first);
    const std::size_t choice = assembler_.emit({.kind = Kind::Either});
    append(left);
    append(right);
    const std::size_t skip = jump(Value{1});
    land(choice);
    append(right);
    append(left);
    land(skip);
  }

  Operand unary() {
    const Nesting nesting(*this);
    refuse_counting();
    if (scanner_.at_number()) return scanner_.number();
    if (scanner_.accept("*")) return load(unary(), Plain);
    if (scanner_.accept("-")) return assembler_.compute(Operator::Subtract, Value{0}, unary());
    if (scanner_.accept("!")) return assembler_.compute(Operator::Equal, Value{0}, unary());
    if (scanner_.accept("(")) {
      const bool is_cast = accept_type();
      const Operand inner = is_cast ? Operand() : expression();
      scanner_.expect(")");
      return is_cast ? unary() : inner;
    }
    const Span name = scanner_.name("an expression");
    if (scanner_.accept("(")) {
      const std::size_t first = assembler_.code().size();
      const Operand result = call(name);
      scanner_.expect(")");
      assembler_.attribute(first, scanner_.since(name.begin));
      return result;
    }
    const auto found = names_.find(name.text());
    if (found == names_.end()) throw InputError(name, fmt::format("'{}' is not declared", name.quote()));
    return found->second;
  }

  Operand call(Span function) {
    static const std::map<std::string_view, Operator> updates{
        {"atomic_exchange", Operator::Second},    {"atomic_fetch_add", Operator::Add},
        {"atomic_fetch_sub", Operator::Subtract}, {"atomic_fetch_and", Operator::And},
        {"atomic_fetch_or", Operator::Or},        {"atomic_fetch_xor", Operator::Xor}};
    std::string_view name = function.text();
    const bool is_explicit = name.ends_with("_explicit");
    if (is_explicit) name = name.substr(0, name.rfind('_'));
    const auto order = [&] { return is_explicit ? next_order() : Order{Atomic | Full}; };

    if (function.text() == "atomic_thread_fence") {
      assembler_.emit({.kind = Kind::Fence, .order = memory_order()});
      return Value{0};
    }
    if (name == "atomic_load") {
      const Operand address = expression();
      return load(address, order());
    }
    const Register result = assembler_.temporary();
    if (name == "atomic_store") {
      assembler_.emit({.kind = Kind::Store, .address = expression(), .value = next(), .order = order()});
    } else if (const auto update = updates.find(name); update != updates.end()) {
      assembler_.emit({.kind = Kind::Update,
                       .result = result,
                       .address = expression(),
                       .value = next(),
                       .op = update->second,
                       .order = order()});
    } else if (name == "atomic_compare_exchange_strong" || name == "atomic_compare_exchange_weak") {
      const std::array<Operand, 3> arguments{expression(), next(), next()};
      const auto [address, expected, desired] = arguments;
      const Register found = assembler_.temporary();
      assembler_.emit({.kind = Kind::CompareExchange,
                       .result = found,
                       .address = address,
                       .left = load(expected, Plain),
                       .value = desired,
                       .order = order(),
                       .succeeded = result,
                       .failure_order = order(),
                       .is_weak = name.ends_with("weak")});
      const std::size_t skip = jump(result);
      assembler_.emit({.kind = Kind::Store, .address = expected, .value = found});
      land(skip);
    } else {
      throw InputError(function, fmt::format("the function '{}' is not supported", function.quote()));
    }
    return result;
  }

  Operand next() {
    scanner_.expect(",");
    return expression();
  }

  Order next_order() {
    scanner_.expect(",");
    return memory_order();
  }

  Register load(Operand address, Order order) {
    const Register result = assembler_.temporary();
    assembler_.emit({.kind = Kind::Load, .result = result, .address = address, .order = order});
    return result;
  }

  Order memory_order() {
    static const std::map<std::string_view, Order> orders{{"memory_order_relaxed", Plain},
                                                          {"memory_order_acquire", Acquire},
                                                          {"memory_order_release", Release},
                                                          {"memory_order_acq_rel", Acquire | Release},
                                                          {"memory_order_seq_cst", Full}};
    const Span name = scanner_.name("a memory order");
    const auto found = orders.find(name.text());
    if (found == orders.end()) throw InputError(name, fmt::format("the order '{}' is not supported", name.quote()));
    return Atomic | found->second;
  }

  Scanner& scanner_;
  Assembler& assembler_;
  std::map<std::string_view, Operand> names_;  ///< parameters and locals
  int depth_ = 0;
};

}  // namespace

void read_c_thread(Scanner& scanner, Assembler& assembler) { CReader(scanner, assembler).read(); }

}  // namespace weft::hw::memory
