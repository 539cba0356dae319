# LLVM's headers are on the path of these files alone.
add_library(weft_jit OBJECT)
weft_sources(weft_jit FROM jit HEADERS <llvm/IR/IRBuilder.h>)
target_include_directories(weft_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# The static components start in a third of the time that the shared library takes to load.
llvm_map_components_to_libnames(llvm_libraries native orcjit passes)

add_library(weft_frontends OBJECT)
weft_sources(weft_frontends COLD FROM builders murphi weft tla/syntax tla/pluscal tla/modules tla/resolve tla/spec tla/model
  APART "lexer|murphi/(parse_|scope)|weft/syntax/parse_" HEADERS <fmt/ranges.h>)

# The evaluator of TLA+ is compiled as one with its values, so that it can inline them.
find_package(tsl-robin-map REQUIRED)
add_library(weft_tla OBJECT)
weft_sources(weft_tla FROM tla EXCEPT "^tla/(syntax|pluscal|modules|resolve|spec|model)/" HEADERS <fmt/ranges.h>)
file(GLOB evaluator CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tla/values/*.cpp tla/eval/*.cpp)
set_source_files_properties(${evaluator} PROPERTIES UNITY_GROUP evaluator)
target_link_libraries(weft_tla PRIVATE nlohmann_json::nlohmann_json tsl::robin_map)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(weft_tla PRIVATE -mpopcnt)
endif()

foreach(target IN ITEMS weft_jit weft_frontends weft_tla)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/include/lang)
  target_link_libraries(${target} PRIVATE weft_base weft_explorer Boost::headers fmt::fmt TBB::tbb)
endforeach()

weft_part(lang EXCEPT "^(jit|builders|murphi|tla|weft)/" APART "^(circuit|interpreter|symmetry)/" HEADERS <fmt/ranges.h>
  USES weft_base weft_explorer
  PRIVATE Boost::headers fmt::fmt TBB::tbb ${llvm_libraries})
target_sources(weft_lang PRIVATE $<TARGET_OBJECTS:weft_jit> $<TARGET_OBJECTS:weft_frontends> $<TARGET_OBJECTS:weft_tla>)
# Their loops are written for the vectorizer.
set_source_files_properties(circuit/column_code.cpp symmetry/first_sort.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
weft_optimize_sanitized(circuit/*.cpp footprints/*.cpp interpreter/*.cpp ir/*.cpp specs/*.cpp symmetry/*.cpp system/*.cpp)
