weft_part(explorer EXCEPT /mpi/ APART ^store/ HEADERS <fmt/format.h>
  USES weft_lts
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd TBB::tbb)
# Its loop is written for the vectorizer.
set_source_files_properties(store/hash.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
weft_optimize_sanitized(distributed/outbox.cpp por/*.cpp store/*.cpp)

# Apart, so that a program that embeds the explorer needs no MPI.
add_library(weft_launch STATIC)
target_link_libraries(weft_launch PUBLIC weft_explorer)
if(MPI_FOUND)
  target_sources(weft_launch PRIVATE distributed/mpi/launch.cpp)
  target_link_libraries(weft_launch PRIVATE MPI::MPI_C)
  target_compile_definitions(weft_launch PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
else()
  target_sources(weft_launch PRIVATE distributed/mpi/no_launch.cpp)
endif()
