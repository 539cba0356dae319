weft_embed(${CMAKE_CURRENT_BINARY_DIR}/pages.inc ${CMAKE_CURRENT_SOURCE_DIR}/pages)
set_source_files_properties(page.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

weft_part(reports
  SOURCES
    aligned.cpp changes.cpp chart.cpp chart_layout.cpp chart_painter.cpp check_page.cpp diagnostic_text.cpp graph.cpp
    itf.cpp itf_reader.cpp json.cpp junit.cpp library_table.cpp mermaid.cpp messages.cpp murphi_style.cpp page.cpp
    shiviz.cpp statistics.cpp storage.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp xml.cpp
    cache/json.cpp cache/text.cpp
    litmus/herd.cpp litmus/json.cpp litmus/text.cpp litmus/words.cpp
    pipeline/json.cpp pipeline/text.cpp pipeline/words.cpp
    schedule/gantt.cpp schedule/json.cpp schedule/text.cpp schedule/words.cpp
    topology/dependencies.cpp topology/json.cpp topology/text.cpp topology/words.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/pages.inc
  USES weft_base weft_hw weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml
  HEADERS <fmt/ranges.h> <nlohmann/json.hpp> <reports/results.h>)
target_compile_options(weft_reports PRIVATE $<$<CONFIG:Release>:-O1>)
weft_compile_together(weft_reports *.cpp EXCEPT page.cpp)
