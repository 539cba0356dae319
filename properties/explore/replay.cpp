#include "properties/explore/replay.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "explorer/refusal.h"
#include "explorer/threads.h"
#include "properties/liveness/possibility.h"
#include "properties/safety/state_checker.h"
#include "properties/traces/trace_limits.h"
#include "properties/traces/validate.h"

namespace weft::properties {
namespace {

using lts::State;
using Kind = lts::Property::Kind;

constexpr std::size_t most_adapted_states = 3000;
constexpr std::size_t most_choices = 6;
constexpr std::size_t most_adapted_in_a_lasso = 2;

/// `line 12  x += 1` and `rule at line 7` are the same after an edit further up.
std::string without_lines(std::string name) {
  constexpr std::string_view word = "line ";
  for (std::size_t at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
    const std::size_t digits = at + word.size();
    if (at == 0 || name.substr(0, at).ends_with(" at "))
      name.erase(digits, name.find_first_not_of("0123456789", digits) - digits);
  }
  return name;
}

/// A name that was not UTF-8 was saved with replacement characters.
bool is_called(std::string name, std::string saved) {
  if (saved.find("\xef\xbf\xbd") != std::string::npos) {
    for (std::string* each : {&name, &saved}) std::erase_if(*each, [](unsigned char byte) { return byte >= 0x80; });
  }
  return without_lines(name) == without_lines(saved);
}

bool checks_for(const SavedRun& saved, const PropertyTable& table) {
  for (std::size_t entry = 0; entry <= table.deadlock(); ++entry) {
    const PropertyTable::Entry& each = table[entry];
    if (each.checked && name_of(each.flaw) == saved.kind &&
        (saved.property.empty() || is_called(each.name, saved.property)))
      return true;
  }
  return false;
}

bool is_of_the_graph(const SavedRun& saved, const PropertyTable& table) {
  return std::ranges::any_of(table.properties(), [&](const lts::Property& property) {
    return property.needs_graph() && name_of(property.flaw) == saved.kind;
  });
}

/// A search in which following the trace is free and each departure from it costs one.
class Follower {
 public:
  Follower(const CheckContext& context, const SavedRun& saved)
      : context_(context),
        saved_(saved),
        control_(context.control),
        limits_(control_, context.options.max_memory),
        tracing_{context, [this] { limits_.poll(); }},
        model_(context.system.replayer()),
        checker_(context),
        end_(saved.steps.size()),
        result_{.verdict = context.open_verdict()} {}

  Replay run() {
    control_.stop(explorer::until_limit([&] { search(); }));
    result_.verdict.counts = control_.counts();
    result_.verdict.limit = control_.limit();
    if (control_.stopped()) context_.known.add_to(result_.verdict, false);
    return std::move(result_);
  }

 private:
  struct Node {
    std::size_t position = 0;  ///< the position of the next saved step
    std::size_t adapted = 0;
    const Node* parent = nullptr;
    Move move;
    bool is_left_out = false;  ///< a saved step was left out, so the move is its parent's
  };

  void search() {
    open_.push_back(&nodes_.emplace_back());
    furthest_ = open_.front();
    std::size_t adapted_states = 0;
    while (!open_.empty() && !control_.stopped() && !context_.speculation().is_refuted()) {
      const Node& node = *open_.front();
      open_.pop_front();
      if (!closed_.emplace(node.position, node.move.to).second) continue;
      if (node.adapted > 0 && (saved_.kind.empty() || ++adapted_states > most_adapted_states)) break;
      if (visit(node)) return;
    }
    if (!control_.stopped())
      result_.ending = furthest_->position == end_ ? Replay::Ending::Completed : Replay::Ending::Stuck;
    result_.followed = furthest_->position;
    if (other_failure_) {
      const auto& [node, candidate] = *other_failure_;
      conclude(validate(tracing_, path_to(*node), candidate), candidate);
    } else {
      result_.trace = trace_of(tracing_, path_to(*furthest_));
    }
  }

  static bool takes_a_step(const Node& node) { return node.parent != nullptr && !node.is_left_out; }

  static Path path_to(const Node& end) {
    Path path;
    for (const Node* node = &end; node != nullptr; node = node->parent) {
      if (takes_a_step(*node)) path.push_back(node->move);
    }
    std::ranges::reverse(path);
    return path;
  }

  bool is_saved(const lts::FlawDescription& flaw) const {
    return name_of(flaw.kind) == saved_.kind && is_called(flaw.name, saved_.property);
  }

  void conclude(std::optional<Violation> replayed, const Candidate& candidate) {
    record(result_.verdict, context_.table.failed(candidate, as_witnessed(std::move(replayed))));
  }

  /// Is it the saved violation? That is then the result.
  bool reproduces(const Node& node, const Path& path, const Candidate& candidate) {
    std::optional<Violation> violation = validate(tracing_, path, candidate);
    if (!violation || !is_saved(violation->flaw)) return false;
    conclude(std::move(violation), candidate);
    result_.ending = Replay::Ending::Reproduced;
    result_.adapted = node.adapted;
    return true;
  }

  void remember(const Node& node, Candidate candidate) {
    candidate.depth = std::max<std::size_t>(path_to(node).size(), 1) - 1;
    context_.make_known(candidate);
    other_failure_.emplace(&node, std::move(candidate));
  }

  bool visit(const Node& node) {
    const StateChecker::Result seen = checker_.check(*model_, node.move.to);
    control_.count(node.parent == nullptr ? 0 : 1, 0);
    if (node.adapted == 0 && node.position > furthest_->position) furthest_ = &node;
    for (const Candidate& candidate : seen.candidates) {
      const PropertyTable::Entry& failed = context_.table[candidate.entry];
      const bool may_be = name_of(failed.flaw) == saved_.kind || candidate.entry < context_.table.deadlock();
      if (node.adapted == 0 && !other_failure_) remember(node, candidate);
      if (may_be && reproduces(node, path_to(node), candidate)) return true;
    }
    if (node.position < end_) branch(node, seen.next);
    return node.position == end_ && is_of_the_graph(saved_, context_.table) && reproduces_liveness(node);
  }

  void depart(const Node& node, std::size_t position, const Move& move, bool is_left_out = false) {
    open_.push_back(&nodes_.emplace_back(Node{position, node.adapted + 1, &node, move, is_left_out}));
  }

  /// A step may have arguments that only its successor tells.
  lts::StepDescription name_of_move(const State& from, const Move& move, const SavedRun::Step& wanted) const {
    const lts::StepDescription said = model_->name_step(from, move.step);
    const bool lacks_arguments = wanted.title.starts_with(to_string(said) + "(") && said.title.empty();
    return lacks_arguments ? model_->describe_step(from, move.step, move.to) : said;
  }

  void branch(const Node& node, const explorer::Expansion& next) {
    const SavedRun::Step& wanted = saved_.steps[node.position];
    std::vector<Move> exact;
    std::vector<Move> other_starts;
    std::set<std::string> instead;
    for (std::size_t i = 0; i < next.edges.size(); ++i) {
      const Move move{next.edges[i].step, lts::copy_of(next.successors[i])};
      const lts::StepDescription said = name_of_move(node.move.to, move, wanted);
      if (said.actor != wanted.actor) continue;
      if (instead.size() < most_choices) instead.insert(to_string(said));
      if (is_called(to_string(said), wanted.title)) {
        exact.push_back(move);
      } else if (node.position == 0) {
        other_starts.push_back(move);
      } else {
        if (is_called(said.rule, wanted.rule)) depart(node, node.position + 1, move);
        depart(node, node.position, move);
      }
    }
    if (&node == furthest_) result_.instead.assign(instead.begin(), instead.end());
    if (node.position > 0) depart(node, node.position + 1, node.move, true);
    follow(node, exact.empty() ? other_starts : exact);
  }

  /// The outcomes that are most like the saved state are the saved step. The next best are departures.
  void follow(const Node& node, std::span<const Move> outcomes) {
    std::multimap<std::size_t, const Move*, std::greater<>> by_likeness;
    for (const Move& move : outcomes)
      by_likeness.emplace(outcomes.size() > 1 ? saved_.likeness(node.position, model_->describe_state(move.to)) : 0,
                          &move);
    std::size_t rank = 0;
    for (const auto& [likeness, move] : by_likeness) {
      if (likeness == by_likeness.begin()->first) {
        open_.push_front(&nodes_.emplace_back(Node{node.position + 1, node.adapted, &node, *move}));
      } else if (++rank <= most_choices) {
        depart(node, node.position + 1, *move);
      }
    }
  }

  bool reproduces_liveness(const Node& node) {
    if (node.adapted > (saved_.loop ? most_adapted_in_a_lasso : 0) || node.move.to.empty()) return false;
    const Path path = path_to(node);
    const std::optional<Lasso> lasso = lasso_to(node, path);
    for (std::size_t entry = 0; entry < context_.system.properties().size(); ++entry) {
      const lts::Property& property = context_.system.properties()[entry];
      if (!is_called(property.name, saved_.property)) continue;
      const auto unmet = property.kind == Kind::Possible
                             ? out_of_reach(context_.system, entry, node.move.to, context_.options.max_memory, control_)
                             : std::nullopt;
      if (unmet && reproduces(node, path, {.kind = Candidate::Kind::Trap, .entry = entry, .instance = *unmet}))
        return true;
      if (lasso && property.kind == Kind::Temporal &&
          reproduces(node, {}, {.kind = Candidate::Kind::FairCycle, .entry = entry, .lasso = *lasso}))
        return true;
    }
    return false;
  }

  /// Returns the path as a lasso, unless it has a loop and does not end where that began.
  std::optional<Lasso> lasso_to(const Node& end, const Path& path) const {
    Lasso lasso;
    if (saved_.loop) {
      std::size_t loop = path.size() - 1;
      for (const Node* node = &end; node->position > *saved_.loop + 1; node = node->parent)
        loop -= takes_a_step(*node) ? 1 : 0;
      if (path[loop].to != path.back().to) return std::nullopt;
      lasso.loop = loop;
    }
    for (const Move& move : path) {
      if (!lasso.states.empty()) lasso.steps.push_back(move.step);
      lasso.states.push_back(move.to);
    }
    return lasso;
  }

  const CheckContext& context_;
  const SavedRun& saved_;
  explorer::Control& control_;
  TraceLimits limits_;
  Tracing tracing_;
  std::unique_ptr<explorer::Replayer> model_;
  StateChecker checker_;
  std::size_t end_;
  Replay result_;
  std::deque<Node> nodes_;
  std::deque<const Node*> open_;
  std::set<std::pair<std::size_t, State>> closed_;
  const Node* furthest_ = nullptr;                                  ///< the furthest node that needs no departure
  std::optional<std::pair<const Node*, Candidate>> other_failure_;  ///< the first failure that needs no departure
};

}  // namespace

Replay replay(const CheckContext& context, const SavedRun& saved) {
  if (checks_for(saved, PropertyTable(context.system, {})) && !checks_for(saved, context.table)) {
    const OptionNames& names = context.environment.names;
    throw explorer::Refusal("the trace is of a failure of " + (saved.property.empty() ? saved.kind : saved.property) +
                            ", which " + names.only + " or " + names.no_deadlock + " leaves out");
  }
  Replay result;
  explorer::on_threads(context.options.threads, [&](std::size_t /*threads*/) {
    context.until_unrefuted([&] { result = Follower(context, saved).run(); });
  });
  return result;
}

}  // namespace weft::properties
