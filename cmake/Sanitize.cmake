# With WEFT_SANITIZE, everything runs under AddressSanitizer and UBSan, and libstdc++ checks its preconditions.
# WEFT_FUZZ adds the edge counters that guide tests/fuzz/. Both need Clang.
option(WEFT_SANITIZE "Build with sanitizers" OFF)
option(WEFT_FUZZ "Instrument a sanitized build for libFuzzer" OFF)

if(WEFT_SANITIZE)
  # A build type without flags: optimizing all of it would cost more time than the tests would save.
  set(CMAKE_BUILD_TYPE Sanitize)
  # The check of a function's type reads the bytes before it, and generated code has none.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined -fuse-ld=lld)
  # Clang disagrees with GCC's library and with GCC about these.
  add_compile_options(-Wno-deprecated-declarations -Wno-missing-braces)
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
