weft_embed(${CMAKE_CURRENT_BINARY_DIR}/pages.inc ${CMAKE_CURRENT_SOURCE_DIR}/pages)
set_source_files_properties(page.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

weft_part(reports
  SOURCES changes.cpp json.cpp library_table.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
    chart.cpp chart_layout.cpp chart_painter.cpp check_page.cpp graph.cpp itf.cpp junit.cpp mermaid.cpp messages.cpp
    shiviz.cpp statistics.cpp xml.cpp
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
  USES weft_base weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
    schedule/gantt.cpp schedule/json.cpp schedule/text.cpp schedule/words.cpp
  SOURCES changes.cpp json.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
    pipeline_json.cpp pipeline_text.cpp pipeline_words.cpp
  SOURCES changes.cpp json.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
    aligned.cpp cache_json.cpp cache_text.cpp topology_json.cpp topology_text.cpp
    page.cpp ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
    litmus_json.cpp litmus_text.cpp litmus_words.cpp
  USES weft_base weft_hw weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
