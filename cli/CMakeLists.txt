weft_part(cli
  SOURCES
    answer.cpp cache.cpp check.cpp compare.cpp completion.cpp console.cpp graph.cpp library.cpp list.cpp litmus.cpp
    lsp.cpp manual.cpp model_file.cpp model_folder.cpp model_options.cpp new.cpp output.cpp output_kind.cpp
    pipeline.cpp ranks.cpp replay.cpp resource_options.cpp run.cpp scale_options.cpp schedule.cpp session.cpp
    signal_watcher.cpp simulate.cpp stepping.cpp supervisor.cpp test.cpp topology.cpp
  USES weft_base weft_lang weft_reports
  PRIVATE weft_editor weft_launch weft_properties CLI11::CLI11 fmt::fmt
  HEADERS <CLI/CLI.hpp> <cli/session.h> <fmt/format.h>)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE bin_to_data)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_CHECKOUT="${PROJECT_SOURCE_DIR}"
  WEFT_BIN_TO_DATA="${bin_to_data}/weft")
# No time is spent here, and optimizing CLI11 is slow.
target_compile_options(weft_cli PRIVATE $<$<CONFIG:Release>:-O1>)
weft_compile_together(weft_cli *.cpp EXCEPT cache.cpp litmus.cpp main.cpp pipeline.cpp schedule.cpp topology.cpp)

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
# Relocating LLVM's tables at every start would cost more than checking a small model does.
target_link_options(weft PRIVATE -no-pie LINKER:--gc-sections)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET weft POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR} BYPRODUCTS ${PROJECT_BINARY_DIR}/weft.1.gz
  COMMAND weft --manual > weft.1
  COMMAND gzip -9nf weft.1)
