# The tests for ThreadSanitizer. Other builds have the target only for its compile command, which clang-tidy needs.
add_executable(weft_races EXCLUDE_FROM_ALL search_test.cpp)
target_include_directories(weft_races PRIVATE ..)
target_compile_definitions(weft_races PRIVATE WEFT_BINARY="" WEFT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_races PRIVATE weft_lang weft_properties fmt::fmt GTest::gmock rapidcheck)

if(WEFT_SANITIZE STREQUAL thread)
  target_sources(weft_races PRIVATE ../explorer/store_test.cpp ../support/main.cpp ../support/process.cpp)
  gtest_discover_tests(weft_races ${discovery} TEST_FILTER -PlantedRace.* PROPERTIES TIMEOUT 600)
  add_test(NAME PlantedRace COMMAND weft_races --gtest_filter=PlantedRace.*)
  set_tests_properties(PlantedRace PROPERTIES TIMEOUT 600
    PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race[^\n]*Careless::discovered")
endif()
