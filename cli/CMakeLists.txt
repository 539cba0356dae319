weft_part(cli
  SOURCES
    answer.cpp cache.cpp check.cpp compare.cpp console.cpp graph.cpp library.cpp list.cpp litmus.cpp model_options.cpp
    output.cpp pipeline.cpp quantities.cpp replay.cpp run.cpp schedule.cpp session.cpp simulate.cpp stepping.cpp
    supervisor.cpp test.cpp topology.cpp
  USES weft_base weft_lang weft_reports
  PRIVATE weft_properties CLI11::CLI11 fmt::fmt
  HEADERS <CLI/CLI.hpp> <fmt/format.h>)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_MODELS="${PROJECT_SOURCE_DIR}/models"
  WEFT_MACHINES="${PROJECT_SOURCE_DIR}/machines")
# No time is spent here, and optimizing CLI11 is slow.
target_compile_options(weft_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
# Relocating LLVM's tables at every start would cost more than checking a small model does.
target_link_options(weft PRIVATE -no-pie LINKER:--gc-sections)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
