weft_part(editor
  SOURCES
    analysis.cpp directives.cpp documents.cpp files.cpp findings.cpp glossary.cpp location.cpp outline.cpp
    protocol.cpp server.cpp transport.cpp worker.cpp
  USES weft_base
  PRIVATE weft_lang nlohmann_json::nlohmann_json
  HEADERS <editor/findings.h>)
# The time is spent in the front ends, and optimizing JSON's templates is slow.
target_compile_options(weft_editor PRIVATE -O1)
