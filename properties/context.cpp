#include "properties/context.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <utility>

#include "explorer/threads.h"

namespace weft::properties {

CheckContext::CheckContext(explorer::System& checked, CheckOptions asked, explorer::Control& stopper,
                           Environment around)
    : system(checked),
      capabilities(checked.capabilities()),
      options(std::move(asked)),
      control(stopper),
      environment(std::move(around)),
      table(system, options) {
  if (capabilities.view.depends_on_order()) options.threads = 1;
  if (options.threads == 0) options.threads = explorer::default_threads(comm().neighbours());
  capabilities.filter.select(table.checked(), options.all);
}

std::vector<std::string> CheckContext::assumptions() const {
  std::vector<std::string> sentences = capabilities.assumptions.assumptions();
  if (!options.deadlock) sentences.emplace_back("deadlock is not checked");
  if (!options.only.empty()) sentences.push_back(fmt::format("checked only: {}", fmt::join(options.only, ", ")));
  return sentences;
}

/// While the symmetry has passed its check in every state expanded, each stored state stands for a reachable one. But
/// code that is run in all orders at once may fail where the real order does not.
bool CheckContext::is_certain(const Candidate& candidate) const {
  return !speculation().is_refuted() && !(candidate.is_fault() && speculation().is_unproven());
}

void CheckContext::abandon_speculation() const {
  const std::size_t width = system.width();
  speculation().abandon();
  if (numbering().is_used()) known.clear();
  if (system.width() != width) known.drop_traces();
}

void CheckContext::unless_refuted(const std::function<void()>& work) const {
  try {
    work();
  } catch (const std::logic_error&) {
    if (!speculation().is_refuted()) throw;
  }
}

void CheckContext::until_unrefuted(const std::function<void()>& work) const {
  for (unless_refuted(work); speculation().is_refuted(); unless_refuted(work)) {
    abandon_speculation();
    control.start_again();
  }
}

void CheckContext::make_known(const Candidate& candidate) const {
  if (!speculation().is_refuted()) known.add(candidate, table.failed(candidate, table.without_trace(candidate)));
}

}  // namespace weft::properties
