#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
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

/// A register holds the number that the value stands for: a signed one is sign-extended.
struct Typed {
  Operand operand;
  CType type;
};

Type promoted(Type type) { return type.width < Width::Bits32 ? Type{} : type; }

/// C's usual arithmetic conversions.
Type common_type(Type left, Type right) {
  left = promoted(left);
  right = promoted(right);
  if (left.width != right.width) return left.width > right.width ? left : right;
  return {left.width, left.is_signed && right.is_signed};
}

/// The first type that the value fits, of those that C gives a constant written like this.
Type type_of_constant(std::uint64_t value, std::string_view written) {
  const bool is_unsigned = written.find_first_of("uU") != std::string_view::npos;
  const bool is_long = written.find_first_of("lL") != std::string_view::npos;
  const bool is_hexadecimal = written.find_first_of("xX") != std::string_view::npos;
  if (!is_long && !is_unsigned && std::in_range<std::int32_t>(value)) return {};
  if (!is_long && (is_unsigned || is_hexadecimal) && std::in_range<std::uint32_t>(value)) return {Width::Bits32, false};
  return {Width::Bits64, !is_unsigned && std::in_range<std::int64_t>(value)};
}

class CReader {
 public:
  CReader(Scanner& scanner, Assembler& assembler) : scanner_(scanner), assembler_(assembler) {}

  void read() {
    scanner_.expect("(");
    while (!scanner_.accept(")")) {
      if (!names_.empty()) scanner_.expect(",");
      parameter();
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

  void parameter() {
    const std::optional<CType> type = accept_type(scanner_);
    if (!type) refuse_type(scanner_.name("a type, such as atomic_int*"));
    const Span name = scanner_.name("the name of a location");
    if (type->pointers == 0) throw InputError(name, "a parameter points to a location, as in 'atomic_int* x'");
    const Location location = assembler_.location(name);
    Cell& cell = assembler_.cell(location);
    const Type held = type->pointee().held();
    const Type declared = cell.type.value_or(held);
    if (declared.width != held.width && !location_at(cell.initial)) {
      throw InputError(name, fmt::format("'{}' is declared with {} and with {} bits, and mixed sizes are not supported",
                                         name.quote(), bits_of(declared.width), bits_of(held.width)));
    }
    cell.type = declared;
    names_[name.text()] = {address_of(location), *type};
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
    std::size_t skip = jump(assembler_.compute(Operator::Equal, expression().operand, Value{0}));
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
      const Typed address = unary();
      if (scanner_.accept("=")) {
        access({.kind = Kind::Store, .value = expression().operand}, address);
      } else {
        load(address, Plain);
      }
      return;
    }
    const std::optional<CType> declared = accept_type(scanner_);
    const Span name = scanner_.name("a statement");
    if (name.text() == "while" || name.text() == "for" || name.text() == "do")
      throw InputError(name, "loops are not supported");
    if (scanner_.accept("=")) {
      assign(name, declared, expression());
    } else if (declared) {
      declare(name, *declared);
    } else if (!names_.contains(name.text()) && (!scanner_.peek_name().empty() || scanner_.at("*"))) {
      refuse_type(name);
    } else {
      scanner_.rewind(begin);
      expression();
    }
  }

  /// A local that is never declared has the type of its first value, unless the initial state gives it one.
  void assign(Span name, std::optional<CType> declared, const Typed& value) {
    const Register local = assembler_.named(name);
    if (!declared) {
      const std::optional<Type> given = assembler_.cell(local).type;
      const CType first = given && value.type.pointers == 0 ? CType{*given} : value.type;
      declared = locals_.contains(local) ? locals_[local] : first;
    }
    declare(name, *declared);
    assembler_.assign(local, convert(value, declared->held()));
  }

  void declare(Span name, CType type) {
    const Register local = assembler_.named(name);
    if (locals_.try_emplace(local, type).first->second.held() != type.held())
      throw InputError(name, fmt::format("'{}' has another type already, and is one variable", name.quote()));
    Cell& cell = assembler_.cell(local);
    cell.type = cell.type.value_or(type.held());
    cell.initial = converted(cell.initial, type.held());
    locals_[local] = type;
    names_[name.text()] = {local, type};
  }

  /// The number that the low bits stand for in the type.
  Operand extend(Operand bits, Type type) {
    if (type.width == Width::Bits64) return bits;
    if (const auto* const constant = std::get_if<Value>(&bits)) return converted(*constant, type);
    return assembler_.compute(type.is_signed ? Operator::SignExtend : Operator::Second, Value{0}, bits, type.width);
  }

  Operand convert(const Typed& value, Type type) {
    return value.type.held() == type ? value.operand : extend(value.operand, type);
  }

  Typed arithmetic(Operator op, const Typed& left, const Typed& right) {
    const Type type = common_type(left.type.held(), right.type.held());
    if (op < Operator::Equal) {
      const Operand result = extend(assembler_.compute(op, left.operand, right.operand), type);
      if ((left.type.pointers == 0) == (right.type.pointers == 0)) return {result, {type}};
      return {result, left.type.pointers > 0 ? left.type : right.type};
    }
    std::array<Operand, 2> sides{convert(left, type), convert(right, type)};
    // With their top bits flipped, unsigned numbers compare as signed ones do.
    if (op >= Operator::Less && type == Type{Width::Bits64, false}) {
      for (Operand& side : sides) side = assembler_.compute(Operator::Xor, side, std::numeric_limits<Value>::min());
    }
    return {assembler_.compute(op, sides[0], sides[1])};
  }

  std::size_t jump(Operand condition) { return assembler_.emit({.kind = Kind::Branch, .value = condition}); }
  void land(std::size_t jump) { assembler_.code()[jump].target = assembler_.code().size(); }

  Typed expression(int least_precedence = 1) {
    const std::size_t first = assembler_.code().size();
    Typed left = unary();
    while (true) {
      refuse_counting();
      const auto* const infix = std::ranges::find_if(infixes, [&](const Infix& i) { return scanner_.at(i.symbol); });
      if (infix == infixes.end() || infix->precedence < least_precedence) return left;
      const Span symbol = scanner_.here();
      scanner_.accept(infix->symbol);
      if (infix->precedence <= 2) {
        left = {short_circuit(*infix, left.operand)};
        continue;
      }
      const std::size_t middle = assembler_.code().size();
      Typed right = expression(infix->precedence + 1);
      allow_either_order(first, middle, symbol);
      if (infix->swaps) std::swap(left, right);
      left = arithmetic(infix->op, left, right);
    }
  }

  /// Two minus signs would pass for a double negation.
  void refuse_counting() {
    if (scanner_.at("--") || scanner_.at("++")) throw InputError(scanner_.here(), "'++' and '--' are not supported");
  }

  Operand short_circuit(const Infix& infix, Operand left) {
    const Register result = assembler_.compute(Operator::Unequal, left, Value{0});
    const std::size_t skip = jump(assembler_.compute(Operator::Equal, result, Value{infix.op == Operator::Or ? 1 : 0}));
    const Operand right = expression(infix.precedence + 1).operand;
    assembler_.assign(result, assembler_.compute(Operator::Unequal, right, Value{0}));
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

  Typed constant() {
    const Span written = scanner_.here();
    const std::string_view text = written.text();
    if (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9')
      throw InputError(written, "C reads a number with a leading zero as octal; leave the zero out");
    const Value value = scanner_.number("uUlL");
    return {value, {type_of_constant(static_cast<std::uint64_t>(value), text)}};
  }

  Typed unary() {
    const Nesting nesting(*this);
    refuse_counting();
    if (scanner_.accept("-")) return arithmetic(Operator::Subtract, {}, unary());
    if (scanner_.at_number()) return constant();
    if (scanner_.accept("*")) return load(unary(), Plain);
    if (scanner_.accept("!")) return arithmetic(Operator::Equal, {}, unary());
    if (scanner_.accept("(")) {
      const std::optional<CType> cast = accept_type(scanner_);
      const Typed inner = cast ? Typed{} : expression();
      scanner_.expect(")");
      return cast ? Typed{convert(unary(), cast->held()), *cast} : inner;
    }
    const Span name = scanner_.name("an expression");
    if (scanner_.accept("(")) {
      const std::size_t first = assembler_.code().size();
      const Typed result = call(name);
      scanner_.expect(")");
      assembler_.attribute(first, scanner_.since(name.begin));
      return result;
    }
    const auto found = names_.find(name.text());
    if (found == names_.end()) throw InputError(name, fmt::format("'{}' is not declared", name.quote()));
    return found->second;
  }

  Typed call(Span function) {
    static const std::map<std::string_view, Operator> updates{
        {"atomic_exchange", Operator::Second},    {"atomic_fetch_add", Operator::Add},
        {"atomic_fetch_sub", Operator::Subtract}, {"atomic_fetch_and", Operator::And},
        {"atomic_fetch_or", Operator::Or},        {"atomic_fetch_xor", Operator::Xor}};
    std::string_view name = function.text();
    const bool is_explicit = name.ends_with("_explicit");
    if (is_explicit) name = name.substr(0, name.rfind('_'));

    if (function.text() == "atomic_thread_fence") {
      assembler_.emit({.kind = Kind::Fence, .order = memory_order()});
      return {};
    }
    if (name == "atomic_compare_exchange_strong" || name == "atomic_compare_exchange_weak")
      return compare_exchange(function, is_explicit, name.ends_with("weak"));
    const auto update = updates.find(name);
    if (update == updates.end() && name != "atomic_load" && name != "atomic_store")
      throw InputError(function, fmt::format("the function '{}' is not supported", function.quote()));
    const Typed address = expression();
    if (name == "atomic_load") return load(address, next_order(is_explicit));
    Instruction write{.kind = Kind::Store, .value = next().operand, .order = next_order(is_explicit)};
    if (update != updates.end()) {
      write.kind = Kind::Update;
      write.op = update->second;
      return read_with(write, address);
    }
    access(write, address);
    return {};
  }

  Typed compare_exchange(Span function, bool is_explicit, bool is_weak) {
    const std::array<Typed, 3> arguments{expression(), next(), next()};
    const auto& [address, expected, desired] = arguments;
    if (address.type.pointee().held().width != expected.type.pointee().held().width)
      throw InputError(function, "the location and the expected value have different widths");
    const Register found = assembler_.temporary();
    const Register succeeded = assembler_.temporary();
    access({.kind = Kind::CompareExchange,
            .result = found,
            .left = load(expected, Plain).operand,
            .value = desired.operand,
            .order = next_order(is_explicit),
            .succeeded = succeeded,
            .failure_order = next_order(is_explicit),
            .is_weak = is_weak},
           address);
    const std::size_t skip = jump(succeeded);
    access({.kind = Kind::Store, .value = found}, expected);
    land(skip);
    return {succeeded};
  }

  Typed next() {
    scanner_.expect(",");
    return expression();
  }

  Order next_order(bool is_explicit) {
    if (!is_explicit) return Atomic | Full;
    scanner_.expect(",");
    return memory_order();
  }

  /// The operation decides whether an access is atomic, and the pointer's type how wide it is.
  void access(Instruction instruction, const Typed& address) {
    instruction.address = address.operand;
    instruction.width = address.type.pointee().held().width;
    assembler_.emit(instruction);
  }

  Typed read_with(Instruction instruction, const Typed& address) {
    const Register bits = assembler_.temporary();
    instruction.result = bits;
    access(instruction, address);
    const CType type = address.type.pointee();
    return {extend(bits, type.held()), type};
  }

  Typed load(const Typed& address, Order order) { return read_with({.kind = Kind::Load, .order = order}, address); }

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
  std::map<std::string_view, Typed> names_;  ///< parameters and locals
  std::map<Register, CType> locals_;
  int depth_ = 0;
};

}  // namespace

void read_c_thread(Scanner& scanner, Assembler& assembler) { CReader(scanner, assembler).read(); }

}  // namespace weft::hw::memory
