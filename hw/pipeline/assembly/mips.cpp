// MIPS32, the pseudo-instructions of MARS, SPIM and the GNU assembler, and the MIPS64 and DLX of the textbooks.

#include "hw/pipeline/assembly/opcodes.h"

namespace weft::hw::pipeline {
namespace {

using enum Class;

Opcode pseudo(Opcode opcode) {
  opcode.pseudo = true;
  return opcode;
}

std::vector<Opcode> arithmetic() {
  const Registers hi_lo{Register::Hi, Register::Lo};
  const std::string divisions = "div divu ddiv ddivu";
  return {
      {"nop noop stall", "-", Nop},
      {"add addu and or xor slt sltu dadd daddu subu dsubu", "dss dsn d=s d=n"},
      {"sub dsub nor", "dss d=s"},
      pseudo({"sub dsub nor", "dsn d=n"}),
      {"addi addiu addui andi ori xori slti sltiu daddi daddiu daddui", "dsi d=i"},
      pseudo({"subi subiu subui dsubi dsubiu dsubui", "dsi d=i"}),
      {"sll srl sra rotr dsll dsrl dsra dsll32 dsrl32 dsra32 slli srli srai", "dsn dss d=n"},
      {"sllv srlv srav rotrv dsllv dsrlv dsrav", "dss"},
      pseudo({"seq sne sgt sgtu sge sgeu sle sleu rol ror", "dss dsn"}),
      {"move mov neg negu not clz clo seb seh wsbh dneg dnegu", "ds"},
      pseudo({"abs", "ds"}),
      {"lui lhi li dli", "di"},
      {"la dla", "dm"},
      {"movn movz", "bss"},
      {"ext dext", "dsnn"},
      {"ins dins", "bsnn"},
      {.names = "mfhi", .forms = "d", .reads = {Register::Hi}},
      {.names = "mflo", .forms = "d", .reads = {Register::Lo}},
      {.names = "mthi", .forms = "s", .writes = {Register::Hi}},
      {.names = "mtlo", .forms = "s", .writes = {Register::Lo}},
      {.names = "mult multu dmult dmultu", .forms = "ss", .type = Multiply, .writes = hi_lo},
      {.names = "madd maddu msub msubu", .forms = "ss", .type = Multiply, .reads = hi_lo, .writes = hi_lo},
      {"mul mult multu dmul dmulu", "dss", Multiply},
      pseudo({"mul muli mulu mulo mulou", "dss dsn", Multiply}),
      {.names = divisions, .forms = "ss zss", .type = Divide, .writes = hi_lo},
      pseudo({divisions + " rem remu drem dremu", "dss dsn", Divide}),
  };
}

std::vector<Opcode> memory() {
  const auto access = [](const char* names, const char* forms, Class type, int bytes) {
    return Opcode{.names = names, .forms = forms, .type = type, .bytes = bytes};
  };
  // DLX names the address of a store first.
  return {
      access("lb lbu", "dm", Load, 1),
      access("lh lhu", "dm", Load, 2),
      access("lw lwu", "dm", Load, 4),
      access("ld", "dm", Load, 8),
      access("lwl lwr", "bm", Load, 4),
      pseudo(access("ulh ulhu", "dm", Load, 2)),
      pseudo(access("ulw", "dm", Load, 4)),
      access("sb", "sm ms", Store, 1),
      access("sh", "sm ms", Store, 2),
      access("sw swl swr", "sm ms", Store, 4),
      access("sd", "sm ms", Store, 8),
      pseudo(access("usw", "sm", Store, 4)),
      access("l.* lwc1 lwxc1 lf", "Fm", FpLoad, 4),
      access("ld ldc1 ldxc1", "Wm", FpLoad, 8),
      access("s.* swc1 swxc1 sf", "fm mf", FpStore, 4),
      access("sd sdc1 sdxc1", "wm mw", FpStore, 8),
      {"ll", "dm", Load, Flow::Barrier, 4},
      {"sc", "bm", Store, Flow::Barrier, 4},
  };
}

std::vector<Opcode> floating_point() {
  const Registers flag{Register::Flag0};
  std::string comparisons;
  for (const char* test :
       {"f", "un", "eq", "ueq", "olt", "ult", "ole", "ule", "sf", "ngle", "seq", "ngl", "lt", "nge", "le", "ngt"})
    comparisons += std::string(" c.") + test + ".*";
  return {
      {"add.* sub.* addf subf", "Fff", FpAdd},
      {"addd subd", "Www", FpAdd},
      {"mul.* mult.* multf mulf", "Fff", FpMultiply},
      {"multd muld", "Www", FpMultiply},
      {"div.* divf", "Fff", FpDivide},
      {"divd", "Www", FpDivide},
      {"recip.*", "Ff", FpDivide},
      {"sqrt.* rsqrt.*", "Ff", FpSquareRoot},
      {"madd.* msub.* nmadd.* nmsub.* madd msub", "Ffff", FpMultiplyAdd},
      {"madd", "Ffsf Fffs Fsff Bff Bsf Bfs", FpMultiplyAdd},
      {"mov.* neg.* abs.*", "Ff", FpAdd},
      pseudo({"li.*", "Fa", FpAdd}),
      {"cvt.s.w cvt.w.s trunc.w.s round.w.s ceil.w.s floor.w.s", "Ff", FpAdd},
      {"cvt.s.d cvt.s.l cvt.w.d trunc.w.d round.w.d ceil.w.d floor.w.d", "Fw", FpAdd},
      pseudo({"trunc.w.s", "Ffd", FpAdd}),
      pseudo({"trunc.w.d", "Fwd", FpAdd}),
      {"cvt.d.s cvt.d.w", "Wf", FpAdd},
      {"cvt.d.l cvt.l.d trunc.l.d", "Ww", FpAdd},
      {.names = comparisons, .forms = "ff", .type = FpAdd, .writes = flag},
      {comparisons, "cff", FpAdd},
      {"movn.* movz.*", "Bfs", FpAdd},
      {"movt.* movf.*", "Bfk", FpAdd},
      {.names = "movt.* movf.*", .forms = "Bf", .type = FpAdd, .reads = flag},
      {"movt movf", "bsk"},
      {.names = "movt movf", .forms = "bs", .reads = flag},
      {"mtc1", "sF"},
      {"mfc1", "df"},
      {"mthc1", "sX"},
      {"dmtc1", "sW"},
      {"mfhc1 dmfc1", "dw"},
      pseudo({"mtc1.d", "sW"}),
      pseudo({"mfc1.d", "dw"}),
  };
}

std::vector<Opcode> control() {
  const Registers ra{return_address(Isa::Mips)};
  const Registers flag{Register::Flag0};
  const Registers results{integer_register(2), integer_register(4), integer_register(5), float_register(0),
                          float_register(1)};
  const Registers arguments{integer_register(2), integer_register(4), integer_register(5), integer_register(6),
                            integer_register(7), float_register(12),  float_register(13)};
  return {
      {"beq bne", "ssl", Branch, Flow::Branch},
      pseudo({"beq bne blt ble bgt bge bltu bleu bgtu bgeu", "ssl snl", Branch, Flow::Branch}),
      {"beqz bnez bltz blez bgtz bgez", "sl", Branch, Flow::Branch},
      {"bc1t bc1f", "kl", Branch, Flow::Branch},
      {.names = "bc1t bc1f", .forms = "l", .type = Branch, .flow = Flow::Branch, .reads = flag},
      {"beql bnel", "ssl", Branch, Flow::Likely},
      {"beqzl bnezl bltzl blezl bgtzl bgezl", "sl", Branch, Flow::Likely},
      {"bc1tl bc1fl", "kl", Branch, Flow::Likely},
      {.names = "bc1tl bc1fl", .forms = "l", .type = Branch, .flow = Flow::Likely, .reads = flag},
      {"j b", "l", Branch, Flow::Jump},
      {"j jr", "s", Branch, Flow::Jump},
      {.names = "jal bal", .forms = "l", .type = Branch, .flow = Flow::Call, .writes = ra},
      {.names = "jal jalr", .forms = "s", .type = Branch, .flow = Flow::Call, .writes = ra},
      {"jalr", "ds", Branch, Flow::Call},
      {.names = "bgezal bltzal", .forms = "sl", .type = Branch, .flow = Flow::Call, .writes = ra},
      {.names = "syscall", .forms = "- n", .flow = Flow::Barrier, .reads = arguments, .writes = results},
      {"break sync halt eret ehb ssnop trap", "- n nn", Integer, Flow::Barrier},
      {"teq tne tlt tltu tge tgeu teqi tnei tlti tltiu tgei tgeiu", "ss ssn sn", Integer, Flow::Barrier},
      {"mfc0 cfc1 rdhwr", "da", Integer, Flow::Barrier},
      {"mtc0 ctc1", "sa", Integer, Flow::Barrier},
  };
}

}  // namespace

std::vector<Opcode> mips_opcodes() {
  std::vector<Opcode> all;
  for (const auto& part : {arithmetic(), memory(), floating_point(), control()})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace weft::hw::pipeline
