pkg_check_modules(cgraph REQUIRED IMPORTED_TARGET libcgraph)
find_package(tsl-robin-map REQUIRED)

weft_part(hw APART "^(cache/|memory/|schedule/|graph)" HEADERS <fmt/format.h> <numeric> <random> <ranges>
  USES weft_base weft_explorer weft_smt Boost::headers tsl::robin_map
  PRIVATE fmt::fmt PkgConfig::cgraph TBB::tbb)
