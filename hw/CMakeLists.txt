find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

weft_part(hw
  SOURCES
    solver.cpp
  USES weft_base weft_explorer
  PRIVATE fmt::fmt PkgConfig::Z3 TBB::tbb)
