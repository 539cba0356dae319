find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

add_subdirectory(races)
if(WEFT_SANITIZE STREQUAL thread)
  return()
endif()

if(WEFT_SANITIZE)
  # These measure memory, or search too long for a sanitized weft. The plain build runs them.
  string(JOIN : unsanitized *.*MemoryLimit* *.*BoundedMemory* Library.* Limits.* Models.*Symmetry Models.*Reduction
    LargeModels.* Checkpoint.* TraceLimits.* Compression.Saves* Ranks.* Spill.*
    PartialOrder.IsNotMisledByASlowStart ScheduleCommand.ReproducesTheWorkedExamples TopologyCommand.AnswersInJson)
  list(APPEND discovery TEST_FILTER -${unsanitized})
endif()

add_library(weft_test_support STATIC support/main.cpp support/process.cpp)
target_include_directories(weft_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_test_support PUBLIC weft_base fmt::fmt GTest::gmock nlohmann_json::nlohmann_json
  pugixml::pugixml rapidcheck TBB::tbb)
target_compile_definitions(weft_test_support PUBLIC WEFT_BINARY="${PROJECT_BINARY_DIR}/weft" WEFT_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(weft_test_support PUBLIC $<$<CONFIG:Release>:-O1>)
target_precompile_headers(weft_test_support PRIVATE
  ${weft_common_headers} <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp> <rapidcheck.h>)

# weft_test_program(FOLDER LIBRARY...): the program FOLDER_tests.
function(weft_test_program folder)
  add_executable(${folder}_tests)
  weft_sources(${folder}_tests FROM ${folder} EXCEPT "^fuzz/(main|mutator)" APART "^(fuzz|hw/memory|hw/topology)/")
  target_link_libraries(${folder}_tests PRIVATE weft_test_support ${ARGN})
  target_precompile_headers(${folder}_tests REUSE_FROM weft_test_support)
  gtest_discover_tests(${folder}_tests ${discovery} PROPERTIES TIMEOUT 600)
endfunction()

add_library(weft_test_models STATIC)
weft_sources(weft_test_models FROM support EXCEPT "/(main|process).cpp" APART random_)
target_link_libraries(weft_test_models PUBLIC weft_test_support weft_lang weft_reports)
target_precompile_headers(weft_test_models REUSE_FROM weft_test_support)

weft_test_program(lsp weft_lsp)
weft_test_program(smt weft_smt)
weft_test_program(explorer weft_explorer)
foreach(folder IN ITEMS lang properties hw reports fuzz cli)
  weft_test_program(${folder} weft_test_models)
endforeach()
add_dependencies(cli_tests weft)
set_source_files_properties(cli/ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  WEFT_MPIRUN="$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>")
add_subdirectory(fuzz)

# weft_script_test(NAME COMMAND...): it finds the program in WEFT.
function(weft_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # They are long, and the cost makes ctest start them first.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 COST 100
    ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;WEFT_RELEASE_BINARY=${WEFT_RELEASE_BUILD}/weft")
endfunction()
set(WEFT_RELEASE_BUILD ${PROJECT_BINARY_DIR} CACHE PATH "A build of weft without sanitizers")
# Debian's own, since that is the one that has its Selenium.
set(python /usr/bin/python3 -B)

weft_script_test(LanguageServer ${python} tests/lsp/server_test.py)
weft_script_test(TlaCases ${python} tests/tla/cases_test.py)
if(NOT WEFT_SANITIZE)
  weft_script_test(TlaGenerated ${python} tests/tla/generated_test.py)
  weft_script_test(Semantics ${python} tests/semantics/semantics_test.py)
  weft_script_test(Layers ${python} tests/layers_test.py)
  weft_script_test(Grammars ${python} tests/lsp/grammars_test.py)
  weft_script_test(Extension node tests/lsp/extension_test.js)
  weft_script_test(Pages ${python} tests/pages/pages_test.py)
  add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()

# The test of the package builds the example. This is to have it among the compile commands, for clang-tidy and editors.
add_executable(weft_embed_example EXCLUDE_FROM_ALL ../examples/embed/spin_lock.cpp)
target_link_libraries(weft_embed_example PRIVATE weft_properties)
