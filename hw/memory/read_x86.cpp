#include <fmt/format.h>

#include <array>
#include <map>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

using Kind = Instruction::Kind;

struct Argument {
  Operand operand;  ///< the address, if it is in memory
  bool in_memory = false;
  Span span;
};

/// X86 is written destination first, and X86_64 source first.
class X86Reader {
 public:
  X86Reader(Scanner& scanner, Assembler& assembler)
      : scanner_(scanner), assembler_(assembler), is_64_(assembler.architecture() == Architecture::X8664) {}

  void read() {
    static const std::map<std::string, Operator> arithmetic{
        {"ADD", Operator::Add}, {"SUB", Operator::Subtract}, {"AND", Operator::And},     {"OR", Operator::Or},
        {"XOR", Operator::Xor}, {"INC", Operator::Add},      {"DEC", Operator::Subtract}};
    const std::string name = mnemonic();
    if (const auto found = arithmetic.find(name); found != arithmetic.end()) {
      const auto [destination, source] =
          name == "INC" || name == "DEC" ? std::pair(argument(), Argument{Value{1}}) : arguments();
      modify(found->second, destination, source);
    } else if (name == "XCHG") {
      exchange();
    } else if (name == "CMPXCHG" && is_locked_) {
      compare_exchange();
    } else if (is_locked_ || !read_unlocked(name)) {
      throw InputError(mnemonic_, fmt::format("the instruction '{}'{} is not supported", mnemonic_.quote(),
                                              name == "CMPXCHG" ? " without LOCK" : ""));
    }
  }

 private:
  /// In upper case, without its prefix and its size.
  std::string mnemonic() {
    const std::uint32_t begin = scanner_.mark();
    std::string name = upper_case(scanner_.name("an instruction").text());
    is_locked_ = name == "LOCK";
    if (is_locked_) {
      scanner_.accept(";");
      name = upper_case(scanner_.name("an instruction").text());
    }
    mnemonic_ = scanner_.since(begin);
    is_sized_ = name.ends_with('L') || (is_64_ && name.ends_with('Q'));
    width_ = is_sized_ && name.ends_with('Q') ? Width::Bits64 : Width::Bits32;
    if (is_sized_) name.pop_back();
    return name;
  }

  bool read_unlocked(const std::string& name) {
    if (name == "MOV") {
      const auto [destination, source] = arguments();
      put(destination, value_of(source));
    } else if (name == "CMP") {
      const auto [left, right] = arguments();
      assembler_.assign(assembler_.zero_flag(),
                        assembler_.compute(Operator::Equal, value_of(left), value_of(right), width_));
    } else if (name == "JE" || name == "JNE") {
      const Value taken = name == "JE" ? 1 : 0;
      assembler_.branch(assembler_.compute(Operator::Equal, assembler_.zero_flag(), taken), scanner_.name("a label"));
    } else if (name == "JMP") {
      assembler_.branch(Value{1}, scanner_.name("a label"));
    } else if (name == "MFENCE") {
      assembler_.emit({.kind = Kind::Fence, .order = Full});
    } else {
      return name == "NOP";
    }
    return true;
  }

  void modify(Operator op, const Argument& destination, const Argument& source) {
    Operand old;
    if (is_locked_) {
      if (!destination.in_memory) throw InputError(destination.span, "LOCK needs a destination in memory");
      old = update(op, destination, source.operand);
    } else {
      old = value_of(destination);
    }
    const Register result = assembler_.compute(op, old, value_of(source), width_);
    if (!is_locked_) put(destination, result);
    assembler_.assign(assembler_.zero_flag(), assembler_.compute(Operator::Equal, result, Value{0}));
  }

  void exchange() {
    const auto [place, other] = memory_and_register();
    put(other, update(Operator::Second, place, other.operand));
  }

  void compare_exchange() {
    const auto [place, desired] = memory_and_register();
    const Register accumulator = assembler_.named(accumulator_name());
    assembler_.emit({.kind = Kind::CompareExchange,
                     .result = accumulator,
                     .address = place.operand,
                     .left = accumulator,
                     .value = desired.operand,
                     .width = width_,
                     .succeeded = assembler_.zero_flag()});
  }

  static Span accumulator_name() {
    static const Source name("", "EAX");
    return {&name, 0, 3};
  }

  Register update(Operator op, const Argument& place, Operand value) {
    const Register old = assembler_.temporary();
    assembler_.emit(
        {.kind = Kind::Update, .result = old, .address = place.operand, .value = value, .op = op, .width = width_});
    return old;
  }

  Operand value_of(const Argument& source) {
    if (!source.in_memory) return source.operand;
    const Register loaded = assembler_.temporary();
    assembler_.emit({.kind = Kind::Load, .result = loaded, .address = source.operand, .width = width_});
    return loaded;
  }

  void put(const Argument& destination, Operand value) {
    if (destination.in_memory) {
      assembler_.emit({.kind = Kind::Store, .address = destination.operand, .value = value, .width = width_});
    } else if (const auto* const result = std::get_if<Register>(&destination.operand)) {
      assembler_.assign(*result, value, width_);
    } else {
      throw InputError(destination.span, is_64_ ? "a constant cannot be changed; X86_64 has the destination last"
                                                : "a constant cannot be changed; X86 has the destination first");
    }
  }

  /// In either order.
  std::pair<Argument, Argument> memory_and_register() {
    auto [place, other] = arguments();
    if (other.in_memory) std::swap(place, other);
    if (!place.in_memory || !std::holds_alternative<Register>(other.operand))
      throw InputError(mnemonic_, fmt::format("'{}' takes a location and a register", mnemonic_.quote()));
    return {place, other};
  }

  /// The destination, then the source.
  std::pair<Argument, Argument> arguments() {
    const Argument first = argument();
    scanner_.expect(",");
    const Argument second = argument();
    if (first.in_memory && second.in_memory) throw InputError(second.span, "only one operand can be in memory");
    return is_64_ ? std::pair(second, first) : std::pair(first, second);
  }

  Argument argument() {
    const std::uint32_t begin = scanner_.mark();
    if (scanner_.accept(is_64_ ? "(" : "[")) {
      const bool is_register =
          scanner_.accept("%") || (!is_64_ && x86_register(scanner_.peek_name(), Architecture::X86));
      const Span name = scanner_.name("a location or a register");
      scanner_.expect(is_64_ ? ")" : "]");
      return {is_register ? Operand(assembler_.named(name)) : assembler_.address(name), true, scanner_.since(begin)};
    }
    if (scanner_.accept("$") || scanner_.at_number()) return {scanner_.number(), false, scanner_.since(begin)};
    scanner_.accept("%");
    const Span name = scanner_.name("an operand");
    const std::string upper = upper_case(name.text());
    if (!is_sized_ && upper.starts_with('R') && !upper.ends_with('D')) width_ = Width::Bits64;
    return {assembler_.named(name), false, scanner_.since(begin)};
  }

  Scanner& scanner_;
  Assembler& assembler_;
  bool is_64_;
  Span mnemonic_;
  bool is_locked_ = false;
  bool is_sized_ = false;
  Width width_ = Width::Bits32;
};

}  // namespace

std::optional<RegisterName> x86_register(std::string_view written, Architecture architecture) {
  // X86 has only the first eight halves.
  static constexpr std::array<std::string_view, 16> wholes{"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp",
                                                           "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
  static constexpr std::array<std::string_view, 16> halves{"EAX",  "EBX",  "ECX",  "EDX", "ESI",  "EDI",
                                                           "EBP",  "ESP",  "R8D",  "R9D", "R10D", "R11D",
                                                           "R12D", "R13D", "R14D", "R15D"};
  const bool is_64 = architecture == Architecture::X8664;
  const std::string name = upper_case(written);
  for (std::size_t rank = 0; rank < (is_64 ? wholes.size() : 8); ++rank) {
    if (name == halves[rank] || (is_64 && name == upper_case(wholes[rank])))
      return {{std::string(is_64 ? wholes[rank] : halves[rank]), rank}};
  }
  return std::nullopt;
}

void read_x86_instruction(Scanner& scanner, Assembler& assembler) { X86Reader(scanner, assembler).read(); }

}  // namespace weft::hw::memory
