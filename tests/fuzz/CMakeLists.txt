# Without WEFT_FUZZ the target is there only for its compile commands, which clang-tidy needs.
add_executable(weft_fuzz EXCLUDE_FROM_ALL main.cpp mutator.cpp readers.cpp ../support/checking.cpp ../support/process.cpp)
target_include_directories(weft_fuzz PRIVATE ..)
target_compile_definitions(weft_fuzz PRIVATE WEFT_BINARY="" WEFT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_fuzz PRIVATE weft_hw weft_lang weft_properties weft_reports fmt::fmt)
target_link_options(weft_fuzz PRIVATE -fsanitize=fuzzer)
