weft_part(explorer
  SOURCES description.cpp graph.cpp memory.cpp path.cpp pruner.cpp scout.cpp search.cpp store.cpp stubborn.cpp
  PRIVATE TBB::tbb)
weft_optimize_sanitized(*.cpp)
