weft_part(cli
  SOURCES check.cpp console.cpp quantities.cpp run.cpp supervisor.cpp
  USES weft_base weft_explorer weft_reports CLI11::CLI11
  PRIVATE weft_lang weft_properties fmt::fmt)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
# Relocating LLVM's tables at every start would cost more than checking a small model does.
target_link_options(weft PRIVATE -no-pie LINKER:--gc-sections)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
