#include "fuzz/readers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "hw/cache/analysis.h"
#include "hw/memory/outcomes.h"
#include "hw/memory/test.h"
#include "hw/pipeline/study.h"
#include "hw/schedule/greedy.h"
#include "hw/schedule/reader.h"
#include "hw/topology/deadlock.h"
#include "hw/topology/routing.h"
#include "lang/tla/resolve/print.h"
#include "lang/tla/resolve/read_spec.h"
#include "lang/tla/syntax/outline.h"
#include "lang/weft/reader.h"
#include "reports/hw/cache/report.h"
#include "reports/trace/itf_reader.h"
#include "support/checking.h"

namespace weft::test {
namespace {

constexpr std::uint64_t loop_limit = 200;

std::string first_states(const ir::Model& model) {
  std::size_t instances = 0;
  for (const auto* rules : {&model.starts, &model.rules}) {
    for (const ir::Rule& rule : *rules) instances += rule.instances;
  }
  if (instances * model.width() > 5000) return "large";
  return fmt::format("{} instances, {}", instances, reachable_states(model, 8));
}

std::string weft_model(const std::string& path) {
  const lang::Frontend weft = weftlang::frontend();
  const lang::ParsedModel parsed = weft.parse(Source::read(path), Source::read, {});
  parsed.expectation(parsed.variants.back());
  return first_states(*lang::lower(weft, parsed, parsed.variants.back(), {.loop_limit = loop_limit}));
}

std::string murphi_model(const std::string& path) {
  return first_states(*murphi::read(Source::read(path), {.loop_limit = loop_limit}));
}

/// The text after the last `====` is the configuration, so that one file has both.
std::string tla_spec(const std::string& path) {
  const std::shared_ptr<const Source> source = Source::read(path);
  const auto read = [&](const std::string& other) {
    if (!other.ends_with(".cfg")) throw InputError(Diagnostic{.file = other, .message = "there is no such file"});
    const std::size_t end = source->text().rfind("====");
    return std::make_shared<const Source>(other,
                                          std::string(end == std::string::npos ? "" : source->text().substr(end + 4)));
  };
  tla::outline_of(*source);
  return tla::print(*tla::resolve(*tla::parse_spec({.file = source, .read = read}), {}));
}

std::string litmus_test(const std::string& path) {
  namespace memory = hw::memory;
  const memory::Test test = memory::read_test(Source::read(path));
  explorer::Control control;
  const auto outcomes =
      memory::find_outcomes(test, memory::default_model(test.architecture), true, {control, std::size_t{1} << 17U, 1});
  if (!outcomes) return "large";
  return fmt::format("{} of {} in {}", outcomes->meeting(), outcomes->states.size(), outcomes->explored);
}

std::string task_graph(const std::string& path) {
  const hw::schedule::TaskFile file = hw::schedule::read_task_file(*Source::read(path));
  const std::vector<hw::schedule::Task> list = hw::schedule::list_for(file.graph, hw::schedule::Rule::CriticalPath);
  return fmt::format("{} {} in {}", file.names, file.graph.durations(),
                     hw::schedule::makespan(hw::schedule::list_schedule(file.graph, 2, list)));
}

std::string network(const std::string& path) {
  const hw::topology::Network read = hw::topology::read_network(*Source::read(path));
  return fmt::format("{} {} with {} links", read.nodes, read.terminals, read.links.size());
}

std::string routing_table(const std::string& path) {
  namespace topology = hw::topology;
  const topology::Network ring = topology::build_network("ring:4");
  const auto table = Source::read(path);
  topology::Routing routing(ring, topology::read_table(*table, ring, 2, "the setting"), 2, topology::Buffers::PerLink);
  return fmt::format("{}", find_deadlock(routing, topology::Switching::WholePackets, {}).dependencies);
}

std::string timing(const std::string& code, const std::string& machine) {
  namespace pipeline = hw::pipeline;
  const pipeline::Program program = pipeline::read_program(Source::read(code), {});
  const pipeline::Study study =
      pipeline::study(program, pipeline::read_machine(*Source::read(machine)), {}, [] { return false; });
  return fmt::format("{} blocks in {}", program.blocks.size(), study.analysis.pass.cycles);
}

std::string assembly(const std::string& path) { return timing(path, WEFT_ROOT "/machines/classic_fp.machine"); }
std::string machine(const std::string& path) { return timing(WEFT_ROOT "/examples/pipeline/daxpy.s", path); }

std::string cache_trace(const std::string& path) {
  explorer::Control control;
  const hw::cache::Analysis analysis = hw::cache::analyse({.trace = path}, control);
  return reports::to_json(analysis);
}

std::string saved_trace(const std::string& path) {
  const reports::SavedTrace saved = reports::read_itf(*Source::read(path));
  return fmt::format("{} {} in {} steps", saved.variant, saved.definitions, saved.run.steps.size());
}

constexpr auto all = std::to_array<Reader>({{"weft", weft_model},
                                            {"murphi", murphi_model},
                                            {"tla", tla_spec},
                                            {"litmus", litmus_test},
                                            {"tasks", task_graph},
                                            {"network", network},
                                            {"routing", routing_table},
                                            {"assembly", assembly},
                                            {"machine", machine},
                                            {"cache", cache_trace},
                                            {"itf", saved_trace}});

}  // namespace

const Reader& reader_named(std::string_view name) {
  const auto* const found = std::ranges::find(all, name, &Reader::name);
  if (found == all.end()) throw std::invalid_argument(fmt::format("there is no reader '{}'", name));
  return *found;
}

}  // namespace weft::test
