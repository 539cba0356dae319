find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

weft_part(hw
  SOURCES
    pipeline/aliasing.cpp pipeline/analysis.cpp pipeline/block_problem.cpp pipeline/bounds.cpp pipeline/copies.cpp
    pipeline/counter.cpp pipeline/decoder.cpp pipeline/dependences.cpp pipeline/dialect.cpp pipeline/flight.cpp pipeline/flow.cpp
    pipeline/hazard.cpp pipeline/instruction.cpp pipeline/joint.cpp pipeline/list_schedule.cpp pipeline/loops.cpp pipeline/machine.cpp
    pipeline/machine_reader.cpp pipeline/mips.cpp pipeline/modulo.cpp pipeline/opcodes.cpp pipeline/optimizer.cpp
    pipeline/placement.cpp pipeline/program.cpp pipeline/reader.cpp pipeline/registers.cpp pipeline/riscv.cpp
    pipeline/scratch.cpp pipeline/simulation.cpp pipeline/statements.cpp pipeline/study.cpp pipeline/symbols.cpp
    pipeline/timetable.cpp pipeline/unrolling.cpp pipeline/values.cpp pipeline/verification.cpp
    solver.cpp
  USES weft_base weft_explorer
  PRIVATE fmt::fmt PkgConfig::Z3 TBB::tbb)
