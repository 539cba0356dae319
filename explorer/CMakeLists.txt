weft_part(explorer
  SOURCES description.cpp graph.cpp memory.cpp path.cpp search.cpp store.cpp
  PRIVATE TBB::tbb)
