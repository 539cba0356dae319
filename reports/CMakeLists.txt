weft_embed(${CMAKE_CURRENT_BINARY_DIR}/pages.inc ${CMAKE_CURRENT_SOURCE_DIR}/pages)
set_source_files_properties(page.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

weft_part(reports
  SOURCES changes.cpp json.cpp library_table.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
    pipeline_json.cpp pipeline_text.cpp pipeline_words.cpp
  USES weft_base weft_hw weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
