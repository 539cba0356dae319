pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
weft_part(smt PRIVATE PkgConfig::Z3)
