#include <fmt/format.h>

#include <map>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "hw/memory/sections.h"

namespace weft::hw::memory {
namespace {

using Kind = Instruction::Kind;

struct Access {
  Kind kind{};
  Order order = Plain;
  Operator op = Operator::Second;
  bool has_result = true;
};

std::map<std::string, Access> accesses() {
  std::map<std::string, Access> all{{"LDR", {Kind::Load}},
                                    {"LDAR", {Kind::Load, acquiring}},
                                    {"LDAPR", {Kind::Load, Acquire}},
                                    {"LDXR", {Kind::LoadExclusive}},
                                    {"LDAXR", {Kind::LoadExclusive, acquiring}},
                                    {"STR", {Kind::Store}},
                                    {"STLR", {Kind::Store, releasing}},
                                    {"STXR", {Kind::StoreExclusive}},
                                    {"STLXR", {Kind::StoreExclusive, releasing}}};
  const std::map<std::string, Order> suffixes{{"", Plain}, {"A", acquiring}, {"L", releasing}, {"AL", Full}};
  const std::map<std::string, Operator> updates{{"ADD", Operator::Add}, {"EOR", Operator::Xor}, {"SET", Operator::Or}};
  for (const auto& [suffix, order] : suffixes) {
    all["CAS" + suffix] = {Kind::CompareExchange, order};
    all["SWP" + suffix] = {Kind::Update, order};
    for (const auto& [name, op] : updates) {
      all[fmt::format("LD{}{}", name, suffix)] = {Kind::Update, order, op};
      if (!has(order, Acquire)) all[fmt::format("ST{}{}", name, suffix)] = {Kind::Update, order, op, false};
    }
  }
  return all;
}

class AArch64Reader {
 public:
  AArch64Reader(Scanner& scanner, Assembler& assembler) : scanner_(scanner), assembler_(assembler) {}

  void read() {
    static const std::map<std::string, Access> known_accesses = accesses();
    static const std::map<std::string, Operator> arithmetic{{"ADD", Operator::Add},
                                                            {"SUB", Operator::Subtract},
                                                            {"AND", Operator::And},
                                                            {"ORR", Operator::Or},
                                                            {"EOR", Operator::Xor}};
    const std::uint32_t begin = scanner_.mark();
    std::string name = upper_case(scanner_.name("an instruction").text());
    if (scanner_.accept(".")) name += '.' + upper_case(scanner_.name("a condition").text());
    const Span mnemonic = scanner_.since(begin);
    if (const auto found = known_accesses.find(name); found != known_accesses.end()) {
      access(found->second);
    } else if (const auto op = arithmetic.find(name); op != arithmetic.end()) {
      const Named result = leading();
      const Operand left = leading().operand();
      assembler_.assign(result.id, assembler_.compute(op->second, left, last_operand(result.width), result.width));
    } else if (!read_other(name)) {
      throw InputError(mnemonic, fmt::format("the instruction '{}' is not supported", mnemonic.quote()));
    }
  }

 private:
  struct Named {
    std::optional<Register> id;  ///< none for the zero register
    Width width = Width::Bits64;

    Operand operand() const { return id ? Operand(*id) : Value{0}; }
  };

  bool read_other(const std::string& name) {
    if (name == "MOV") {
      const Named result = leading();
      assembler_.assign(result.id, last_operand(result.width), result.width);
    } else if (name == "CMP") {
      const Named left = leading();
      assembler_.assign(assembler_.zero_flag(),
                        assembler_.compute(Operator::Equal, left.operand(), last_operand(left.width), left.width));
    } else if (name == "B") {
      assembler_.branch(Value{1}, scanner_.name("a label"));
    } else if (name == "B.EQ" || name == "B.NE") {
      branch_on_zero({assembler_.zero_flag()}, name == "B.NE");
    } else if (name == "CBZ" || name == "CBNZ") {
      branch_on_zero(leading(), name == "CBZ");
    } else if (name == "DMB") {
      assembler_.emit({.kind = Kind::Fence, .order = barrier()});
    } else if (name == "ISB") {
      assembler_.emit({.kind = Kind::Fence, .order = Refetch});
    } else {
      return name == "NOP";
    }
    return true;
  }

  void branch_on_zero(const Named& tested, bool if_zero) {
    const Operator op = if_zero ? Operator::Equal : Operator::Unequal;
    assembler_.branch(assembler_.compute(op, tested.operand(), Value{0}, tested.width), scanner_.name("a label"));
  }

  Order barrier() {
    static const std::map<std::string, Order> barriers{{"SY", Full},  {"LD", Acquire},    {"ST", Release},
                                                       {"ISH", Full}, {"ISHLD", Acquire}, {"ISHST", Release},
                                                       {"OSH", Full}, {"OSHLD", Acquire}, {"OSHST", Release}};
    const Span option = scanner_.name("the kind of barrier, such as SY");
    const auto found = barriers.find(upper_case(option.text()));
    if (found == barriers.end())
      throw InputError(option, fmt::format("the barrier 'DMB {}' is not supported", option.quote()));
    return found->second;
  }

  void access(const Access& access) {
    Instruction instruction{.kind = access.kind, .op = access.op, .order = access.order};
    const Named first = leading();
    const bool has_second = access.kind >= Kind::StoreExclusive && access.has_result;
    const Named second = has_second ? leading() : first;
    instruction.width = second.width;
    if (access.kind == Kind::Store || access.kind == Kind::Update) {
      instruction.value = first.operand();
      if (has_second) instruction.result = second.id;
    } else {
      instruction.result = first.id;
      instruction.left = first.operand();
      instruction.value = second.operand();
    }
    instruction.failure_order = has(access.order, Acquire) ? acquiring : Order{Plain};
    instruction.address = address();
    assembler_.emit(instruction);
  }

  Operand address() {
    scanner_.expect("[");
    Operand sum = named().operand();
    if (scanner_.accept(",")) sum = assembler_.compute(Operator::Add, sum, last_operand(Width::Bits64));
    scanner_.expect("]");
    return sum;
  }

  /// `#1`, `W2` or `W2,SXTW`
  Operand last_operand(Width width) {
    if (scanner_.accept("#") || scanner_.at_number()) return scanner_.number();
    const Named last = named();
    const Operand operand = last.operand();
    if (!scanner_.accept(","))
      return last.width < width ? assembler_.compute(Operator::Second, Value{0}, operand, last.width) : operand;
    const Span extension = scanner_.name("SXTW");
    if (upper_case(extension.text()) != "SXTW")
      throw InputError(extension, fmt::format("'{}' is not supported; only SXTW is", extension.quote()));
    return assembler_.compute(Operator::SignExtend, Value{0}, operand, Width::Bits32);
  }

  /// A register, and the comma after it.
  Named leading() {
    const Named result = named();
    scanner_.expect(",");
    return result;
  }

  Named named() {
    const Span name = scanner_.name("a register");
    const std::string upper = upper_case(name.text());
    const Width width = upper.starts_with('W') ? Width::Bits32 : Width::Bits64;
    return {upper == "WZR" || upper == "XZR" ? std::nullopt : std::optional(assembler_.named(name)), width};
  }

  Scanner& scanner_;
  Assembler& assembler_;
};

}  // namespace

std::optional<RegisterName> aarch64_register(std::string_view written) {
  if (written.empty() || std::string_view("WXwx").find(written.front()) == std::string_view::npos) return std::nullopt;
  const auto number = parse_integer<unsigned>(written.substr(1));
  if (!number || *number > 30) return std::nullopt;
  return {{fmt::format("X{}", *number), *number}};
}

void read_aarch64_instruction(Scanner& scanner, Assembler& assembler) { AArch64Reader(scanner, assembler).read(); }

}  // namespace weft::hw::memory
