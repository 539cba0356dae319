weft_part(reports
  SOURCES changes.cpp json.cpp library_table.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
  USES weft_base weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
