find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

weft_part(hw
  SOURCES
    memory/assembler.cpp memory/edits.cpp memory/execution.cpp memory/fences.cpp memory/machine.cpp memory/outcomes.cpp
    memory/preserved_order.cpp memory/rc11_machine.cpp memory/read_aarch64.cpp memory/read_c.cpp
    memory/read_condition.cpp memory/read_x86.cpp memory/reader.cpp memory/reordering_machine.cpp memory/runner.cpp
    memory/scanner.cpp memory/terms.cpp memory/test.cpp memory/unfolding.cpp
    solver.cpp
  USES weft_base weft_explorer
  PRIVATE fmt::fmt PkgConfig::Z3 TBB::tbb)
