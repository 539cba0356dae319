#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using New = test::Commands;

TEST_F(New, WritesAStarterThatVerifies) {
  EXPECT_EQ(answer(0, {"new", "lock"})["files"], json::array({"lock.weft"}));
  EXPECT_EQ(answer(0, {"check", "lock.weft"})["verdict"], "verified");
  EXPECT_THAT(run(0, {"test", "lock.weft"}).out, HasSubstr("violated one_holder"));
  EXPECT_THAT(refusal({"check", "lock"}), HasSubstr("did you mean 'lock.weft'?"));
}

TEST_F(New, CopiesTheModelOfThatNameAndWarnsIfTheOriginalIsChecked) {
  run(0, {"new", "peterson.weft"});
  EXPECT_EQ(read("peterson.weft"), test::read_file(WEFT_ROOT "/models/threads/peterson.weft"));
  EXPECT_THAT(run(0, {"check", "peterson"}).err, HasSubstr("the library's model is used"));
  EXPECT_EQ(run(0, {"check", "peterson.weft"}).err, "");
}

TEST_F(New, CopiesThatShareAFolderRunAsTheirOriginals) {
  const auto first_steps = [&](const std::string& model) {
    json graph = json::parse(test::run_weft({"graph", model, "--max-states", "5", "--json"}).out);
    return graph.at("nodes");
  };
  const std::filesystem::path folder = std::filesystem::path(write("notes", "")).parent_path();
  const json library = answer(0, {"list"})["models"];
  for (const json& model : library) {
    if (test::read_file(model.at("file")).find("\nimport ") == std::string::npos) continue;
    const std::string name = model.at("model");
    run(0, {"new", "my_" + name, "--from", name});
    EXPECT_EQ(first_steps(folder / ("my_" + name + ".weft")), first_steps(name)) << name;
  }
  EXPECT_THAT(read("my_moesi.weft"), HasSubstr("import \"parts/mosi.weft\""));
}

TEST_F(New, NeverOverwrites) {
  const std::filesystem::path folder = std::filesystem::path(write("lock.weft", "mine")).parent_path();
  EXPECT_THAT(refusal({"new", "lock"}), HasSubstr("exists"));
  EXPECT_EQ(read("lock.weft"), "mine");

  std::filesystem::create_symlink("elsewhere", folder / "link.weft");
  EXPECT_THAT(refusal({"new", "link"}), HasSubstr("exists"));

  run(0, {"new", "msi"});
  write("parts/bus.weft", "mine");
  EXPECT_THAT(refusal({"new", "mosi"}), HasSubstr("differs"));
  EXPECT_EQ(read("parts/bus.weft"), "mine");
  EXPECT_FALSE(std::filesystem::exists(folder / "mosi.weft") || std::filesystem::exists(folder / "parts/msi.weft"));
}

TEST_F(New, RefusesWhatItCannotWrite) {
  EXPECT_THAT(refusal({"new", "mine", "--from", "paxo"}), HasSubstr("did you mean 'paxos'?"));
  EXPECT_THAT(refusal({"new", "missing/mine"}), HasSubstr("cannot write"));
  for (const std::string name : {"", ".", "folder/", "lock.m"})
    EXPECT_THAT(refusal({"new", name}), HasSubstr("no name"));
}

}  // namespace
}  // namespace weft::cli
