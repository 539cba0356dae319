weft_part(lsp COLD APART . HEADERS <nlohmann/json.hpp> USES weft_base weft_lang PRIVATE nlohmann_json::nlohmann_json)
