#include "reports/check/storage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "reports/format/terminal.h"

namespace weft::reports {
namespace {

using explorer::Limit;

std::string advice(const properties::Verdict& verdict) {
  if (verdict.limit == Limit::Disk) return "to go further, give --spill a folder with more room";
  if (verdict.limit != Limit::Memory) return "";
  if (verdict.violation && verdict.violation->missing) return "for the trace, allow more with --max-memory";
  if (verdict.storage.has_graph)
    return "liveness keeps the whole graph in memory; to go further, leave it out with --property, or allow more "
           "with --max-memory";
  if (verdict.storage.spilled) return "even with --spill this search needs more --max-memory";
  return "to go further, let 'weft check --spill DIR' use the disk, or allow more with --max-memory or mpirun; --stats "
         "shows what makes the search large";
}

}  // namespace

std::string storage_text(const properties::Verdict& verdict) {
  const properties::Storage& storage = verdict.storage;
  std::vector<std::string> facts;
  if (storage.resumed > 0) facts.push_back("resumed at " + counted(storage.resumed, "state"));
  if (storage.restarted)
    facts.emplace_back("searched afresh, since the checkpoint was of another meaning of the model");
  if (storage.ranks > 1) facts.push_back("on " + counted(storage.ranks, "rank"));
  if (storage.compressed) facts.emplace_back("states compressed");
  if (storage.spilled) facts.emplace_back("spilled to disk");

  std::vector<std::string> lines = storage.troubles;
  if (!facts.empty()) lines.push_back(fmt::format("{}", fmt::join(facts, ", ")));
  if (verdict.was_stopped() && storage.saved.value_or(0) > 0)
    lines.push_back("the checkpoint holds " + counted(storage.saved.value_or(0), "state") +
                    (verdict.limit == Limit::Depth ? "; a greater --max-depth goes on from there"
                                                   : "; the same command goes on from there"));
  if (const std::string help = advice(verdict); !help.empty()) lines.push_back(help);
  std::string text;
  for (const std::string& line : lines) text += "  " + printable(line) + "\n";
  return text.empty() ? text : text + "\n";
}

}  // namespace weft::reports
