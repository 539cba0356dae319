#include "properties/liveness/step_summary.h"

#include <algorithm>
#include <bit>

#include "properties/liveness/bits.h"
#include "properties/liveness/team.h"

namespace weft::properties {
namespace {

/// For each label and each word of a state, the bits that some arc has in some condition.
struct alignas(64) BitsSeen {
  struct OfWord {
    lts::Word one_before = 0, zero_before = 0, one_after = 0, zero_after = 0, changed = 0;
  };

  std::vector<OfWord> words;
  std::vector<lts::Word> disabled;  ///< for each label, a bit for each label that it disables
};

/// Each row has a state, and then a bit for each label of its arcs.
class Rows {
 public:
  explicit Rows(const FairGraph& graph)
      : width(graph.explored().search.width()),
        label_words(words_for(graph.labels())),
        words_(graph.explored().make_vector<lts::Word>(graph.id_bound() * (width + label_words))) {
    const explorer::StateSpace& search = graph.explored().search;
    std::vector<std::vector<lts::Word>> buffers(search.threads());
    Team(graph.explored(), 0, search.threads())
        .for_each(
            graph.batches().size(),
            [&](std::size_t thread, std::size_t batch) {
              const lts::Segment ids = graph.batches()[batch];
              const lts::States states = search.read(ids, buffers[thread]);
              for (std::size_t i = 0; i < states.size(); ++i) {
                lts::Word* const labels =
                    std::ranges::copy(states[i], &words_[(ids.begin + i) * (width + label_words)]).out;
                for (const Arc arc : graph.arcs(static_cast<Vertex>(ids.begin + i)))
                  labels[arc.label / lts::word_bits] |= lts::Word{1} << (arc.label % lts::word_bits);
              }
            },
            16);
  }

  const lts::Word* operator[](Vertex vertex) const { return &words_[vertex * (width + label_words)]; }

  const std::size_t width;
  const std::size_t label_words;

 private:
  BudgetedVector<lts::Word> words_;
};

void note_arc(const Rows& rows, Vertex vertex, Arc arc, BitsSeen& seen) {
  const std::size_t width = rows.width;
  const std::size_t label_words = rows.label_words;
  const lts::Word* const from = rows[vertex];
  const lts::Word* const to = rows[arc.to];
  for (std::size_t i = 0; i < width; ++i) {
    BitsSeen::OfWord& word = seen.words[(arc.label * width) + i];
    word = {word.one_before | from[i], word.zero_before | ~from[i], word.one_after | to[i], word.zero_after | ~to[i],
            word.changed | (from[i] ^ to[i])};
  }
  for (std::size_t i = 0; i < label_words; ++i)
    seen.disabled[(arc.label * label_words) + i] |= from[width + i] & ~to[width + i];
}

BitsSeen bits_seen(const FairGraph& graph) {
  const Rows rows(graph);
  const std::size_t threads = graph.explored().search.threads();
  std::vector<BitsSeen> seen(threads, {std::vector<BitsSeen::OfWord>(graph.labels() * rows.width),
                                       std::vector<lts::Word>(graph.labels() * rows.label_words)});
  Team(graph.explored(), 0, threads)
      .for_each(
          graph.batches().size(),
          [&](std::size_t thread, std::size_t batch) {
            const lts::Segment ids = graph.batches()[batch];
            for (auto vertex = static_cast<Vertex>(ids.begin); vertex < ids.end; ++vertex) {
              for (const Arc arc : graph.arcs(vertex)) {
                if (arc.to != explorer::Graph::nowhere) note_arc(rows, vertex, arc, seen[thread]);
              }
            }
          },
          16);
  BitsSeen all = seen.front();
  for (const BitsSeen& more : std::span(seen).subspan(1)) {
    for (std::size_t i = 0; i < all.disabled.size(); ++i) all.disabled[i] |= more.disabled[i];
    for (std::size_t i = 0; i < all.words.size(); ++i) {
      const BitsSeen::OfWord a = all.words[i];
      const BitsSeen::OfWord b = more.words[i];
      all.words[i] = {a.one_before | b.one_before, a.zero_before | b.zero_before, a.one_after | b.one_after,
                      a.zero_after | b.zero_after, a.changed | b.changed};
    }
  }
  return all;
}

/// Adds the changes of one variable: these bits of one word. Any bits would be sound; a variable's tell most.
void add_changes(const BitsSeen& seen, std::size_t width, std::size_t word, lts::Word mask,
                 std::vector<StepSummary::Change>& changes) {
  using Label = StepSummary::Label;
  std::vector<Label> changers;
  for (Label label = 0; label < seen.words.size() / width; ++label) {
    if ((seen.words[(label * width) + word].changed & mask) != 0) changers.push_back(label);
  }
  const auto may_follow = [&](Label first, Label second) {
    const BitsSeen::OfWord& a = seen.words[(first * width) + word];
    const BitsSeen::OfWord& b = seen.words[(second * width) + word];
    return (((a.one_after & b.one_before) | (a.zero_after & b.zero_before)) & mask) == mask;
  };
  for (const Label label : changers) {
    if (may_follow(label, label)) continue;
    StepSummary::Change& change = changes.emplace_back(StepSummary::Change{label});
    for (const Label other : changers) {
      if (may_follow(other, label)) change.before.push_back(other);
      if (may_follow(label, other)) change.after.push_back(other);
    }
  }
}

}  // namespace

bool StepSummary::is_cheap(const FairGraph& graph) {
  constexpr std::size_t most_words = 24;
  const std::size_t words = graph.explored().search.width() + words_for(graph.labels());
  return !graph.has_renamings() && words <= most_words &&
         2 * words * sizeof(lts::Word) * graph.id_bound() < graph.explored().budget.left();
}

StepSummary::StepSummary(const FairGraph& graph, std::span<const lts::VariableDescription> variables)
    : disablers_(graph.labels()) {
  const BitsSeen seen = bits_seen(graph);
  const std::size_t label_words = words_for(graph.labels());
  for (Label disabler = 0; disabler < graph.labels(); ++disabler) {
    for (Label label = 0; label < graph.labels(); ++label) {
      if (((seen.disabled[(disabler * label_words) + (label / lts::word_bits)] >> (label % lts::word_bits)) & 1U) != 0)
        disablers_[label].push_back(disabler);
    }
  }
  for (const lts::VariableDescription& variable : variables) {
    for (const std::uint64_t offset : variable.offsets) {
      for (std::uint64_t done = 0; done < variable.bits; done += lts::word_bits) {
        const lts::Word mask =
            ~lts::Word{0} >> (lts::word_bits - std::min<std::uint64_t>(variable.bits - done, lts::word_bits));
        add_changes(seen, graph.explored().search.width(), (offset + done) / lts::word_bits,
                    mask << (offset % lts::word_bits), changes_);
      }
    }
  }
}

}  // namespace weft::properties
