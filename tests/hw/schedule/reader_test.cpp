#include "hw/schedule/reader.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "support/refusal.h"

namespace weft::hw::schedule {
namespace {

using testing::StartsWith;

/// The tasks and edges, or the error with its place.
std::string read(const std::string& path, const std::string& text) {
  std::string result;
  const std::string refusal = test::refusal_of([&] {
    const TaskFile file = read_task_file(Source(path, text));
    for (Task task = 0; task < file.graph.size(); ++task)
      result += fmt::format("{}={} ", file.names[task], file.graph.duration(task));
    for (const auto& [from, to, delay] : file.graph.edges())
      result += fmt::format("{}>{}={} ", file.names[from], file.names[to], delay);
    for (const Diagnostic& warning : file.warnings)
      result += fmt::format("warning {}:{}", warning.line, warning.column);
  });
  return refusal == "accepted" ? result : refusal;
}

std::string dot(const std::string& body) { return read("g.dot", "digraph g {\n" + body + "\n}"); }
std::string stg(const std::string& text) { return read("g.stg", text); }

TEST(DotReader, KeepsTheOrderOfDeclaration) {
  EXPECT_EQ(dot("a -> 10 [Weight=4]; z [Weight=1]; 10 [Weight=2]; 9 [Weight=0]; a [Weight=3]"),
            "z=1 10=2 9=0 a=3 a>10=4 ");
}

TEST(DotReader, ReadsWhatGraphvizDoes) {
  EXPECT_EQ(dot("node [Weight=2 shape=box] edge [Weight=1; color=red] a -> {b c} -> d:n"),
            "a=2 b=2 c=2 d=2 a>b=1 a>c=1 b>d=1 c>d=1 ");
  EXPECT_EQ(dot(R"(graph ["Total length"=7]; rankdir=LR; "a \"b\"" ["Weight"="3", label=<<b>x</b>>]; é [Weight=1.0])"),
            "a \"b\"=3 é=1 ");
  EXPECT_EQ(dot("subgraph s { node [Weight=5] a } /* x [Weight=1] */ // y\n# z\nb [Weight=1][color=red] a -> b a -> b"),
            "a=5 b=1 a>b=0 ");
  EXPECT_EQ(read("g", "\xef\xbb\xbfstrict DiGraph {\r\n\ta [Weight=1]\r\n}"), "a=1 ");
}

TEST(DotReader, WarnsIfOnlySomeEdgesHaveAWeight) {
  EXPECT_EQ(dot("node [Weight=1]\na -> b [Weight=2]\nb -> c"), "a=1 b=1 c=1 a>b=2 b>c=0 warning 4:1");
}

TEST(DotReader, WarnsOfAWeightInLowerCaseThatADefaultHides) {
  EXPECT_EQ(dot("node [Weight=1] a [weight=7]"), "a=1 warning 2:27");
  EXPECT_EQ(dot("a [Weight=7, weight=7]"), "a=7 ");
}

TEST(DotReader, OpensASubgraphAgainWithinItsParent) {
  EXPECT_EQ(dot("node [Weight=1] subgraph s {a} subgraph s {b} -> c"), "a=1 b=1 c=1 a>c=0 b>c=0 ");
  EXPECT_EQ(dot("node [Weight=1] { subgraph s {a} } subgraph s {b} -> c"), "a=1 b=1 c=1 b>c=0 ");
  EXPECT_EQ(dot("node [Weight=1] subgraph s {a -> b} subgraph s {} -> c"), "a=1 b=1 c=1 a>b=0 a>c=0 b>c=0 ");
  EXPECT_EQ(dot("node [Weight=1] subgraph s {a} node [Weight=4] subgraph s {c} a -> c"), "a=1 c=4 a>c=0 ");
  EXPECT_EQ(dot("subgraph s {node [Weight=2] a} node [Weight=4] subgraph s {b} c"), "a=2 b=2 c=4 ");
}

TEST(DotReader, ReadsListsSumsAndEmptyValues) {
  EXPECT_EQ(dot("node [Weight=2] a -> {b, c}"), "a=2 b=2 c=2 a>b=0 a>c=0 ");
  EXPECT_EQ(dot("\"%a\", \"b\\\r\nc\" [Weight=\"1\" + \"2\"]"), "%a=12 bc=12 ");
  EXPECT_EQ(dot("node [Weight=1] edge [Weight=3] a -> b a -> c [Weight=\"\"]"), "a=1 b=1 c=1 a>b=3 a>c=0 warning 2:40");
}

TEST(DotReader, LetsAStrictGraphChangeAnEdge) {
  EXPECT_EQ(read("g.dot", "strict digraph { node [Weight=1] a -> b [Weight=2] a -> b [Weight=5] }"), "a=1 b=1 a>b=5 ");
}

TEST(DotReader, KeepsItsPlaceAfterALongLabel) {
  std::string label;
  for (int i = 0; i < 10'000; ++i) label += "a b\n";
  EXPECT_EQ(dot("a [label=\"" + label + "\" Weight=1]\nb [Weight=-1]"), "10003:11: a duration cannot be negative");
}

TEST(DotReader, NamesABadWeightWithItsPlace) {
  EXPECT_EQ(dot("a [Weight=-3]"), "2:11: a duration cannot be negative");
  EXPECT_EQ(dot("node [Weight=1]\na -> b [Weight=2.5]"), "3:16: a delay must be a whole number, not '2.5'");
  EXPECT_EQ(dot("a [Weight=99999999999999999999]"), "2:11: a duration cannot be more than 1000000000");
  EXPECT_EQ(dot("a [Weight=1,000]"), "2:16: unexpected ']'");
  EXPECT_EQ(dot("node [Weight=1] a -> b [weight=2]"), "2:32: a delay is written 'Weight', with one capital");
  EXPECT_EQ(dot("a [Weight=1]\n b [color=red]"), "3:2: task 'b' has no duration; give it one, as in [Weight=3]");
  EXPECT_EQ(dot("node [Weight=1] a -> b [Weight=1]\na -> b [Weight=2]"),
            "3:1: this edge has the delay 2 here, and 1 on line 2");
}

TEST(DotReader, NamesADanglingEdgeAndACycle) {
  EXPECT_EQ(dot("load [Weight=1]; b [Weight=1]\nlaod -> b"),
            "3:1: no task 'laod' is declared with a Weight; did you mean 'load'?");
  EXPECT_EQ(dot("node [Weight=1] d; c -> d\na -> b\nb -> c\nc -> a"), "5:1: the tasks form a cycle: a -> b -> c -> a");
  EXPECT_EQ(read("g.dot", "strict digraph { a [Weight=1] a -> a }"), "1:36: the tasks form a cycle: a -> a");
}

TEST(DotReader, PlacesSyntaxErrors) {
  EXPECT_EQ(dot("a [Weight=1]\na -> ;"), "3:6: unexpected ';'");
  EXPECT_EQ(dot("a [Weight=1]\n} b"), "3:3: unexpected 'b'");
  EXPECT_EQ(dot("a -- b"), "2:3: a digraph's edges are written '->'");
  EXPECT_EQ(dot("a [label=\"x]"), "2:10: this quote is never closed");
  EXPECT_EQ(read("g.dot", "digraph {\na [Weight=1];\n"), "2:13: the file ends before the graph's '}'");
  EXPECT_EQ(read("g.dot", "graph { a -- b }"), "0:0: a task graph must be a 'digraph'");
  EXPECT_EQ(dot(""), "0:0: the graph has no tasks");
  EXPECT_THAT(read("g.dot", ""), StartsWith("1:1: expected a graph"));
  EXPECT_THAT(dot("task-1 [Weight=1]"), StartsWith("2:5: unexpected '-'"));
  EXPECT_THAT(dot("node [Weight=1] T1.5"), StartsWith("2:19: unexpected '.'"));
  EXPECT_EQ(dot("node [Weight=1]\n2a -> b"), "3:1: a name or value that starts like '2a' needs double quotes");
  EXPECT_EQ(dot("a [Weight=1] }\ndigraph {"), "3:9: a file can hold only one graph");
  EXPECT_THAT(dot(std::string(100'000, '{')), StartsWith("2:101: subgraphs nest deeper"));
}

TEST(DotReader, StartsAfreshAfterAnError) {
  std::string chain = "a";
  for (int i = 0; i < 5000; ++i) chain += fmt::format("->{}", i);
  const std::map<std::string, std::string> cases{{"a [label=\"x", "quote is never closed"},
                                                 {"a [label=<<b>", "'<' is never closed"},
                                                 {"a /* b", "comment is never closed"},
                                                 {"{ a -> { b [c=d e", "unexpected '}'"},
                                                 {chain, "split it into statements"}};
  for (const auto& [body, message] : cases) {
    EXPECT_THAT(dot(body), testing::HasSubstr(message));
    EXPECT_EQ(dot("a [Weight=1]"), "a=1 ");
  }
}

TEST(DotReader, StopsMakingEdgesAtTheLimit) {
  std::string nodes;
  for (int i = 0; i < 50'000; ++i) nodes += fmt::format("{} ", i);
  EXPECT_THAT(dot("{" + nodes + "} -> {" + nodes + "}"), testing::HasSubstr("more edges than the limit"));
}

TEST(StgReader, ReadsRowsAndSkipsComments) {
  const std::string expected = "0=0 1=4 2=5 3=0 0>1=0 0>2=0 1>3=0 2>3=0 ";
  EXPECT_EQ(stg("2\n0 0 0\n1 4 1 0\n2 5 1 0\n3 0 2 1 2\n# 4 0 0"), expected);
  EXPECT_EQ(read("g.txt", "\xef\xbb\xbf 2 # tasks\r\n\r\n0\t0\t0\r\n1 4 1 0 \r\n2 5 1 0#\r\n3 0 2 1 2"), expected);
}

TEST(StgReader, NamesEachMistakeWithItsPlace) {
  EXPECT_EQ(stg("1\n0 0 0\n1 4 1 7\n2 0 1 1"), "3:7: there is no task 7");
  EXPECT_EQ(stg("1\n0 0 0\n1 -4 1 0\n2 0 1 1"), "3:3: a duration cannot be negative");
  EXPECT_EQ(stg("1\n0 0 0\n1 4 2 0\n2 0 1 1"), "3:5: this announces 2 predecessors, but 1 follow");
  EXPECT_EQ(stg("1\n0 0 0\n1 4\n2 0 1 1"), "3:1: expected a task, its duration and its number of predecessors");
  EXPECT_EQ(stg("1\n0 0 0\n1 4 1 2\n2 0 1 1"), "4:7: the tasks form a cycle: 2 -> 1 -> 2");
  EXPECT_EQ(stg("1\n0 0 0\n1 4 0\n1 0 0"), "4:1: task 1 is on line 3 already");
  EXPECT_EQ(stg("2\n0 0 0\n1 4 1 0\n2 0 1 1"), "1:1: 2 tasks, an entry and an exit take 4 rows, but there are 3");
  EXPECT_EQ(stg("# nothing"), "0:0: the file is empty");
}

}  // namespace
}  // namespace weft::hw::schedule
