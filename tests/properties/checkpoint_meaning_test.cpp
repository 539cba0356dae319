// A checkpoint of the same text, which has since come to mean something else, is never resumed in silence.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "lang/ir/print.h"
#include "support/checking.h"
#include "support/commands.h"
#include "support/graph_system.h"
#include "support/thread_communicator.h"

namespace weft::properties {
namespace {

namespace fs = std::filesystem;

class CheckpointMeaning : public testing::Test {
 protected:
  static std::string tokens() { return test::read_file(WEFT_ROOT "/tests/checkpoints/tokens.m"); }

  void copy_sample(const std::string& name) const {
    fs::remove_all(folder());
    fs::copy(WEFT_ROOT "/tests/checkpoints/" + name, folder());
  }
  std::string folder() const { return scratch_.path("saved"); }
  nlohmann::json manifest() const { return nlohmann::json::parse(test::read_file(folder() + "/weft-checkpoint.json")); }

  /// A model's text stands for what a mended weft would make of the saved one.
  Verdict resume(const std::string& text, CheckOptions options = {}, std::size_t ranks = 1) {
    const auto model = test::read_murphi(text);
    options.threads = 2;
    options.all = true;
    options.por = Por::Auto;
    options.scale = {
        .checkpoint = folder(), .identity = manifest()["content"]["identity"], .meaning = ir::print(*model)};
    options.scale.identity.erase("state layout");
    warnings_.clear();
    Verdict first;
    test::ThreadCommunicator::launch(ranks, [&](explorer::Communicator& comm) {
      Environment environment{&comm};
      if (comm.rank() == 0) environment.warn = [&](const std::string& message) { warnings_.push_back(message); };
      lang::ModelSystem system(*model, {.engine = lang::EngineChoice::Interpret});
      explorer::Control control;
      Verdict verdict = check(system, options, control, environment);
      if (comm.rank() == 0) first = std::move(verdict);
    });
    return first;
  }

  static std::string standings(const Verdict& verdict) {
    return nlohmann::json::parse(test::full_answer(verdict))["properties"].dump();
  }

  void expect_afresh(const std::string& text, std::size_t ranks = 1) {
    SCOPED_TRACE(text);
    const nlohmann::json before = manifest();
    const Verdict verdict = resume(text, {}, ranks);
    EXPECT_TRUE(verdict.storage.restarted);
    EXPECT_EQ(verdict.storage.resumed, 0);
    EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("another meaning; searching afresh")));
    EXPECT_EQ(manifest(), before);
    const auto model = test::read_murphi(text);
    lang::ModelSystem system(*model, {});
    explorer::Control control;
    EXPECT_EQ(standings(verdict), standings(check(system, {.all = true}, control)));
  }

  /// The sample's evidence against symmetry has positions in the text, so those before "look" must stay.
  static std::vector<std::string> other_meanings() {
    const auto with = [](const std::string& from, const std::string& to) { return test::replaced(tokens(), from, to); };
    return {with("held[n] := 0", "held[n] := 1"), with("\"take\" held[n] < 3", "\"take\" held[n] < 2"),
            // The next four have the same states, with more transitions, one more failure, or one fewer.
            with("false ==> undefine", "true ==> undefine"), with("false ==> undefine last", "true ==> error \"new\""),
            with("< 2 \"early\"", "< 3 \"early\""), with("held[n] < 3 end;\ncover", "held[n] < 4 end;\ncover"),
            with("last: Node;", "last,b:Node;"), tokens() + "rule false ==> undefine last end;",
            tokens() + "invariant true;"};
  }

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  test::Scratch scratch_;
  std::vector<std::string> warnings_;
};

TEST_F(CheckpointMeaning, OfFormat1IsCheckedOnceAndThenRecorded) {
  for (const std::size_t ranks : {1, 3}) {
    copy_sample("1-tokens.m");
    EXPECT_EQ(resume(tokens(), {.max_depth = 3}, ranks).storage.resumed, 0);
    EXPECT_EQ(manifest()["format"], 1);
    EXPECT_EQ(resume(tokens(), {}, ranks).storage.resumed, 517);
    EXPECT_EQ(manifest()["format"], 2);
    EXPECT_GE(resume(tokens()).storage.resumed, 517);
    EXPECT_THAT(warnings(), testing::IsEmpty());
  }
}

TEST_F(CheckpointMeaning, ThatHasChangedIsSeenInFormat1) {
  copy_sample("1-tokens.m");
  for (const std::string& text : other_meanings()) {
    expect_afresh(text);
    expect_afresh(text, 2);
  }
}

TEST_F(CheckpointMeaning, ThatHasChangedIsSeenInFormat2) {
  copy_sample("1-tokens.m");
  resume(tokens());
  for (const std::string& text : other_meanings()) expect_afresh(text);
}

TEST_F(CheckpointMeaning, IsReplacedOnceTheNewSearchIsSaved) {
  copy_sample("1-tokens.m");
  const std::string text = other_meanings().front();
  const Verdict saved = resume(text, {.max_depth = 3});
  EXPECT_EQ(saved.storage.saved, saved.counts.states);
  EXPECT_FALSE(fs::exists(folder() + "/weft-1-0-0.states"));
  const Verdict rest = resume(text);
  EXPECT_EQ(rest.storage.resumed, saved.counts.states);
  EXPECT_FALSE(rest.storage.restarted);
}

/// No front end has a say in this System, so every later release must resume its sample.
TEST_F(CheckpointMeaning, OfASystemInCppIsResumedFromFormat2) {
  test::GraphSystem ring;
  for (test::GraphSystem::Vertex vertex = 0; vertex < 20; ++vertex) ring.successors.push_back({(vertex + 1) % 20});
  ring.failing = {3};
  ring.add(lts::Property::Kind::Invariant, {5});
  ring.add(lts::Property::Kind::Reachable, {2});
  ring.add(lts::Property::Kind::Invariant, {});
  CheckOptions options{.threads = 1, .all = true};
  explorer::Control once;
  const Verdict whole = check(ring, options, once);

  copy_sample("2-ring");
  options.scale = {.checkpoint = folder(), .identity = {{"model", "ring"}}, .meaning = "20 vertices"};
  explorer::Control again;
  Verdict rest = check(ring, options, again);
  EXPECT_EQ(std::exchange(rest.storage, {}).resumed, 10);
  EXPECT_EQ(test::full_answer(rest), test::full_answer(whole));
}

}  // namespace
}  // namespace weft::properties
