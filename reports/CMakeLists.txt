weft_part(reports
  SOURCES changes.cpp json.cpp terminal.cpp text.cpp words.cpp
  USES weft_base weft_properties
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
