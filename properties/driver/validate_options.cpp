#include "properties/driver/validate_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>

#include "explorer/checkpoint/piece.h"
#include "explorer/distributed/outbox.h"
#include "explorer/refusal.h"
#include "properties/driver/saved_findings.h"

namespace weft::properties {
namespace {

/// Makes the folder if need be, and returns what files in it could take of memory. Throws Refusal.
std::size_t tmpfs_bytes(const std::filesystem::path& folder) {
  if (folder.empty()) return 0;
  try {
    explorer::make_folder(folder);
    return explorer::File(folder, explorer::File::Mode::Scratch).tmpfs_bytes();
  } catch (const std::system_error& error) {
    throw explorer::Refusal(error.what());
  }
}

}  // namespace

void validate_options(const CheckContext& context) {
  using explorer::Refusal;
  const CheckOptions& options = context.options;
  const OptionNames& names = context.environment.names;
  const auto refuse_graph = [&](const std::string& how) {
    if (context.table.on_graph().empty()) return;
    throw Refusal(fmt::format(
        "'{}' is a liveness property, which needs the whole graph in one process's memory and cannot be checked {}; "
        "pick the others with {}",
        context.table[context.table.on_graph().front()].name, how, names.only));
  };
  if (!options.scale.spill.empty()) refuse_graph("with " + names.spill);
  if (!options.scale.checkpoint.empty()) refuse_graph("with " + names.checkpoint);
  const bool has_view = context.capabilities.view.is_used();
  if (has_view && !options.scale.checkpoint.empty())
    throw Refusal(names.checkpoint + " does not go with a VIEW, since the views that were seen cannot be saved");
  if (options.max_depth && options.por == Por::On)
    throw Refusal(fmt::format("{} on does not go with {}, since a reduced search finds states by longer paths",
                              names.por, names.max_depth));
  if (context.comm().size() == 1) return;
  if (has_view) throw Refusal("a search with a VIEW does not run on several ranks, since each would see other views");
  if (context.numbering().is_used())
    throw Refusal("this model does not run on several ranks, since each would give its values other numbers");
  refuse_graph("on several ranks");
  if (options.statistics == Detail::All) throw Refusal(names.statistics + " does not run on several ranks");
  const std::string work = fmt::format("{}\n{}\n{}\n{}", identity_of(options), digest_of(context),
                                       options.max_depth.value_or(~0UL), options.scale.checkpoint.empty());
  const std::vector<std::string> all = context.comm().gather(explorer::checksum_of(work));
  if (std::ranges::count(all, all.front()) < std::ssize(all))
    throw Refusal("the ranks were given different models or settings, and one launch is one search");
}

std::size_t memory_budget(const CheckContext& context) {
  const CheckOptions& options = context.options;
  // An outbox grows by doubling, and is copied to two buffers that go out and two that come in.
  const std::size_t post = context.comm().size() > 1 ? 6 * explorer::Outbox::full_words * sizeof(lts::Word) : 0;
  const std::size_t program = (std::size_t{64} << 20U) + (options.threads * post);
  const std::size_t of_spill = tmpfs_bytes(options.scale.spill);
  const std::size_t available = explorer::available_memory(context.comm().neighbours(),
                                                           std::max(of_spill, tmpfs_bytes(options.scale.checkpoint)));
  const std::size_t total = options.max_memory == 0 ? available : std::min(options.max_memory, available);
  return total - std::min(program, total / 2);
}

}  // namespace weft::properties
