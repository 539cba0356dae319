weft_part(properties HEADERS <fmt/ranges.h> USES weft_explorer
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
