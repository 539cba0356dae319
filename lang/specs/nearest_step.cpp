#include "lang/specs/nearest_step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace weft::specs {
namespace {

struct Differences {
  std::vector<std::string> sentences;
  std::size_t distance = 0;  ///< the number of values, and of members of collections, that differ

  void add(const std::string& path, const lts::Datum& given, const lts::Datum& wanted) {
    if (given == wanted) return;
    if (given.has_paths() && given.kind == wanted.kind) {
      for (std::size_t i = 0; i < given.parts.size(); ++i)
        add(path_to(path, given, given.parts[i]), given.parts[i], wanted.parts[i]);
      return;
    }
    sentences.push_back(fmt::format("{} = {}, not {}", path, to_string(given), to_string(wanted)));
    const auto lacking = [](const lts::Datum& whole, const lts::Datum& other) {
      return std::ranges::count_if(whole.parts,
                                   [&](const lts::Datum& part) { return std::ranges::count(other.parts, part) == 0; });
    };
    distance += std::max<std::ptrdiff_t>(lacking(given, wanted) + lacking(wanted, given), 1);
  }
};

struct Attempt {
  lts::StepDescription step;
  Differences differences;

  auto rank() const { return std::pair(differences.distance, step.remarks.size()); }
};

}  // namespace

std::string nearest_step(explorer::Replayer& rules, const std::string& spec, lts::StateView before,
                         lts::StateView after) {
  const lts::Datum wanted = rules.describe_state(after).parts.front();
  const explorer::Expansion next = before.empty() ? rules.start() : rules.expand(lts::States(before));
  std::optional<Attempt> nearest;
  for (std::size_t i = 0; i < next.edges.size(); ++i) {
    Attempt attempt{rules.name_step(before, next.edges[i].step)};
    attempt.differences.add("", rules.describe_state(next.successors[i]).parts.front(), wanted);
    if (!nearest || attempt.rank() < nearest->rank()) nearest = std::move(attempt);
  }
  std::string text = before.empty() ? fmt::format("{} cannot start with these values", spec)
                                    : fmt::format("no step of {} makes this change", spec);
  if (!nearest)
    return text + (before.empty() ? ": it has no initial state" : ": none of its rules could change anything here");
  std::vector<std::string> obstacles = nearest->step.remarks;
  constexpr std::size_t most = 4;
  std::vector<std::string>& sentences = nearest->differences.sentences;
  if (sentences.size() > most) {
    sentences[most] = fmt::format("{} more", sentences.size() - most);
    sentences.resize(most + 1);
  }
  if (!sentences.empty()) obstacles.push_back(fmt::format("would give {}", fmt::join(sentences, "; ")));
  return fmt::format("{}\nnearest is {}, which {}", text, to_string(nearest->step), fmt::join(obstacles, ", and "));
}

}  // namespace weft::specs
