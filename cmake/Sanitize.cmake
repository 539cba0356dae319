# With WEFT_SANITIZE=ON, everything runs under AddressSanitizer and UBSan; with `thread`, under ThreadSanitizer. Either
# way, assertions are on and libstdc++ checks its preconditions. WEFT_FUZZ adds the edge counters that guide tests/fuzz/.
# All of these need Clang.
set(WEFT_SANITIZE OFF CACHE STRING "Build with sanitizers: OFF, ON or thread")
option(WEFT_FUZZ "Instrument a sanitized build for libFuzzer" OFF)

if(WEFT_SANITIZE)
  # A build type without flags, so without NDEBUG: optimizing all of it would cost more time than the tests would save.
  set(CMAKE_BUILD_TYPE Sanitize)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fuse-ld=lld)
  # Clang disagrees with GCC's library and with GCC about these.
  add_compile_options(-Wno-deprecated-declarations -Wno-missing-braces)
endif()

if(WEFT_SANITIZE STREQUAL thread)
  add_compile_options(-fsanitize=thread -gline-tables-only)
  add_link_options(-fsanitize=thread)
  # TBB is not instrumented, so its parallel loops give way to plain threads.
  include_directories(BEFORE ${PROJECT_SOURCE_DIR}/tests/races/plain_threads)
elseif(WEFT_SANITIZE)
  # The check of a function's type reads the bytes before it, and generated code has none.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(WEFT_FUZZ)
  add_compile_options(-O1 -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# weft_optimize_sanitized(GLOB...): these sources run on every state, and are worth optimizing all the same.
function(weft_optimize_sanitized)
  if(WEFT_SANITIZE)
    file(GLOB sources ${ARGN})
    # Clang would refuse the precompiled headers of the rest, only for their other -O.
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-O1;-Xclang;-fno-validate-pch")
  endif()
endfunction()
