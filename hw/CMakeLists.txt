# The shared libboost_graph loads ICU, which would slow every start.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS graph)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
find_package(tsl-robin-map REQUIRED)

weft_part(hw
  SOURCES
    cache/analysis.cpp cache/banks.cpp cache/cache.cpp cache/config.cpp cache/formulas.cpp cache/line_stream.cpp
    cache/lower_levels.cpp cache/protocol.cpp cache/sharing.cpp cache/simulator.cpp cache/tag_store.cpp cache/trace.cpp
    topology/analysis.cpp topology/any_jam.cpp topology/bisection.cpp topology/cut_bounds.cpp topology/cut_search.cpp
    topology/deadlock.cpp topology/families.cpp topology/metrics.cpp topology/network.cpp topology/routes.cpp
    topology/routing.cpp topology/rules.cpp topology/simple_jam.cpp topology/table.cpp topology/tree_cut.cpp
    topology/worm.cpp
    solver.cpp
    dot.cpp dot_tokens.cpp
  USES weft_base weft_explorer
  PRIVATE Boost::graph fmt::fmt PkgConfig::Z3 TBB::tbb)
target_link_libraries(weft_hw PUBLIC Boost::headers tsl::robin_map)
