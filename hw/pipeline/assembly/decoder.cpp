#include "hw/pipeline/assembly/decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/spelling.h"
#include "hw/pipeline/assembly/opcodes.h"

namespace weft::hw::pipeline {
namespace {

using Kind = Operand::Kind;

bool any_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

bool is_symbol(std::string_view text) {
  if (text.empty() || !std::ranges::all_of(text, [](char c) { return is_name_character(c) || c == '@'; })) return false;
  return !is_digit(text.front()) ||
         (any_of(text.back(), "bf") && text.find_first_not_of("0123456789") + 1 == text.size());
}

/// Works out sums of numbers and at most one symbol.
Expression evaluate(std::string_view text) {
  Expression sum;
  text = trimmed(text, "#");
  while (!text.empty()) {
    const std::size_t begin = std::min(text.size(), text.find_first_not_of("+-"));
    const bool negative = std::ranges::count(text.substr(0, begin), '-') % 2 == 1;
    const std::string_view term = text.substr(begin, text.find_first_of("+-", begin) - begin);
    if (const std::optional<std::int64_t> number = parse_number(term)) {
      sum.number += negative ? -*number : *number;
    } else if (is_symbol(term) && !negative && sum.symbol.empty()) {
      sum.symbol = term.substr(0, term.find('@'));
    } else {
      return {.known = false};
    }
    text.remove_prefix(begin + term.size());
  }
  return sum;
}

std::string_view describe(char letter) {
  if (any_of(letter, "dsbz")) return "register";
  if (any_of(letter, "FfBWwX")) return "float register";
  if (any_of(letter, "ck")) return "flag";
  if (any_of(letter, "ni")) return "immediate";
  if (letter == 'm') return "address";
  return letter == 'l' ? "label" : "word";
}

class Decoder {
 public:
  Decoder(const Program& program, const Statement& statement, std::size_t index, const Symbols& symbols)
      : isa_(program.isa),
        isa_option_(program.options.isa_option),
        statement_(statement),
        index_(index),
        symbols_(symbols) {}

  Instruction decode() const {
    const std::string mnemonic = lower_case(statement_.word.text());
    const auto [first, last] = opcodes(isa_).equal_range(mnemonic);
    if (first == last) refuse_mnemonic(mnemonic);
    const std::vector<std::string> texts = split_operands(statement_.rest.text());
    std::vector<std::string> forms;
    for (const auto& [name, opcode] : std::ranges::subrange(first, last)) {
      if (std::optional<std::vector<Operand>> operands = match(opcode.forms, texts))
        return make(mnemonic, opcode, std::move(*operands));
      forms.push_back(opcode.forms);
    }
    refuse_operands(texts, forms);
  }

 private:
  std::optional<std::vector<Operand>> match(std::string_view form, std::vector<std::string> texts) const {
    if (form.size() > 1 && form[1] == '=' && !texts.empty()) texts.insert(texts.begin(), std::string(texts.front()));
    if (form.size() != texts.size()) return std::nullopt;
    std::vector<Operand> operands;
    for (std::size_t i = 0; i < form.size(); ++i) {
      std::optional<Operand> operand = read(form[i] == '=' ? 's' : form[i], texts[i]);
      if (!operand) return std::nullopt;
      operands.push_back(std::move(*operand));
    }
    return operands;
  }

  std::optional<Register> register_in(std::string_view text) const {
    return parse_register(isa_, symbols_.expand(text));
  }

  std::optional<Operand> read(char letter, const std::string& text) const {
    if (text.empty()) return std::nullopt;
    if (letter == 'a') return Operand{.value = {.known = false}, .value_text = text};
    if (letter == 'm') return read_address(text);
    if (!any_of(letter, "nil")) return read_register(letter, text);
    const std::optional<Expression> value = read_value(text);
    if (!value || (letter == 'n' && !value->symbol.empty())) return std::nullopt;
    return Operand{.kind = letter == 'l' ? Kind::Target : Kind::Immediate, .value = *value, .value_text = text};
  }

  std::optional<Operand> read_register(char letter, const std::string& text) const {
    std::optional<Register> reg = register_in(text);
    const bool flag = any_of(letter, "ck");
    if (const auto number = parse_number(text); flag && number && *number < 8)
      reg = flag_register(static_cast<int>(*number));
    if (!reg || flag != (*reg >= Register::Flag0) || is_float(*reg) != any_of(letter, "FfBWwX") ||
        (letter == 'z' && reg != Register::Zero))
      return std::nullopt;
    return Operand{.kind = Kind::Register,
                   .reg = reg,
                   .reg_text = text,
                   .read = any_of(letter, "sbfBwXk"),
                   .written = any_of(letter, "dbFBWXc"),
                   .is_double = any_of(letter, "WwX")};
  }

  std::optional<Operand> read_address(std::string text) const {
    if (const std::string expanded = symbols_.expand(text);
        !text.ends_with(')') && expanded.find("($") != std::string::npos)
      text = expanded;
    Operand operand{.kind = Kind::Address, .value_text = text};
    if (const std::size_t open = text.rfind('('); open != std::string::npos && text.ends_with(')')) {
      const std::string base = text.substr(open + 1, text.size() - open - 2);
      const std::string offset = text.substr(0, open);
      // `%lo(a0)` has no base.
      const bool operator_only = offset.starts_with('%') && offset.find('(') == std::string::npos;
      if (const auto reg = register_in(base); reg && is_integer(*reg) && !operator_only)
        operand = {.kind = Kind::Address, .reg = reg, .reg_text = base, .value_text = offset, .read = true};
    }
    if (operand.reg && lower_case(statement_.word.text()).ends_with("xc1")) {
      operand.index = register_in(operand.value_text);
      operand.value.known = false;
      return operand.index ? std::optional(operand) : std::nullopt;
    }
    const std::optional<Expression> value = read_value(operand.value_text);
    if (!value) return std::nullopt;
    operand.value = *value;
    return operand;
  }

  /// Nothing for what is, or was meant as, a register or an address.
  std::optional<Expression> read_value(std::string_view written) const {
    const std::string text = symbols_.expand(written);
    Expression value = evaluate(text);
    if (!value.known) return is_expression(text) ? std::optional(value) : std::nullopt;
    if (resembles_register(value.symbol)) return std::nullopt;
    return value;
  }

  bool is_expression(std::string_view text) const {
    if (text.starts_with('\'')) return text.size() > 2 && text.ends_with('\'');
    if (std::ranges::count(text, '(') != std::ranges::count(text, ')')) return false;
    if (!std::ranges::all_of(text, [](char c) { return is_name_character(c) || any_of(c, "#%()+-*/<>&|~^@"); }))
      return false;
    // A bracket that follows a value can only hold a base register.
    const std::size_t open = text.rfind('(');
    if (open == std::string_view::npos) return true;
    const std::string_view before = text.substr(0, open);
    const std::size_t last_sign = before.find_last_of("%()+-*/<>&|~^");
    if (last_sign != std::string_view::npos && before[last_sign] == '%') return true;
    const bool follows_value = !before.empty() && (is_name_character(before.back()) || before.back() == ')');
    return !follows_value && !resembles_register(trimmed(text.substr(open), "()"));
  }

  bool resembles_register(std::string_view name) const {
    if (name.empty() || symbols_.find(name, index_)) return false;
    const bool numbered = name.size() > 1 && any_of(name[0], isa_ == Isa::Mips ? "rRfF" : "xXfFtsa") &&
                          std::ranges::all_of(name.substr(1), is_digit);
    const bool compiler_label = name.starts_with("$L") || name.starts_with("$BB") || name.starts_with("$.");
    return numbered || parse_register(isa_, name) || (name.starts_with('$') && !compiler_label);
  }

  Instruction make(const std::string& mnemonic, const Opcode& opcode, std::vector<Operand> operands) const {
    Instruction instruction{.span = statement_.whole,
                            .written_mnemonic = std::string(statement_.word.text()),
                            .mnemonic = mnemonic,
                            .operands = std::move(operands),
                            .type = opcode.type,
                            .flow = opcode.flow,
                            .bytes = opcode.bytes,
                            .pseudo = opcode.pseudo,
                            .reads = opcode.reads,
                            .writes = opcode.writes};
    for (Operand& operand : instruction.operands) {
      if (operand.kind != Kind::Immediate && operand.kind != Kind::Address) continue;
      const std::int64_t number = operand.value.number;
      const bool fits = fits_immediate(isa_, number);
      const bool in_16_bits = isa_ == Isa::Mips && number >= 0 && number <= 0xffff;
      const bool zero_extended = among(mnemonic, "andi ori xori and or xor li dli") && in_16_bits;
      const bool upper = among(mnemonic, "lui lhi auipc");
      if (!upper && (may_be_large(operand, mnemonic) || (!fits && !zero_extended))) instruction.pseudo = true;
      // Assemblers disagree on whether `addiu $t0, $t0, 0xfffc` adds -4 or 65532.
      if (!fits && in_16_bits && !zero_extended && !upper) operand.value.known = false;
    }
    return instruction;
  }

  /// Of a value that only the assembler or the linker knows. A relocation such as `%lo(x)` fits, as a character does.
  bool may_be_large(const Operand& operand, std::string_view mnemonic) const {
    if (operand.value.known) return !operand.value.symbol.empty();
    const bool expands = isa_ == Isa::Mips || mnemonic == "li";
    return expands && !operand.index && !operand.value_text.starts_with('%') && !operand.value_text.starts_with('\'');
  }

  [[noreturn]] void refuse_mnemonic(const std::string& mnemonic) const {
    if (mnemonic.empty()) throw InputError(statement_.whole, "expected an instruction, a label or a directive");
    std::vector<std::string> names;
    for (const auto& [name, opcode] : opcodes(isa_)) names.push_back(name);
    const bool foreign = opcodes(isa_ == Isa::Mips ? Isa::RiscV : Isa::Mips).contains(mnemonic);
    const std::string other = isa_ == Isa::Mips ? fmt::format("; for RISC-V, use {} riscv", isa_option_)
                                                : fmt::format("; for MIPS, use {} mips", isa_option_);
    throw InputError(statement_.word,
                     fmt::format("unknown {} instruction '{}'{}", isa_ == Isa::Mips ? "MIPS" : "RISC-V",
                                 statement_.word.quote(), foreign ? other : did_you_mean(mnemonic, names)));
  }

  [[noreturn]] void refuse_operands(const std::vector<std::string>& texts,
                                    const std::vector<std::string>& forms) const {
    for (const std::string& text : texts) {
      const std::size_t open = text.rfind('(');
      const std::string_view name = trimmed(std::string_view(text).substr(open == std::string::npos ? 0 : open), "()");
      if (resembles_register(name) && !register_in(name))
        throw InputError(statement_.rest, fmt::format("there is no register or label '{}'", name));
    }
    const auto as_long = std::ranges::find(forms, texts.size(), &std::string::size);
    std::vector<std::string_view> wanted;
    for (const char letter : as_long == forms.end() ? forms.front() : *as_long) {
      if (letter != '=') wanted.push_back(describe(letter));
    }
    throw InputError(statement_.whole,
                     fmt::format("'{}' takes {}", statement_.word.quote(),
                                 wanted.empty() ? "no operands" : fmt::format("({})", fmt::join(wanted, ", "))));
  }

  Isa isa_;
  std::string_view isa_option_;
  const Statement& statement_;
  std::size_t index_;
  const Symbols& symbols_;
};

}  // namespace

Instruction decode(const Program& program, const Statement& statement, std::size_t index, const Symbols& symbols) {
  return Decoder(program, statement, index, symbols).decode();
}

bool fits_immediate(Isa isa, std::int64_t number) {
  const std::int64_t limit = isa == Isa::Mips ? 32768 : 2048;
  return number >= -limit && number < limit;
}

}  // namespace weft::hw::pipeline
