// RV32IMFD with its standard pseudo-instructions, and the doubleword instructions that the textbooks use.

#include "hw/pipeline/assembly/opcodes.h"

namespace weft::hw::pipeline {

std::vector<Opcode> riscv_opcodes() {
  using enum Class;
  const Registers ra{return_address(Isa::RiscV)};
  const Registers results{integer_register(10), integer_register(11), float_register(10)};
  Registers arguments = results;
  for (int number = 12; number <= 17; ++number) arguments.add(integer_register(number));
  // A load or store by symbol takes one more register, for the address.
  return {
      {"nop stall", "-", Nop},
      {"add and or xor slt sltu sll srl sra addw sllw srlw sraw", "dss dsn"},
      {"sub subw sgt sgtu", "dss"},
      {"addi andi ori xori slti sltiu slli srli srai addiw slliw srliw sraiw", "dsi"},
      {"mv not neg negw seqz snez sltz sgtz zext.b sext.w", "ds"},
      {.names = "sext.b sext.h zext.h", .forms = "ds", .pseudo = true},
      {"lui li", "di"},
      {"la lla", "dm"},
      {"auipc", "di", Integer, Flow::Barrier},
      {"mul mulh mulhu mulhsu mulw", "dss", Multiply},
      {"div divu rem remu divw divuw remw remuw", "dss", Divide},

      {"lb lbu", "dm", Load, Flow::Next, 1},
      {"lh lhu", "dm", Load, Flow::Next, 2},
      {"lw lwu", "dm", Load, Flow::Next, 4},
      {"ld", "dm", Load, Flow::Next, 8},
      {"sb", "sm smd", Store, Flow::Next, 1},
      {"sh", "sm smd", Store, Flow::Next, 2},
      {"sw", "sm smd", Store, Flow::Next, 4},
      {"sd", "sm smd", Store, Flow::Next, 8},
      {"flw", "Fm Fmd", FpLoad, Flow::Next, 4},
      {"fld", "Wm Wmd", FpLoad, Flow::Next, 8},
      {"fsw", "fm fmd", FpStore, Flow::Next, 4},
      {"fsd", "wm wmd", FpStore, Flow::Next, 8},

      {"fadd.* fsub.*", "Fff Fffa", FpAdd},
      {"fmin.* fmax.* fsgnj.* fsgnjn.* fsgnjx.*", "Fff", FpAdd},
      {"fmv.* fneg.* fabs.*", "Ff", FpAdd},
      {"fmul.*", "Fff Fffa", FpMultiply},
      {"fdiv.*", "Fff Fffa", FpDivide},
      {"fsqrt.*", "Ff Ffa", FpSquareRoot},
      {"fmadd.* fmsub.* fnmadd.* fnmsub.*", "Ffff Ffffa", FpMultiplyAdd},
      {"feq.* flt.* fle.* fgt.* fge.*", "dff", FpAdd},
      {"fcvt.w.* fcvt.wu.* fcvt.l.* fclass.*", "df dfa", FpAdd},
      {"fcvt.*.w fcvt.*.wu fcvt.*.l", "Fs Fsa", FpAdd},
      {"fcvt.s.d fcvt.d.s", "Ff Ffa", FpAdd},
      {"fmv.x.w fmv.x.*", "df"},
      {"fmv.w.x fmv.*.x", "Fs"},

      {"beq bne blt ble bgt bge bltu bleu bgtu bgeu", "ssl", Branch, Flow::Branch},
      {"beqz bnez bltz blez bgtz bgez", "sl", Branch, Flow::Branch},
      {"j b", "l", Branch, Flow::Jump},
      {"jal", "zl", Branch, Flow::Jump},
      {"jr", "s sn m", Branch, Flow::Jump},
      {"jalr", "zs zsi zm", Branch, Flow::Jump},
      {.names = "ret", .forms = "-", .type = Branch, .flow = Flow::Jump, .reads = ra},
      {.names = "tail", .forms = "l", .type = Branch, .flow = Flow::Jump, .writes = {integer_register(6)}},
      {.names = "jump", .forms = "ld", .type = Branch, .flow = Flow::Jump, .pseudo = true},
      {.names = "jal call", .forms = "l", .type = Branch, .flow = Flow::Call, .writes = ra},
      {"jal call", "dl", Branch, Flow::Call},
      {"jalr", "ds dsi dm", Branch, Flow::Call},
      {.names = "jalr", .forms = "s sn m", .type = Branch, .flow = Flow::Call, .writes = ra},

      {.names = "ecall", .forms = "-", .flow = Flow::Barrier, .reads = arguments, .writes = results},
      {"ebreak fence fence.i fence.tso unimp wfi mret sret uret", "-", Integer, Flow::Barrier},
      {"fence csrwi csrsi csrci", "aa", Integer, Flow::Barrier},
      {"csrrw csrrs csrrc", "das dan", Integer, Flow::Barrier},
      {"csrrwi csrrsi csrrci", "dan", Integer, Flow::Barrier},
      {"csrr", "da", Integer, Flow::Barrier},
      {"csrw csrs csrc", "as an", Integer, Flow::Barrier},
      {"frcsr frrm frflags rdcycle rdcycleh rdtime rdtimeh rdinstret rdinstreth", "d", Integer, Flow::Barrier},
      {"fscsr fsrm fsflags fsrmi fsflagsi", "s ds n dn", Integer, Flow::Barrier},
  };
}

}  // namespace weft::hw::pipeline
