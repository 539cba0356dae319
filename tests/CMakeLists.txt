find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_executable(weft_tests
  cli/cache_test.cpp cli/check_test.cpp cli/checkpoint_test.cpp cli/completion_test.cpp cli/docs_test.cpp
  cli/help_test.cpp cli/library_test.cpp cli/limits_test.cpp cli/litmus_test.cpp cli/models_test.cpp
  cli/murphi_style_test.cpp cli/new_test.cpp cli/output_test.cpp cli/pipeline_test.cpp cli/ranks_test.cpp cli/replay_test.cpp
  cli/schedule_test.cpp cli/simulate_test.cpp cli/slips_test.cpp cli/spill_test.cpp cli/statistics_test.cpp
  cli/topology_test.cpp cli/trace_files_test.cpp cli/variants_test.cpp
  explorer/memory_test.cpp explorer/search_test.cpp explorer/store_test.cpp
  fuzz/readers.cpp fuzz/readers_test.cpp
  hw/cache/formulas_test.cpp hw/cache/protocol_test.cpp hw/cache/simulator_test.cpp hw/cache/trace_test.cpp
  hw/memory/axioms_test.cpp hw/memory/litmus_test.cpp
  hw/pipeline/executor.cpp hw/pipeline/hazards_test.cpp hw/pipeline/optimizer_test.cpp hw/pipeline/properties_test.cpp
  hw/pipeline/random_code.cpp hw/pipeline/reader_test.cpp hw/pipeline/support.cpp
  hw/schedule/greedy_test.cpp hw/schedule/optimum_test.cpp hw/schedule/reader_test.cpp
  hw/solver_test.cpp
  hw/topology/bisection_test.cpp hw/topology/deadlock_test.cpp hw/topology/network_test.cpp
  lang/engines_test.cpp lang/explanation_test.cpp lang/integer_test.cpp lang/layout_test.cpp lang/murphi_errors_test.cpp
  lang/murphi_test.cpp lang/symmetry_test.cpp lang/threads_test.cpp lang/weak_memory_test.cpp
  properties/check_test.cpp properties/liveness_test.cpp properties/partial_order_test.cpp properties/scale_test.cpp
  properties/simulation_test.cpp properties/untangle_test.cpp
  reports/messages_test.cpp reports/text_test.cpp
  support/checking.cpp support/main.cpp support/orbits.cpp support/process.cpp support/random_litmus.cpp
  support/random_murphi.cpp support/random_weft.cpp support/task_graphs.cpp)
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

# These measure memory, or search too long for a sanitized weft, so they start the one in WEFT_RELEASE_BUILD.
set(WEFT_RELEASE_BUILD ${PROJECT_BINARY_DIR} CACHE PATH "A build of weft without sanitizers")
string(JOIN : unsanitized *.*MemoryLimit* *.*BoundedMemory* Library.* Limits.* Models.*Symmetry Models.*Reduction
  Checkpoint.* Compression.Saves* Ranks.* Spill.*
  PartialOrder.IsNotMisledByASlowStart ScheduleCommand.ReproducesTheWorkedExamples TopologyCommand.AnswersInJson)
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
if(WEFT_SANITIZE)
  gtest_discover_tests(weft_tests ${discovery} TEST_FILTER ${unsanitized}
    PROPERTIES TIMEOUT 600 ENVIRONMENT WEFT_RELEASE_BINARY=${WEFT_RELEASE_BUILD}/weft)
  list(APPEND discovery TEST_FILTER -${unsanitized})
  add_subdirectory(explorer)
endif()
gtest_discover_tests(weft_tests ${discovery} PROPERTIES TIMEOUT 600)
if(WEFT_FUZZ)
  add_subdirectory(fuzz)
endif()

add_test(NAME LanguageServer COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/editor/server_test.py)
add_test(NAME Grammars COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/editor/grammars_test.py)
add_test(NAME Extension COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/editor/extension_test.js)
set_tests_properties(LanguageServer Extension PROPERTIES TIMEOUT 600
  ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;WEFT_RELEASE_BINARY=${WEFT_RELEASE_BUILD}/weft")

# Debian's own Python, since that is the one that has its Selenium.
add_test(NAME Pages COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/pages/pages_test.py)
set_tests_properties(Pages PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft> TIMEOUT 600)

add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package.sh ${WEFT_RELEASE_BUILD})
set_tests_properties(Package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
  ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
# That test builds the example. This is to have it among the compile commands, for clang-tidy and editors.
add_executable(weft_embed_example EXCLUDE_FROM_ALL ../examples/embed/spin_lock.cpp)
target_link_libraries(weft_embed_example PRIVATE weft_properties)
