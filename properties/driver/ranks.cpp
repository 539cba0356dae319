#include "properties/driver/ranks.h"

#include <utility>

#include "properties/driver/saved_findings.h"

namespace weft::properties {

void exchange_candidates(const CheckContext& context, Candidates& candidates) {
  if (context.comm().size() == 1) return;
  const SavedFindings own{.candidates = candidates, .refutation = context.speculation().refutation()};
  const bool has_news = !candidates.empty() || !own.refutation.empty();
  for (const std::string& text : context.comm().gather(has_news ? own.text(context.table) : "")) {
    if (text.empty()) continue;
    SavedFindings news = SavedFindings::parse(text, context.table);
    for (auto& [entry, candidate] : news.candidates) keep_first(candidates, std::move(candidate));
    if (!news.refutation.empty()) context.speculation().accept(news.refutation);
  }
}

Coverage of_all_ranks(const CheckContext& context, const Coverage& own) {
  if (context.comm().size() == 1) return own;
  Coverage all;
  for (const std::string& text : context.comm().gather(SavedFindings{.coverage = own}.text(context.table)))
    all.add(SavedFindings::parse(text, context.table).coverage);
  return all;
}

Storage storage_of_all_ranks(const explorer::StateSpace& space) {
  const explorer::StateSpace::Storage own = space.storage();
  Storage all{.compressed = space.comm().any(own.compressed), .spilled = space.comm().any(own.spilled)};
  for (std::string& trouble : space.comm().gather(own.trouble)) {
    if (!trouble.empty()) all.troubles = {std::move(trouble)};
  }
  return all;
}

}  // namespace weft::properties
