// No output destroys anything.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <pugixml.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iterator>

#include "support/commands.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class Outputs : public test::Commands {
 protected:
  struct Writer {
    std::string file;  ///< tests/outputs/ has one as release 0.1.0 wrote it; of the page, only the beginning
    int exit_code = 0;
    std::vector<std::string> command;

    std::vector<std::string> to(const std::string& path) const {
      std::vector<std::string> arguments = command;
      arguments.push_back(path);
      return arguments;
    }
  };

  static std::vector<Writer> writers() {
    const std::string examples = WEFT_ROOT "/examples/";
    std::vector<Writer> all{{"page.html", 1, {"check", "m.weft", "--report"}},
                            {"page.html", 0, {"graph", "m.weft", "--no-deadlock", "--report"}},
                            {"page.html", 0, {"litmus", examples + "litmus/SB.litmus", "--report"}},
                            {"page.html", 0, {"schedule", examples + "schedule/must_idle.dot", "-m", "2", "--report"}},
                            {"page.html", 0, {"cache", examples + "cache/conflict.din", "--report"}},
                            {"page.html", 0, {"pipeline", examples + "pipeline/load_use.s", "--report"}},
                            {"page.html", 0, {"topology", "line:3", "--report"}},
                            {"junit.xml", 1, {"test", "m.weft", "--junit"}},
                            {"dependencies.dot", 0, {"topology", "line:3", "--routing", "shortest", "--dependencies"}},
                            {"code.s", 0, {"pipeline", examples + "pipeline/load_use.s", "--optimize", "-o"}}};
    for (const std::string suffix : {"json", "svg", "mmd", "md", "log"})
      all.push_back({"trace." + suffix, 1, {"check", "m.weft", "--trace"}});
    return all;
  }

  static std::string released(const std::string& file) { return test::read_file(WEFT_ROOT "/tests/outputs/" + file); }

  test::Weft::Result in_shell(const std::string& script, const std::vector<std::string>& arguments) const {
    return test::Weft(arguments, folder, "", {"sh", "-c", script}).finish();
  }

  std::ptrdiff_t count_files() const { return std::distance(fs::recursive_directory_iterator(folder), {}); }

  fs::path folder = fs::path(write("m.weft", "var n: 0..1\nrule up when n < 1 { n += 1 }\n")).parent_path();
};

TEST_F(Outputs, ReplaceNoFileOfAnotherKind) {
  const std::map<std::string, std::string> others{
      {"page.html", "<!doctype html>\n<title>Home</title>\n"},
      {"junit.xml", "<?xml version=\"1.0\"?>\n<project/>\n"},
      {"dependencies.dot", "digraph dependencies {\n  a -> b\n}\n"},
      {"code.s", "movl %eax, %ebx\n"},
      {"trace.json", "{\"name\": \"package\"}\n"},
      {"trace.svg", "<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\"/>\n"},
      {"trace.mmd", "sequenceDiagram\n  Alice->>Bob: hello\n"},
      {"trace.md", released("trace.md") + "\nMy notes on this.\n"},
      {"trace.log", "started\n"}};
  for (const Writer& writer : writers()) {
    for (const std::string& content : {others.at(writer.file), std::string("# Read me\n")}) {
      write(writer.file, content);
      EXPECT_THAT(refusal(writer.to(writer.file)), HasSubstr("would replace this file")) << writer.file;
      EXPECT_EQ(read(writer.file), content);
    }
  }
  write("kept.json", released("trace.json"));
  EXPECT_THAT(refusal({"test", "m.weft", "--junit", "kept.json"}), HasSubstr("not a JUnit file"));
}

TEST_F(Outputs, ReplaceTheirOwnKindAndEmptyFiles) {
  for (const Writer& writer : writers()) {
    for (const std::string& content : {released(writer.file) + "\n\n\n", std::string()}) {
      write(writer.file, content);
      run(writer.exit_code, writer.to(writer.file));
      EXPECT_NE(read(writer.file), content) << writer.file;
    }
    run(writer.exit_code, writer.to(writer.file));
  }
}

TEST_F(Outputs, ReplaceNoInputUnderAnyName) {
  const std::string code = write("a.s", "add r1,r2,r3\n");
  fs::create_symlink("a.s", folder / "soft.s");
  fs::create_hard_link(code, folder / "hard.s");
  for (const std::string name : {"./a.s", "soft.s", "hard.s"})
    EXPECT_THAT(refusal({"pipeline", "a.s", "--optimize", "-o", name}), HasSubstr("already uses"));
  fs::create_symlink("t.svg", folder / "dangling");
  EXPECT_THAT(refusal({"check", "m.weft", "--trace", "t.svg", "--report", "dangling"}), HasSubstr("already uses"));
}

TEST_F(Outputs, ThatDoNotFitLeaveTheOldFile) {
  // Only files are limited, so what is printed goes through a pipe.
  const std::string without_room = R"((ulimit -f 0; "$0" "$@") 2>&1 | cat)";
  for (const Writer& writer : writers()) {
    write(writer.file, released(writer.file));
    const std::ptrdiff_t files = count_files();
    EXPECT_THAT(in_shell(without_room, writer.to(writer.file)).out, HasSubstr("cannot write the file"));
    EXPECT_EQ(read(writer.file), released(writer.file));
    EXPECT_EQ(count_files(), files);
  }
  const std::ptrdiff_t files = count_files();
  EXPECT_THAT(in_shell(without_room, {"new", "lock"}).out, HasSubstr("cannot write the file"));
  EXPECT_EQ(count_files(), files);
  run(0, {"new", "lock"});
  EXPECT_EQ(count_files(), files + 1);
}

TEST_F(Outputs, KeepLinksAndPermissions) {
  fs::create_directory(folder / "far");
  fs::create_symlink("far/page.html", folder / "link.html");
  in_shell(R"(umask 027; exec "$0" "$@")", {"check", "m.weft", "--report", "link.html"});
  EXPECT_EQ(fs::status(folder / "far/page.html").permissions(), fs::perms{0640});
  write("far/page.html", "");
  fs::permissions(folder / "far/page.html", fs::perms{0604});
  run(1, {"check", "m.weft", "--report", "link.html"});
  EXPECT_TRUE(fs::is_symlink(folder / "link.html"));
  EXPECT_THAT(read("far/page.html"), StartsWith("<!doctype"));
  EXPECT_EQ(fs::status(folder / "far/page.html").permissions(), fs::perms{0604});
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "loop"}), HasSubstr("symbolic links"));
}

TEST_F(Outputs, GoToStreamsAndPipes) {
  const Writer writer{.command = {"topology", "line:3", "--routing", "shortest", "--dependencies"}};
  const std::string graph = released("dependencies.dot");
  for (const std::string name : {"-", "/dev/stdout"}) {
    EXPECT_THAT(run(0, writer.to(name)).out, testing::AllOf(StartsWith(graph), HasSubstr("line:3")));
    write("log", "earlier\n");
    in_shell(R"(exec "$0" "$@" >>log)", writer.to(name));
    EXPECT_THAT(read("log"), StartsWith("earlier\n" + graph));
  }
  EXPECT_FALSE(fs::exists(folder / "-"));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(in_shell(R"("$0" "$@" >/dev/null & cat pipe)", writer.to("pipe")).out, graph);
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST_F(Outputs, OfAnInterruptedTestAreWritten) {
  const auto errors = [&](const test::Weft& weft) {
    EXPECT_EQ(weft.finish().exit_code, 3);
    pugi::xml_document document;
    document.load_string(read("r.xml").c_str());
    fs::remove(folder / "r.xml");
    return document.child("testsuites").attribute("errors").as_int();
  };
  write("large.weft", "var bits: [0..59]bool\nrule flip(i: 0..59) { bits[i] = not bits[i] }\n");
  const test::Weft searching({"test", "large.weft", "m.weft", "--junit", "r.xml"}, folder);
  searching.interrupt();
  EXPECT_EQ(errors(searching), 1);

  // Opening the pipe waits until weft reads its model from it, and then no search is under way.
  ASSERT_EQ(mkfifo((folder / "slow.weft").c_str(), 0600), 0);
  for (const int signal : {SIGINT, SIGTERM}) {
    const test::Weft reading({"test", "slow.weft", "--junit", "r.xml"}, folder);
    const int pipe = open((folder / "slow.weft").c_str(), O_WRONLY);
    kill(reading.pid(), signal);
    EXPECT_EQ(errors(reading), 1);
    close(pipe);
  }
}

}  // namespace
}  // namespace weft::cli
