#include <nlohmann/json.hpp>

#include "reports/format/json_parts.h"
#include "reports/format/page.h"
#include "reports/hw/pipeline/report.h"

namespace weft::reports {

using namespace hw::pipeline;

namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Instruction& instruction) {
  return {{"line", instruction.span.source == nullptr ? Json() : Json(instruction.span.line())},
          {"text", instruction.text()}};
}

Json json_of(const Hazard& hazard) {
  return {{"kind", name_of(hazard.kind)},
          {"on", hazard.subject},
          {"first", json_of(*hazard.first)},
          {"second", json_of(*hazard.second)},
          {"cost", hazard.cost}};
}

Json json_of(const std::vector<ResolvedHazard>& hazards, const Machine& machine, bool with_rows) {
  Json list = Json::array();
  for (const ResolvedHazard& each : hazards) {
    Json& object = list.emplace_back(json_of(each.hazard));
    object["cure"] = cure_of(each, machine);
    if (!with_rows) continue;
    object["rows"] = {each.first_row, each.second_row};
    if (const auto& bypass = each.bypass)
      object["forwarded"] = {
          {"from", machine.stages[bypass->from]}, {"to", machine.stages[bypass->to]}, {"cycle", bypass->cycle}};
  }
  return list;
}

Json json_of(const Run& run, const Machine& machine) {
  Json diagram = Json::array();
  for (const Row& row : run.rows) {
    Json& object = diagram.emplace_back(json_of(*row.instruction));
    object["due"] = row.due;
    object["enters"] = row.enters;
  }
  return {{"instructions", run.rows.size()},
          {"cycles", run.cycles},
          {"stalls", run.stalls},
          {"cpi", cpi_of(run)},
          {"hazards", json_of(run.hazards, machine, true)},
          {"diagram", diagram}};
}

Json json_of(const Verification& verification) {
  Json list = Json::array();
  for (const Violation& each : verification.violations) {
    Json& object = list.emplace_back(json_of(each.hazard));
    object.update(
        {{"cycle", each.cycle}, {"distance", each.distance}, {"path", path_of(each)}, {"cure", explain(each)}});
  }
  return list;
}

Json json_of(const ModuloSchedule& overlap) {
  Json kernel = Json::array();
  for (const auto& [instruction, time] : overlap.issues) {
    kernel.emplace_back(json_of(*instruction))
        .update({{"cycle", (time % overlap.interval) + 1}, {"stage", (time / overlap.interval) + 1}});
  }
  return {{"interval", overlap.interval > 0 ? Json(overlap.interval) : Json()},
          {"lower_bound", overlap.lower_bound},
          {"resource_bound", overlap.resource.interval},
          {"recurrence_bound", overlap.recurrence.interval},
          {"limit", limit_of(overlap)},
          {"kernel", kernel}};
}

Json blocks_of(const Study& study) {
  Json list = Json::array();
  for (const Block& block : study.blocks) {
    const Timetable& timetable = study.schedule[block.index];
    Json cycles(timetable.padding, Json::array());
    for (const Bundle& bundle : timetable.cycles) {
      Json& cycle = cycles.emplace_back(Json::array());
      for (const Instruction* const instruction : bundle) cycle.push_back(json_of(*instruction));
    }
    Json& object = list.emplace_back(Json{{"name", title_of(block)}, {"schedule", cycles}});
    if (!study.optimized) continue;
    const BlockLengths& lengths = study.optimized->lengths[block.index];
    object.update({{"as_written", lengths.as_written},
                   {"greedy", lengths.greedy},
                   {"best", lengths.best},
                   {"lower_bound", lengths.lower_bound}});
  }
  return list;
}

void add_loops(const Study& study, Json& object) {
  object["loops"] = Json::array();
  for (const LoopTime& loop : study.analysis.loops) {
    Json& entry = object["loops"].emplace_back(Json{{"name", title_of(*loop.block)}, {"cycles", loop.cycles}});
    if (study.optimized) entry["scheduled_cycles"] = study.optimized->round(*loop.block, study.machine);
  }
  if (const auto& how = study.unrolling) {
    object["unrolling"] = {{"factor", how->factor},
                           {"peeled", how->peeled},
                           {"remainder_loop", how->has_remainder_loop},
                           {"scratch", how->scratch}};
  }
  if (study.total)
    object["total"] = {{"trips", study.total->trips}, {"rounds", study.total->rounds}, {"cycles", study.total->cycles}};
  if (study.modulo)
    object["modulo"] = {{"renamed", json_of(study.modulo->renamed)}, {"unrenamed", json_of(study.modulo->unrenamed)}};
}

Json json_of(const Study& study) {
  const Machine& machine = study.machine;
  Json object{{"verdict", name_of(study.outcome)},
              {"file", study.program->source->path()},
              {"isa", study.program->isa == Isa::Mips ? "mips" : "riscv"},
              {"machine", machine.name},
              {"stages", machine.stages}};
  object.update(json_of(study.analysis.pass, machine));
  object["hazards_if_taken"] = json_of(study.analysis.taken, machine, false);
  if (const auto& designs = study.analysis.designs) {
    object["nanoseconds"] = {{"pipelined", designs->pipelined},
                             {"single_cycle", designs->single_cycle},
                             {"multi_cycle", designs->multi_cycle}};
  }
  if (study.verification) object["violations"] = json_of(*study.verification);
  if (const auto& optimized = study.optimized) {
    object.update({{"greedy_cycles", optimized->greedy_cycles},
                   {"optimal_cycles", optimized->cycles},
                   {"lower_bound", optimized->lower_bound}});
  }
  if (!study.schedule.empty()) object["blocks"] = blocks_of(study);
  add_loops(study, object);
  if (!study.assembly.empty()) object["assembly"] = study.assembly;
  object["notes"] = notes_of(study);
  object["warnings"] = diagnostics_json(study.program->warnings);
  return object;
}

}  // namespace

std::string to_json(const Study& study) { return json_line(json_of(study)); }

std::string to_page(const Study& study) {
  Json data = json_of(study);
  data.update(
      {{"headline", headline_of(study)}, {"description", describe(study.machine)}, {"execute", study.machine.execute}});
  if (!study.optimized_pass.rows.empty()) data["reordered"] = json_of(study.optimized_pass, study.machine);
  return page("pipeline", study.program->source->path() + " on " + study.machine.name, data);
}

}  // namespace weft::reports
