weft_part(lsp COLD APART . HEADERS <nlohmann/json.hpp> USES weft_base PRIVATE weft_lang nlohmann_json::nlohmann_json)
