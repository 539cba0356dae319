find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_executable(weft_tests
  cli/check_test.cpp cli/docs_test.cpp cli/models_test.cpp cli/variants_test.cpp
  cli/library_test.cpp
  explorer/search_test.cpp explorer/store_test.cpp
  lang/weak_memory_test.cpp
  cli/litmus_test.cpp hw/memory/axioms_test.cpp hw/memory/litmus_test.cpp support/random_litmus.cpp
  hw/solver_test.cpp
  lang/engines_test.cpp lang/integer_test.cpp lang/layout_test.cpp lang/murphi_errors_test.cpp lang/murphi_test.cpp
  lang/symmetry_test.cpp lang/threads_test.cpp
  properties/check_test.cpp properties/liveness_test.cpp properties/partial_order_test.cpp
  reports/text_test.cpp
  support/checking.cpp support/main.cpp support/orbits.cpp support/process.cpp support/random_murphi.cpp
  support/random_weft.cpp)
target_include_directories(weft_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_tests PRIVATE
  weft_hw weft_lang weft_properties weft_reports fmt::fmt nlohmann_json::nlohmann_json GTest::gmock rapidcheck TBB::tbb)
target_compile_options(weft_tests PRIVATE -O1)
target_compile_definitions(weft_tests PRIVATE WEFT_BINARY="$<TARGET_FILE:weft>" WEFT_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(weft_tests weft)
gtest_discover_tests(weft_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
