weft_part(properties
  SOURCES check.cpp docket.cpp fair_cycles.cpp lasso.cpp monitor.cpp partial_order.cpp possibility.cpp replay.cpp
    census.cpp judge.cpp rerun.cpp shorten.cpp simulation.cpp state_graph.cpp threads.cpp untangle.cpp walk.cpp
  USES weft_explorer
  PRIVATE fmt::fmt TBB::tbb)
