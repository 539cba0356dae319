set(weft_common_headers <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory> <optional> <set> <span>
  <string> <unordered_map> <variant> <vector>)

# weft_sources(TARGET [COLD] [FROM folders] [EXCEPT regex] [APART regex] [HEADERS of libraries, to precompile])
#
# Gives the target all the sources under those folders, or under the current one. With WEFT_UNITY each folder is
# compiled as one, so its private names must differ, but for the files that are APART. COLD code is not worth -O2.
function(weft_sources target)
  cmake_parse_arguments(ARG COLD "EXCEPT;APART" "FROM;HEADERS" ${ARGN})
  list(TRANSFORM ARG_FROM APPEND /*.cpp)
  if(NOT ARG_FROM)
    set(ARG_FROM *.cpp)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARG_FROM})
  if(ARG_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCEPT})
  endif()
  target_sources(${target} PRIVATE ${sources})
  if(ARG_APART)
    list(FILTER sources EXCLUDE REGEX ${ARG_APART})
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY} UNITY_BUILD_MODE GROUP)
  if(ARG_HEADERS)
    target_precompile_headers(${target} PRIVATE ${weft_common_headers} ${ARG_HEADERS})
  endif()
  if(ARG_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# weft_part(NAME [arguments of weft_sources] [USES parts and libraries in its headers] [PRIVATE those only in sources])
#
# Declares the current folder as the library weft_NAME. The source root is on nobody's include path: each part is
# reached through a link in a folder of its own, so including a part that is not listed fails to compile.
function(weft_part name)
  cmake_parse_arguments(PART "" "" "USES;PRIVATE" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  add_library(weft_${name} STATIC)
  weft_sources(weft_${name} ${PART_UNPARSED_ARGUMENTS})
  target_include_directories(weft_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(weft_${name} PUBLIC ${PART_USES} PRIVATE ${PART_PRIVATE})
endfunction()
