weft_part(properties
  SOURCES check.cpp docket.cpp fair_cycles.cpp lasso.cpp monitor.cpp partial_order.cpp possibility.cpp replay.cpp
  USES weft_explorer
  PRIVATE fmt::fmt TBB::tbb)
