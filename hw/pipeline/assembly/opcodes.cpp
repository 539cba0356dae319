#include "hw/pipeline/assembly/opcodes.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace weft::hw::pipeline {
namespace {

using Table = std::multimap<std::string, Opcode>;

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

void enter(Table& table, std::string name, Opcode opcode) {
  if (const std::size_t star = name.find('*'); star != std::string::npos) {
    name[star] = 's';
    table.emplace(name, opcode);
    name[star] = 'd';
    for (const std::string_view change : {"FW", "fw", "BX"}) std::ranges::replace(opcode.forms, change[0], change[1]);
    opcode.bytes *= 2;
  }
  table.emplace(name, opcode);
}

Table table_of(const std::vector<Opcode>& rows) {
  Table table;
  for (const Opcode& row : rows) {
    for (const std::string& form : words_of(row.forms)) {
      Opcode opcode = row;
      opcode.names.clear();
      opcode.forms = form == "-" ? "" : form;
      for (const std::string& name : words_of(row.names)) enter(table, name, opcode);
    }
  }
  return table;
}

}  // namespace

const Table& opcodes(Isa isa) {
  static const Table mips = table_of(mips_opcodes());
  static const Table riscv = table_of(riscv_opcodes());
  return isa == Isa::Mips ? mips : riscv;
}

}  // namespace weft::hw::pipeline
