#include "properties/driver/revalidation.h"

#include <algorithm>

namespace weft::properties {

Revalidation::Result Revalidation::compare(const explorer::Search& search, const PropertyTable& table) const {
  const std::size_t last = search.levels() - 1;
  if (fingerprint_of_level(search, last) != saved_.fingerprints.at(last)) return Result::Differs;
  if (search.levels() < saved_.fingerprints.size()) return Result::Open;
  const std::uint64_t transitions = search.snapshot().counts.transitions;
  if (saved_.is_last_begun ? transitions > saved_.transitions : transitions != saved_.transitions)
    return Result::Differs;
  for (std::size_t subject = 0; subject < table.size(); ++subject) {
    const std::optional<Candidate>& found = table[subject].candidate;
    const auto saved = std::ranges::find(candidates_, subject, &Candidate::subject);
    if (found && saved == candidates_.end()) return Result::Differs;
    // The saved search may have expanded a part of the last level, and found more there.
    if (found || saved == candidates_.end()) continue;
    const bool needs_no_expansion = saved->kind == Candidate::Kind::Invariant || saved->state.empty();
    if (saved->depth < last || (saved->depth == last && needs_no_expansion)) return Result::Differs;
  }
  return Result::Agrees;
}

}  // namespace weft::properties
