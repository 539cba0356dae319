weft_part(properties HEADERS <fmt/ranges.h> USES weft_explorer PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
