set(weft_common_headers <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory> <optional> <set> <span>
  <string> <unordered_map> <variant> <vector>)

# weft_part(NAME SOURCES ... [USES parts and libraries in its headers] [PRIVATE those only in its sources]
#           [HEADERS that most of its sources include, to precompile with the standard ones])
#
# Declares the current folder as the library weft_NAME. The source root is on nobody's include path: each part is
# reached through a link in a folder of its own, so including a part that is not listed fails to compile.
function(weft_part name)
  cmake_parse_arguments(PART "" "" "SOURCES;USES;PRIVATE;HEADERS" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  add_library(weft_${name} STATIC ${PART_SOURCES})
  target_include_directories(weft_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(weft_${name} PUBLIC ${PART_USES} PRIVATE ${PART_PRIVATE})
  if(PART_HEADERS)
    target_precompile_headers(weft_${name} PRIVATE ${weft_common_headers} ${PART_HEADERS})
  endif()
endfunction()

# weft_compile_together(TARGET GLOB [EXCEPT FILE...])
#
# The templates that these sources share take most of their time, so they are compiled as one, and their private names
# must differ. A later call takes files from an earlier one.
function(weft_compile_together target glob)
  cmake_parse_arguments(GROUP "" "" EXCEPT ${ARGN})
  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${glob})
  list(REMOVE_ITEM sources ${GROUP_EXCEPT} "")
  string(MAKE_C_IDENTIFIER ${glob} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
