#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "support/crashing.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::german;
using testing::HasSubstr;

class Checkpoint : public testing::Test {
 protected:
  std::string folder() const { return scratch_.path("saved"); }
  std::vector<std::string> command(std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"--checkpoint", folder()});
    return german(options);
  }
  json save_at_depth(int depth) const {
    const test::Weft::Result result = test::run_weft(command({"--max-depth", std::to_string(depth)}));
    EXPECT_EQ(result.exit_code, 3) << result.out << result.err;
    return json::parse(result.out);
  }

  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> contents;
    for (const fs::path& path : fs::directory_iterator(folder())) contents[path.filename()] = test::read_file(path);
    return contents;
  }
  void write(const std::string& name, const std::string& content) const { scratch_.write(name, content); }
  std::string path(const std::string& name) const { return scratch_.path(name); }

  /// It must leave the folder as it is.
  std::string refusal(const std::vector<std::string>& arguments) const {
    const auto before = files();
    const test::Weft::Result result = test::run_weft(arguments);
    EXPECT_EQ(result.exit_code, 2) << result.out << result.err;
    EXPECT_TRUE(files() == before);
    return json::parse(result.out)["errors"][0]["message"];
  }

 private:
  test::Scratch scratch_;
};

TEST_F(Checkpoint, OutlastsSigkillAtAnyMoment) {
  test::Crashes crashes(folder(), 1);
  int in_a_checkpoint = 0;
  for (int run = 0; run < 10; ++run) {
    const test::Weft weft(command({"--checkpoint-every", "2ms", "--threads", std::to_string(1 + (run % 3))}));
    crashes.await_moment(weft);
    kill(weft.pid(), SIGKILL);
    EXPECT_THAT(weft.finish().exit_code, testing::AnyOf(-SIGKILL, 0));
    in_a_checkpoint += crashes.is_half_written() ? 1 : 0;
  }
  EXPECT_GT(in_a_checkpoint, 0);
  EXPECT_GT(test::expect_all_of_german(test::run_weft(command()))["storage"]["resumed"], 0);
}

TEST_F(Checkpoint, IsWrittenOnASignalWithAllTheWorkSoFar) {
  write("endless.m", "var n: 0..4000000000; startstate n := 0 end; ruleset i: 1..900 do rule n := n + i end end");
  const std::vector<std::string> arguments{"check", path("endless.m"), "--checkpoint", folder(), "--json"};
  test::Crashes crashes(folder(), 1);
  std::uint64_t saved = 0;
  for (const int signal : {SIGINT, SIGTERM}) {
    std::vector<std::string> often = arguments;
    often.insert(often.end(), {"--checkpoint-every", "50ms"});
    const test::Weft weft(often);
    crashes.await_moment(weft);
    kill(weft.pid(), signal);
    const json answer = json::parse(weft.finish().out);
    EXPECT_EQ(answer["limit"], "interrupt");
    EXPECT_EQ(answer["storage"].value("resumed", 0), saved);
    saved = answer["storage"]["saved"];
    EXPECT_EQ(answer["states"], saved);
  }
}

TEST_F(Checkpoint, IsWrittenWhenMemoryRunsOutAndResumedWithMoreOrOnDisk) {
  const json answer = json::parse(test::run_weft(command({"--max-memory", "12M"})).out);
  EXPECT_EQ(answer["limit"], "memory");
  EXPECT_GT(answer["storage"]["saved"], 100'000);
  const auto saved = files();
  EXPECT_EQ(json::parse(test::run_weft(command({"--max-memory", "1M"})).out)["limit"], "memory");
  EXPECT_TRUE(files() == saved);
  const json rest =
      test::expect_all_of_german(test::run_weft(command({"--max-memory", "4M", "--spill", path("spill")})));
  EXPECT_EQ(rest["storage"]["resumed"], answer["storage"]["saved"]);
}

TEST_F(Checkpoint, OfAnotherModelOrOtherSettingsIsRefused) {
  save_at_depth(9);
  EXPECT_THAT(refusal(command({"--no-deadlock"})), HasSubstr("was made with --no-deadlock off, not on"));
  EXPECT_THAT(refusal(command({"-DNODES=3"})), HasSubstr("was made with -D NODES=4, not NODES=4 NODES=3"));
  EXPECT_THAT(refusal(command({"--property", "fresh_data"})), HasSubstr("--property (all), not fresh_data"));
  EXPECT_THAT(refusal(command({"--por", "off"})), HasSubstr("--por auto, not off"));
  EXPECT_THAT(refusal(command({"--stuck"})), HasSubstr("--stuck off, not on"));
  EXPECT_THAT(refusal(command({"--all"})), HasSubstr("--all"));
  EXPECT_THAT(refusal(command({"--loop-limit", "5"})), HasSubstr("--loop-limit"));
  std::vector<std::string> other = command();
  other[3] = "--symmetry=on";
  EXPECT_THAT(refusal(other), HasSubstr("--symmetry off, not on"));

  other = command();
  other[1] = path("moved.m");
  const std::string model = test::read_file(WEFT_ROOT "/bench/german.m");
  write("moved.m", model + "invariant true;\n");
  EXPECT_THAT(refusal(other), HasSubstr("is of another model; to start afresh, remove it"));
  write("moved.m", model);
  EXPECT_GT(test::expect_all_of_german(test::run_weft(other))["storage"]["resumed"], 0);
}

TEST_F(Checkpoint, ThatIsDamagedIsRefused) {
  save_at_depth(9);
  for (const auto& [name, content] : files()) {
    std::string flipped = content;
    flipped[content.size() * 2 / 3] ^= 1;
    for (const std::string& damaged : {flipped, content.substr(0, content.size() / 2), std::string()}) {
      write("saved/" + name, damaged);
      EXPECT_THAT(refusal(command()), HasSubstr("is damaged")) << name;
    }
    fs::remove(path("saved/" + name));
    EXPECT_THAT(refusal(command()), HasSubstr(name + " is missing"));
    write("saved/" + name, content);
  }
  write("saved/weft-checkpoint.json", R"({"format": 3})");
  EXPECT_THAT(refusal(command()), HasSubstr("has format 3"));
}

TEST_F(Checkpoint, StaysAsItWasOnAFullDiskAndLeavesOtherFilesAlone) {
  save_at_depth(9);
  write("saved/notes.txt", "mine");
  const auto before = files();
  const test::Weft::Result result =
      test::Weft(command({"--max-depth", "16"}), WEFT_ROOT, "", {"prlimit", "--fsize=20000"}).finish();
  EXPECT_THAT(result.err, HasSubstr("File too large; the checkpoint stays as it was"));
  EXPECT_THAT(json::parse(result.out)["storage"]["troubles"][0], HasSubstr("cannot write to"));
  EXPECT_TRUE(files() == before);
  save_at_depth(12);
  EXPECT_EQ(files()["notes.txt"], "mine");
}

TEST_F(Checkpoint, IsForOneRunAtATimeAndOneSearchWithoutAGraph) {
  const test::Weft first({"check", "bench/german.m", "--symmetry=off", "--threads=1", "--checkpoint", folder()});
  while (first.is_running() && !fs::exists(path("saved/weft-checkpoint.json"))) std::this_thread::yield();
  EXPECT_THAT(refusal(command()), HasSubstr("is in use by another weft"));
  kill(first.pid(), SIGKILL);
  first.finish();
  EXPECT_THAT(refusal(command({"-DNODES=2..3"})), HasSubstr("no -D can be a range"));
  EXPECT_THAT(refusal({"check", "dining_philosophers", "--checkpoint", folder(), "--json"}),
              HasSubstr("is a liveness property"));
  EXPECT_THAT(refusal(german({"--checkpoint", path("saved/weft-checkpoint.json/x")})), HasSubstr("cannot make"));
}

/// Each was written by a release, and must never be made again: a later one has to resume it as it is, or
/// else say that it lowers the model in another way.
TEST_F(Checkpoint, OfEveryReleasedFormatIsResumed) {
  int samples = 0;
  for (const fs::path& sample : fs::directory_iterator(WEFT_ROOT "/tests/checkpoints")) {
    if (!fs::is_directory(sample) || !sample.has_extension()) continue;
    ++samples;
    fs::remove_all(folder());
    fs::copy(sample, folder());
    const std::string name = sample.filename();
    std::vector<std::string> arguments{"check", sample.parent_path() / name.substr(name.find('-') + 1), "--all",
                                       "--json"};
    json whole = json::parse(test::run_weft(arguments).out);
    arguments.insert(arguments.end(), {"--checkpoint", folder()});
    const test::Weft::Result result = test::run_weft(arguments);
    json rest = json::parse(result.out);
    const bool restarted = rest["storage"].value("restarted", false);
    EXPECT_NE(restarted, rest["storage"].contains("resumed")) << name;
    EXPECT_EQ(restarted, result.err.find("searching afresh") != std::string::npos) << name;
    // What Murphi means is settled, and format 1 goes by the states.
    EXPECT_FALSE(restarted && name == "1-tokens.m");
    for (const char* key : {"storage", "seconds", "engine"}) whole[key] = rest[key] = nullptr;
    EXPECT_EQ(rest, whole) << name;
  }
  EXPECT_EQ(samples, 6);
}

}  // namespace
}  // namespace weft::cli
