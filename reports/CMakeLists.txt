weft_embed(${CMAKE_CURRENT_BINARY_DIR}/pages.inc ${CMAKE_CURRENT_SOURCE_DIR}/pages)
set_source_files_properties(format/page.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

weft_part(reports COLD HEADERS <fmt/ranges.h> <nlohmann/json.hpp>
  USES weft_base weft_hw weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
target_sources(weft_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/pages.inc)
