# The store's tests again under ThreadSanitizer, which cannot share a program with AddressSanitizer.
set(sources arena.cpp collapse.cpp collapse_plan.cpp dictionary.cpp memory.cpp store.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/explorer/)
add_executable(weft_store_races ${sources} store_test.cpp ../support/main.cpp)
target_include_directories(weft_store_races PRIVATE .. $<TARGET_PROPERTY:weft_explorer,INCLUDE_DIRECTORIES>)
target_compile_definitions(weft_store_races PRIVATE WEFT_THREAD_SANITIZER
  $<TARGET_PROPERTY:weft_explorer,COMPILE_DEFINITIONS>)
target_link_libraries(weft_store_races PRIVATE $<TARGET_PROPERTY:weft_explorer,LINK_LIBRARIES> GTest::gmock rapidcheck)
target_compile_options(weft_store_races PRIVATE -O1 -gline-tables-only -fno-sanitize=all -fsanitize=thread)
target_link_options(weft_store_races PRIVATE -fno-sanitize=all -fsanitize=thread)
# Or clang-tidy would read these files twice.
set_target_properties(weft_store_races PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_test(NAME StoreUnderThreadSanitizer COMMAND weft_store_races)
set_tests_properties(StoreUnderThreadSanitizer PROPERTIES TIMEOUT 600)
