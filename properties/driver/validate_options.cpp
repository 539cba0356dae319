#include "properties/driver/validate_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <system_error>

#include "explorer/checkpoint/piece.h"
#include "explorer/distributed/outbox.h"
#include "explorer/refusal.h"
#include "explorer/store/file.h"
#include "properties/driver/statistics.h"
#include "properties/safety/property_table.h"

namespace weft::properties {
namespace {

using explorer::Refusal;

void refuse_graph(const explorer::System& system, const CheckOptions& options, std::string_view how) {
  const PropertyTable table(system, options);
  for (std::size_t i = 0; i < table.properties().size(); ++i) {
    if (!table[i].open || !table.properties()[i].needs_graph()) continue;
    throw Refusal(fmt::format(
        "'{}' is a liveness property, which needs the whole graph in one process's memory and cannot be checked {}; "
        "pick the others with --property",
        table[i].name, how));
  }
}

/// Of a folder that is made here if need be. Throws Refusal.
std::size_t claim_on_memory(const std::filesystem::path& folder) {
  if (folder.empty()) return 0;
  try {
    explorer::make_folder(folder);
    return explorer::File(folder, explorer::File::Mode::Scratch).claim_on_memory();
  } catch (const std::system_error& error) {
    throw Refusal(error.what());
  }
}

void compare_ranks(explorer::System& system, const CheckOptions& options) {
  const std::string work = fmt::format("{}\n{}\n{}\n{}", identity_of(options), digest_of(system, options),
                                       options.max_depth.value_or(~0UL), options.scale.checkpoint.empty());
  const std::vector<std::string> all = options.scale.comm->gather(explorer::checksum_of(work));
  if (std::ranges::count(all, all.front()) < std::ssize(all))
    throw Refusal("the ranks were given different models or settings, and one launch is one search");
}

std::size_t search_budget(const CheckOptions& options) {
  const Scale& scale = options.scale;
  // An outbox grows by doubling, and is copied to two parcels that go out and two that come in.
  const std::size_t post = scale.ranks() > 1 ? 6 * explorer::Outbox::full_words * sizeof(lts::Word) : 0;
  const std::size_t program = (std::size_t{64} << 20U) + (options.threads * post);
  const std::size_t of_spill = claim_on_memory(scale.spill);
  const std::size_t available =
      explorer::available_memory(scale.comm->neighbours(), std::max(of_spill, claim_on_memory(scale.checkpoint)));
  const std::size_t total = options.max_memory == 0 ? available : std::min(options.max_memory, available);
  return total - std::min(program, total / 2);
}

}  // namespace

std::size_t admit(explorer::System& system, const CheckOptions& options) {
  const Scale& scale = options.scale;
  if (!scale.spill.empty()) refuse_graph(system, options, "with --spill");
  if (!scale.checkpoint.empty()) refuse_graph(system, options, "with --checkpoint");
  if (options.max_depth && options.por == Por::On)
    throw Refusal("--por on does not go with --max-depth, since a reduced search finds states by longer paths");
  if (scale.ranks() > 1) {
    refuse_graph(system, options, "on several ranks");
    if (options.statistics == Detail::All) throw Refusal("--stats does not run on several ranks");
    compare_ranks(system, options);
  }
  return search_budget(options);
}

explorer::Identity identity_of(const CheckOptions& options) {
  constexpr std::array por{"off", "auto", "on"};
  const std::set only(options.only.begin(), options.only.end());
  explorer::Identity identity = options.scale.identity;
  identity["--all"] = options.all ? "on" : "off";
  identity["--no-deadlock"] = options.deadlock ? "off" : "on";
  identity["--por"] = por[static_cast<std::size_t>(options.por)];
  identity["--property"] = only.empty() ? "(all)" : fmt::format("{}", fmt::join(only, " "));
  return identity;
}

std::string layout_of(explorer::System& system) {
  std::string layout = fmt::format("{}\n", system.width());
  for (const lts::VariableDescription& each : system.replayer()->describe_variables())
    layout += fmt::format("{} at {}\n", each.bits, fmt::join(each.offsets, " "));
  return layout;
}

std::string digest_of(explorer::System& system, const CheckOptions& options) {
  return explorer::checksum_of(fmt::format("{}\n{} steps\n{} properties\n{}", layout_of(system), steps_of(system),
                                           system.properties().size(), options.scale.meaning));
}

}  // namespace weft::properties
