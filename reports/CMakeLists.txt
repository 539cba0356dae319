weft_part(reports
  SOURCES changes.cpp json.cpp tables.cpp terminal.cpp text.cpp trace_text.cpp words.cpp
  USES weft_base weft_hw weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
