pkg_check_modules(cgraph REQUIRED IMPORTED_TARGET libcgraph)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
find_package(tsl-robin-map REQUIRED)

weft_part(hw
  SOURCES
    dot.cpp dot_input.cpp solver.cpp
    cache/analysis.cpp cache/banks.cpp cache/cache.cpp cache/config.cpp cache/formulas.cpp cache/line_stream.cpp
    cache/lower_levels.cpp cache/protocol.cpp cache/sharing.cpp cache/simulator.cpp cache/tag_store.cpp cache/trace.cpp
    memory/assembler.cpp memory/edits.cpp memory/execution.cpp memory/fences.cpp memory/machine.cpp memory/outcomes.cpp
    memory/preserved_order.cpp memory/rc11_machine.cpp memory/read_aarch64.cpp memory/read_c.cpp
    memory/read_condition.cpp memory/read_type.cpp memory/read_x86.cpp memory/reader.cpp memory/reordering_machine.cpp
    memory/runner.cpp memory/scanner.cpp memory/terms.cpp memory/test.cpp memory/unfolding.cpp memory/widths.cpp
    pipeline/aliasing.cpp pipeline/analysis.cpp pipeline/block_problem.cpp pipeline/bounds.cpp pipeline/copies.cpp
    pipeline/counter.cpp pipeline/decoder.cpp pipeline/dependences.cpp pipeline/dialect.cpp pipeline/flight.cpp
    pipeline/flow.cpp pipeline/hazard.cpp pipeline/instruction.cpp pipeline/joint.cpp pipeline/list_schedule.cpp
    pipeline/loops.cpp pipeline/machine.cpp pipeline/machine_reader.cpp pipeline/mips.cpp pipeline/modulo.cpp
    pipeline/opcodes.cpp pipeline/optimizer.cpp pipeline/placement.cpp pipeline/program.cpp pipeline/reader.cpp
    pipeline/registers.cpp pipeline/riscv.cpp pipeline/scratch.cpp pipeline/simulation.cpp pipeline/spelling.cpp
    pipeline/statements.cpp pipeline/study.cpp pipeline/symbols.cpp pipeline/timetable.cpp pipeline/unrolling.cpp
    pipeline/values.cpp pipeline/verification.cpp pipeline/writer.cpp
    schedule/anomalies.cpp schedule/bounds.cpp schedule/bracket.cpp schedule/checker.cpp schedule/choices.cpp
    schedule/greedy.cpp schedule/reader.cpp schedule/speedup.cpp schedule/study.cpp schedule/task_graph.cpp
    schedule/timetable.cpp
    schedule/optimum/allocation.cpp schedule/optimum/annealing.cpp schedule/optimum/branch_and_bound.cpp
    schedule/optimum/dead_ends.cpp schedule/optimum/encode_differences.cpp schedule/optimum/encode_hosts.cpp
    schedule/optimum/encode_time_indexed.cpp
    schedule/optimum/justification.cpp schedule/optimum/narrowing.cpp schedule/optimum/packing.cpp
    schedule/optimum/placement.cpp schedule/optimum/portfolio.cpp schedule/optimum/problem.cpp
    schedule/optimum/time_sharing.cpp schedule/optimum/timeline.cpp schedule/optimum/walk.cpp
    schedule/optimum/z3_search.cpp
    topology/analysis.cpp topology/any_jam.cpp topology/bisection.cpp topology/cut_bounds.cpp topology/cut_search.cpp
    topology/deadlock.cpp topology/families.cpp topology/metrics.cpp topology/network.cpp topology/routes.cpp
    topology/routing.cpp topology/rules.cpp topology/simple_jam.cpp topology/table.cpp topology/tree_cut.cpp
    topology/worm.cpp
  USES weft_base weft_explorer Boost::headers tsl::robin_map
  PRIVATE fmt::fmt PkgConfig::cgraph PkgConfig::Z3 TBB::tbb
  HEADERS <fmt/format.h> <hw/memory/test.h> <hw/pipeline/program.h> <hw/schedule/bracket.h> <hw/topology/network.h>
    <numeric> <random> <ranges>)
weft_compile_together(weft_hw pipeline/*.cpp)
weft_compile_together(weft_hw topology/*.cpp)
