// However its states are kept, and however often it is broken off, a search must answer as a plain one does.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <limits>

#include "support/checking.h"
#include "support/interrupted_system.h"
#include "support/process.h"
#include "support/random.h"
#include "support/random_murphi.h"
#include "support/random_weft.h"
#include "support/thread_communicator.h"

namespace weft::properties {
namespace {

constexpr std::int64_t uninterrupted = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t largest_model = 1500;

struct Way {
  std::size_t ranks = 1;
  std::int64_t interrupt_after = uninterrupted;  ///< states expanded on the last rank
};

/// Rank 0's verdict.
Verdict check_on_ranks(const ir::Model& model, bool symmetry, const CheckOptions& options, Way way = {}) {
  Verdict first;
  test::ThreadCommunicator::launch(way.ranks, [&](explorer::Communicator& comm) {
    lang::ModelSystem real(model, {lang::EngineChoice::Interpret, symmetry});
    explorer::Control control;
    test::InterruptedSystem system(real, control, comm.rank() + 1 == way.ranks ? way.interrupt_after : uninterrupted);
    Verdict verdict = check(system, options, control, {&comm});
    if (comm.rank() == 0) first = std::move(verdict);
  });
  return first;
}

std::string answer_of(Verdict verdict) {
  verdict.storage = {};
  std::string answer = test::full_answer(verdict);
  for (const RuleCount& rule : verdict.statistics.rules) answer += fmt::format("{} {}\n", rule.name, rule.steps);
  return answer;
}

/// For all of the model's properties that need no graph.
CheckOptions random_options(const ir::Model& model) {
  CheckOptions options{.threads = 1, .deadlock = test::one_in(4), .all = test::one_in(2), .statistics = Detail::Rules};
  const lang::ModelSystem system(model, {});
  options.only = PropertyTable(system, {}).checkable_names();
  for (const lts::Property& property : system.properties()) {
    if (!property.needs_graph()) continue;
    std::erase(options.only, property.name);
    std::erase(options.only, name_of_check(property.flaw));
  }
  return options;
}

void vary_storage(const ir::Model& model, CheckOptions& options, const test::Scratch& scratch) {
  using explorer::Compression;
  options.threads = test::between(1, 3);
  options.scale.compression = test::one_of({Compression::Off, Compression::Auto, Compression::On});
  options.max_memory = test::one_of({0, 1, 1, 3}) * (12'000 + (400 * model.width()));
  options.scale.spill = scratch.path("spill");
}

/// More states than a random model has by itself, and wider ones.
std::unique_ptr<const ir::Model> random_model() {
  const std::string text = test::random_murphi() + R"(
    var dial: array [0..1] of record value: 0..4; padding: 0..4611686018427387904 end;
    ruleset i: 0..1 do
      rule isundefined(dial[i].value) ==> dial[i].value := 0 end;
      rule !isundefined(dial[i].value) & dial[i].value < 4 ==> dial[i].value := dial[i].value + 1 end;
    end)";
  RC_LOG(text);
  auto model = test::read_murphi(text);
  RC_PRE(test::reachable_states(*model, largest_model).size() < largest_model);
  return model;
}

RC_GTEST_PROP(Scale, CompressionSpillingAndRanksChangeNoAnswer, ()) {
  const auto model = random_model();
  const bool symmetry = test::one_in(2);
  CheckOptions options = random_options(*model);
  const Verdict plain = check_on_ranks(*model, symmetry, options);

  const test::Scratch scratch;
  vary_storage(*model, options, scratch);
  const Verdict other = check_on_ranks(*model, symmetry, options, {.ranks = test::one_of({1U, 1U, 2U, 3U})});
  // In so little memory, even the list of the levels may not fit.
  RC_PRE(other.limit != explorer::Limit::Memory);
  RC_TAG(other.storage.compressed, other.storage.spilled);
  RC_ASSERT(answer_of(other) == answer_of(plain));
}

/// Stops it in all the ways there are, and then lets it end.
Verdict check_in_pieces(const ir::Model& model, bool symmetry, CheckOptions options, std::int64_t states, bool varies) {
  const test::Scratch scratch;
  options.scale.checkpoint = scratch.path("checkpoint");
  const auto random_ranks = [&] { return test::one_of<std::size_t>({1, 1, 2, 3}); };
  for (int piece = test::between(1, 2); piece > 0; --piece) {
    CheckOptions cut_short = options;
    if (varies) vary_storage(model, cut_short, scratch);
    if (varies && test::one_in(3)) cut_short.scale.spill.clear();
    if (varies && test::one_in(5)) cut_short.max_depth = test::between(0, 8);
    check_on_ranks(model, symmetry, cut_short, {random_ranks(), test::between(0, static_cast<int>(states / 2))});
  }
  if (varies) vary_storage(model, options, scratch);
  options.threads = test::between(1, 3);
  return check_on_ranks(model, symmetry, options, {random_ranks()});
}

RC_GTEST_PROP(Scale, ASearchInPiecesAnswersAsOneInOne, ()) {
  const auto model = random_model();
  const bool symmetry = test::one_in(2);
  const CheckOptions options = random_options(*model);
  const Verdict whole = check_on_ranks(*model, symmetry, options);
  const Verdict pieced =
      check_in_pieces(*model, symmetry, options, static_cast<std::int64_t>(whole.counts.states), true);
  RC_PRE(pieced.limit != explorer::Limit::Memory);
  RC_TAG(pieced.storage.resumed > 0, pieced.storage.spilled);
  RC_ASSERT(answer_of(pieced) == answer_of(whole));
}

RC_GTEST_PROP(Scale, AReducedSearchInPiecesAnswersAsOneInOne, ()) {
  const std::string text = test::one_in(2) ? test::random_nodes() : test::random_threads();
  RC_LOG(text);
  const auto model = test::read_weft(text);
  RC_PRE(test::reachable_states(*model, largest_model).size() < largest_model);
  CheckOptions options = random_options(*model);
  options.por = Por::On;
  const Verdict whole = check_on_ranks(*model, true, options);
  // The scout expands states too.
  const Verdict pieced =
      check_in_pieces(*model, true, options, 8 * static_cast<std::int64_t>(whole.counts.states), false);
  RC_TAG(pieced.storage.resumed > 0);
  RC_ASSERT(answer_of(pieced) == answer_of(whole));
}

}  // namespace
}  // namespace weft::properties
