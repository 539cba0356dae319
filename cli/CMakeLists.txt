weft_part(cli COLD EXCEPT ^main.cpp APART /hw/ HEADERS <CLI/CLI.hpp> <fmt/format.h>
  USES weft_base weft_lang weft_reports
  PRIVATE weft_launch weft_lsp weft_properties CLI11::CLI11 fmt::fmt)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE bin_to_data)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_CHECKOUT="${PROJECT_SOURCE_DIR}"
  WEFT_BIN_TO_DATA="${bin_to_data}/weft")

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
# Relocating LLVM's tables at every start would cost more than checking a small model does.
target_link_options(weft PRIVATE -no-pie LINKER:--gc-sections)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(TARGET weft POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR} BYPRODUCTS ${PROJECT_BINARY_DIR}/weft.1.gz
  COMMAND weft --manual > weft.1
  COMMAND gzip -9nf weft.1)
