# LLVM's headers are on the path of these files alone.
add_library(weft_jit OBJECT
  jit/emit_control.cpp jit/emit_expressions.cpp jit/emit_places.cpp jit/emit_rules.cpp jit/emit_statements.cpp
  jit/native_code.cpp jit/sieve.cpp)
target_include_directories(weft_jit PRIVATE ${PROJECT_BINARY_DIR}/include/lang)
target_include_directories(weft_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft_jit PRIVATE weft_base weft_explorer TBB::tbb)
target_precompile_headers(weft_jit PRIVATE ${weft_common_headers} <lang/jit/emitter.h>)
# The static components start in a third of the time that the shared library takes to load.
llvm_map_components_to_libnames(llvm_libraries native orcjit passes)

# Apart, to have its own headers precompiled.
add_library(weft_language OBJECT
  weft/actors.cpp weft/arguments.cpp weft/channels.cpp weft/code.cpp weft/collections.cpp weft/conditions.cpp
  weft/coverage.cpp weft/domains.cpp weft/globals.cpp weft/lexer.cpp weft/lower_access.cpp weft/lower_arrays.cpp
  weft/lower_calls.cpp
  weft/lower_control.cpp weft/lower_declarations.cpp weft/lower_expressions.cpp weft/lower_functions.cpp
  weft/lower_generators.cpp weft/lower_locks.cpp weft/lower_memory.cpp weft/lower_methods.cpp weft/lower_model.cpp
  weft/lower_names.cpp weft/lower_network.cpp weft/lower_patterns.cpp weft/lower_properties.cpp weft/lower_rules.cpp
  weft/lower_start.cpp weft/lower_statements.cpp weft/lower_threads.cpp weft/lower_traffic.cpp weft/lower_types.cpp
  weft/operators.cpp weft/parse_declarations.cpp weft/parse_expressions.cpp weft/parse_statements.cpp
  weft/parse_types.cpp weft/patch.cpp weft/program.cpp weft/reader.cpp weft/references.cpp weft/rules.cpp weft/slips.cpp
  weft/types.cpp weft/values.cpp
  weft/memory/failed_try.cpp weft/memory/histories.cpp weft/memory/rules.cpp weft/memory/shadows.cpp
  weft/memory/store_buffers.cpp weft/memory/views.cpp weft/memory/weak_memory.cpp
  weft/threads/ghost_assertions.cpp weft/threads/positions.cpp weft/threads/races.cpp weft/threads/slicer.cpp
  weft/threads/steps.cpp)
target_include_directories(weft_language PRIVATE ${PROJECT_BINARY_DIR}/include/lang)
target_link_libraries(weft_language PRIVATE weft_base weft_explorer Boost::headers fmt::fmt)
target_precompile_headers(weft_language PRIVATE ${weft_common_headers} <fmt/ranges.h> <lang/weft/lowering.h>)
# It runs once, and -O2 would take nearly twice as long to compile it.
target_compile_options(weft_language PRIVATE $<$<CONFIG:Release>:-O1>)

weft_part(lang
  SOURCES
    analysis/access.cpp analysis/access_walker.cpp analysis/held_slots.cpp analysis/loop_order.cpp analysis/symmetry.cpp
    footprints/cells.cpp footprints/flow.cpp footprints/interference.cpp footprints/inventory.cpp
    footprints/survey_expressions.cpp footprints/survey_places.cpp footprints/survey_statements.cpp
    footprints/surveyor.cpp
    interpreter/evaluate.cpp interpreter/execute.cpp interpreter/explanation.cpp interpreter/interpreter.cpp
    ir/build.cpp ir/describe.cpp ir/effects.cpp ir/integer.cpp ir/model.cpp ir/packed.cpp ir/print.cpp ir/type.cpp
    ir/verify.cpp ir/visitor.cpp
    jit/cost.cpp
    murphi/lexer.cpp murphi/lower_expressions.cpp murphi/lower_items.cpp murphi/lower_statements.cpp
    murphi/lower_terms.cpp murphi/lower_types.cpp murphi/parse_expressions.cpp murphi/parse_items.cpp
    murphi/parse_statements.cpp murphi/reader.cpp murphi/scope.cpp
    symmetry/canonicalizer.cpp symmetry/cells.cpp symmetry/first_round.cpp symmetry/multisets.cpp
    system/changes.cpp system/engine.cpp system/model_system.cpp system/obligations.cpp system/order_check.cpp
    system/replayer.cpp system/spin_cache.cpp system/spinning.cpp system/standings.cpp system/stepper.cpp
    text/cursor.cpp text/lexer.cpp text/token.cpp
    $<TARGET_OBJECTS:weft_jit> $<TARGET_OBJECTS:weft_language>
  USES weft_base weft_explorer
  PRIVATE Boost::headers fmt::fmt TBB::tbb ${llvm_libraries}
  HEADERS <fmt/format.h> <lang/ir/model.h>)
# Its loops are written for the vectorizer.
set_source_files_properties(symmetry/first_round.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
weft_optimize_sanitized(footprints/*.cpp interpreter/*.cpp ir/*.cpp symmetry/*.cpp system/*.cpp)

weft_compile_together(weft_jit jit/emit_*.cpp)
weft_compile_together(weft_lang analysis/*.cpp)
weft_compile_together(weft_lang footprints/*.cpp)
weft_compile_together(weft_lang ir/*.cpp)
weft_compile_together(weft_lang murphi/lower_*.cpp)
weft_compile_together(weft_lang murphi/parse_*.cpp)
weft_compile_together(weft_language weft/*.cpp
  EXCEPT weft/lexer.cpp weft/parse_declarations.cpp weft/parse_expressions.cpp weft/parse_statements.cpp weft/parse_types.cpp)
weft_compile_together(weft_language weft/lower_*.cpp)
weft_compile_together(weft_language weft/*/*.cpp)
