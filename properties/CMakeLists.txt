weft_part(properties
  SOURCES check.cpp monitor.cpp possibility.cpp replay.cpp
  USES weft_explorer
  PRIVATE TBB::tbb)
