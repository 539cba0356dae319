#include "properties/driver/revalidation.h"

#include <algorithm>

namespace weft::properties {

Revalidation::Result Revalidation::compare(const explorer::Search& search, const Docket& docket) const {
  const std::size_t last = search.levels() - 1;
  if (fingerprint_of_level(search, last) != saved_.fingerprints.at(last)) return Result::Differs;
  if (search.levels() < saved_.fingerprints.size()) return Result::Open;
  const std::uint64_t transitions = search.cut().counts.transitions;
  if (saved_.is_last_begun ? transitions > saved_.transitions : transitions != saved_.transitions)
    return Result::Differs;
  for (std::size_t subject = 0; subject < docket.size(); ++subject) {
    const std::optional<Finding>& found = docket[subject].finding;
    const auto saved = std::ranges::find(findings_, subject, &Finding::subject);
    if (found && saved == findings_.end()) return Result::Differs;
    // The saved search may have expanded a part of the last level, and found more there.
    if (found || saved == findings_.end()) continue;
    const bool needs_no_expansion = saved->kind == Finding::Kind::Invariant || saved->state.empty();
    if (saved->depth < last || (saved->depth == last && needs_no_expansion)) return Result::Differs;
  }
  return Result::Agrees;
}

}  // namespace weft::properties
