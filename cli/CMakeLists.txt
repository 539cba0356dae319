weft_part(cli
  SOURCES
    cache.cpp topology.cpp
    check.cpp compare.cpp console.cpp library.cpp list.cpp quantities.cpp run.cpp session.cpp supervisor.cpp test.cpp
    answer.cpp graph.cpp model_options.cpp output.cpp replay.cpp simulate.cpp stepping.cpp
    output.cpp
    schedule.cpp
    pipeline.cpp
    litmus.cpp
  USES weft_base weft_lang weft_reports
  PRIVATE weft_properties CLI11::CLI11 fmt::fmt)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_MODELS="${PROJECT_SOURCE_DIR}/models")
set_source_files_properties(pipeline.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_MACHINES="${PROJECT_SOURCE_DIR}/machines")

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
# Relocating LLVM's tables at every start would cost more than checking a small model does.
target_link_options(weft PRIVATE -no-pie LINKER:--gc-sections)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
