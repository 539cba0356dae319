weft_part(properties
  SOURCES
    admission.cpp attempt.cpp census.cpp check.cpp docket.cpp fair_cycles.cpp judge.cpp keeper.cpp
    known_violations.cpp lasso.cpp monitor.cpp notes.cpp partial_order.cpp possibility.cpp replay.cpp rerun.cpp
    revalidation.cpp rulings.cpp shorten.cpp simulation.cpp state_graph.cpp threads.cpp trace.cpp trace_limits.cpp
    untangle.cpp verdict.cpp walk.cpp
  USES weft_explorer
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json TBB::tbb
  HEADERS <explorer/search.h> <properties/judge.h>)
