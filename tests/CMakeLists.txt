find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

add_subdirectory(races)
if(WEFT_SANITIZE STREQUAL thread)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^races/|^fuzz/(main|mutator)")
add_executable(weft_tests ${sources})
target_include_directories(weft_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_tests PRIVATE weft_hw weft_lang weft_properties weft_reports
  fmt::fmt GTest::gmock nlohmann_json::nlohmann_json pugixml::pugixml rapidcheck TBB::tbb)
target_precompile_headers(weft_tests PRIVATE
  ${weft_common_headers} <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp> <rapidcheck.h> <support/checking.h>)
target_compile_options(weft_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(weft_tests PRIVATE WEFT_BINARY="$<TARGET_FILE:weft>" WEFT_ROOT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(cli/ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  WEFT_MPIRUN="$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}>")
add_dependencies(weft_tests weft)
foreach(folder IN ITEMS cli hw/cache hw/pipeline hw/schedule lang properties)
  weft_compile_together(weft_tests ${folder}/*.cpp)
endforeach()

if(WEFT_SANITIZE)
  # These measure memory, or search too long for a sanitized weft. The plain build runs them.
  string(JOIN : unsanitized *.*MemoryLimit* *.*BoundedMemory* Library.* Limits.* Models.*Symmetry Models.*Reduction
    Checkpoint.* TraceLimits.* Compression.Saves* Ranks.* Spill.*
    PartialOrder.IsNotMisledByASlowStart ScheduleCommand.ReproducesTheWorkedExamples TopologyCommand.AnswersInJson)
  list(APPEND discovery TEST_FILTER -${unsanitized})
endif()
gtest_discover_tests(weft_tests ${discovery} PROPERTIES TIMEOUT 600)
if(WEFT_FUZZ)
  add_subdirectory(fuzz)
endif()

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

weft_script_test(LanguageServer ${python} tests/editor/server_test.py)
if(NOT WEFT_SANITIZE)
  weft_script_test(Semantics ${python} tests/semantics/semantics_test.py)
  weft_script_test(Grammars ${python} tests/editor/grammars_test.py)
  weft_script_test(Extension node tests/editor/extension_test.js)
  weft_script_test(Pages ${python} tests/pages/pages_test.py)
  add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()

# The test of the package builds the example. This is to have it among the compile commands, for clang-tidy and editors.
add_executable(weft_embed_example EXCLUDE_FROM_ALL ../examples/embed/spin_lock.cpp)
target_link_libraries(weft_embed_example PRIVATE weft_properties)
