#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lang/tla/system/expander.h"
#include "lang/tla/system/viewer.h"

namespace weft::tla {

/// Tells which of the actions of fairness and of temporal formulas are enabled and taken, on one thread.
class Judge final : public explorer::ActionJudge {
 public:
  Judge(Setup& setup, bool has_cache, bool merges);

  Judgement judge(lts::States parents, std::span<const lts::Edge> edges, lts::States targets) override;

 private:
  void judge_all(lts::States parents, std::span<const lts::Edge> edges, lts::States targets);
  bool generate(std::size_t action, lts::States targets);
  lts::States before_merging(Viewer& viewer, lts::States parents, std::span<const lts::Edge> edges,
                             lts::States targets);
  void refuse_hidden_actions(std::size_t parents, std::span<const lts::Edge> edges, lts::States targets) const;
  void mark(std::vector<Word>& rows, std::size_t first, Mask some, std::size_t action) const;
  Mask test(const Term& term);

  Setup& setup_;
  Expander expander_;
  std::optional<Viewer> viewer_;
  std::size_t row_words_;
  /// For each action, whether its steps can be listed. That is quicker than to test it on each edge.
  std::vector<bool> can_generate_;
  Successors generated_;
  std::array<std::vector<std::uint32_t>, Batch::capacity> edges_of_;
  std::vector<Word> enabled_;
  std::vector<Word> taken_;
  std::vector<Word> real_targets_;
};

}  // namespace weft::tla
