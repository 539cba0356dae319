weft_part(explorer
  SOURCES
    arena.cpp checkpoint.cpp collapse.cpp collapse_plan.cpp description.cpp dictionary.cpp exchange.cpp file.cpp
    graph.cpp manifest.cpp memory.cpp outbox.cpp path.cpp piece.cpp pruner.cpp recent.cpp scout.cpp search.cpp seen.cpp
    spill.cpp store.cpp stubborn.cpp team.cpp worker.cpp
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd TBB::tbb
  HEADERS <explorer/search.h>)
weft_optimize_sanitized(arena.cpp collapse*.cpp dictionary.cpp outbox.cpp recent.cpp spill.cpp store.cpp stubborn.cpp)

# Apart, so that a program that embeds the explorer needs no MPI.
add_library(weft_launch STATIC)
target_link_libraries(weft_launch PUBLIC weft_explorer)
if(MPI_FOUND)
  target_sources(weft_launch PRIVATE mpi/launch.cpp)
  target_link_libraries(weft_launch PRIVATE MPI::MPI_C)
  target_compile_definitions(weft_launch PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
else()
  target_sources(weft_launch PRIVATE mpi/no_launch.cpp)
endif()
