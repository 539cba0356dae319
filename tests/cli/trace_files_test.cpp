// What --trace, --junit and `weft graph` write.

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include <regex>

#include "support/commands.h"

namespace weft::cli {
namespace {

using nlohmann::json;
using test::sample;
using testing::HasSubstr;
using testing::Not;
using TraceFiles = test::Commands;

pugi::xml_document parse_xml(const std::string& text) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(text.c_str())) << text;
  return document;
}

std::size_t count(const pugi::xml_document& document, const char* query) { return document.select_nodes(query).size(); }

TEST_F(TraceFiles, ItfHasAFormForEachKindOfValue) {
  write("m.weft", R"(enum Shape { Dot, Line(length: 0..3) }
struct Pair { a: bool, b: -5..5 }
var shapes: [1..2]Shape = [Dot, Line(2)]
var pair: Pair = Pair(true, -4)
var tuple: (bool, 0..1)
var maybe: [bool](0..3)?
var some_set: set<0..3> = {1, 3}
var some_bag: bag<0..3, 3>
var some_queue: queue<0..3, 2>
init { maybe[true] = 2; some_bag.add(1); some_bag.add(1); some_queue.push(3) }
invariant never: pair.b > 0
)");
  run(1, {"check", "m.weft", "--trace", "t.itf.json"});
  json file = json::parse(read("t.itf.json"));
  EXPECT_EQ(file["vars"], json({"shapes", "pair", "tuple", "maybe", "some_set", "some_bag", "some_queue"}));
  EXPECT_EQ(file["states"], json::parse(R"([{
    "#meta": {"index": 0, "actor": "", "rule": "init", "action": "init"},
    "shapes": {"#map": [[{"#bigint": "1"}, {"tag": "Dot", "value": {"#tup": []}}],
                        [{"#bigint": "2"}, {"tag": "Line", "value": {"length": {"#bigint": "2"}}}]]},
    "pair": {"a": true, "b": {"#bigint": "-4"}},
    "tuple": {"#tup": [false, {"#bigint": "0"}]},
    "maybe": {"#map": [[false, {"tag": "None", "value": {"#tup": []}}],
                       [true, {"tag": "Some", "value": {"#bigint": "2"}}]]},
    "some_set": {"#set": [{"#bigint": "1"}, {"#bigint": "3"}]},
    "some_bag": {"#map": [[{"#bigint": "1"}, {"#bigint": "2"}]]},
    "some_queue": [{"#bigint": "3"}]}])"));
  EXPECT_FALSE(file.contains("loop"));
}

TEST_F(TraceFiles, ItfHasEveryVariableEvenIfUndefinedOrAfterAFailure) {
  write("m.m", "var x: 0..1; y: boolean; startstate x := 1 end; rule x := x + 1 end");
  run(1, {"check", "m.m", "--trace", "t.json"});
  const json last = json::parse(read("t.json"))["states"][1];
  EXPECT_EQ(last["#meta"]["failed"], true);
  EXPECT_EQ(last["x"]["#bigint"], "1");
  EXPECT_EQ(last["y"]["tag"], "Undefined");
}

TEST_F(TraceFiles, TheLastStateOfALassoRepeatsThatOfItsLoop) {
  run(1, {"check", sample("polite.weft"), "--trace", "t.json", "--trace", "t.mmd"});
  json file = json::parse(read("t.json"));
  for (json& state : file["states"]) state.erase("#meta");
  EXPECT_EQ(file["loop"], 2);
  EXPECT_EQ(file["states"].back(), file["states"][2]);
  EXPECT_THAT(read("t.mmd"), HasSubstr("  loop for ever\n  Note over p0: 3. "));
}

TEST_F(TraceFiles, ChartsShowTheFateOfEachMessage) {
  run(1, {"check", sample("unreliable.weft"), "--trace", "t.svg", "--trace", "t.md"});
  const pugi::xml_document chart = parse_xml(read("t.svg"));
  EXPECT_EQ(count(chart, "//g[starts-with(@class, 'flight received')]"), 3);
  EXPECT_EQ(count(chart, "//g[starts-with(@class, 'flight lost')]/title[. = 'Data(1) from Sender to Receiver']"), 1);
  EXPECT_EQ(count(chart, "//g[starts-with(@class, 'flight undelivered')]/title[starts-with(., 'Ack(2)')]"), 1);
  EXPECT_EQ(count(chart, "//text[. = 'Data(2) repeated']"), 1);

  const std::string mermaid = read("t.md");
  EXPECT_THAT(mermaid, testing::StartsWith("```mermaid\nsequenceDiagram\n  participant p0 as Sender\n"));
  EXPECT_THAT(mermaid, testing::ContainsRegex("p0-xp1: [0-9]. Data.1. is lost"));
  EXPECT_THAT(mermaid,
              HasSubstr("p0->>p1: 7. Data(2)\n  Note over p1: log = [2, 2]\n  p1--)p0: Ack(2), not delivered"));
}

TEST_F(TraceFiles, AMessageIsFollowedThoughItsBagIsSortedOnTheWay) {
  write("m.weft", R"(message Load(items: bag<0..3, 3>)
network unordered(capacity: 1)
node Peer {
  var items: bag<0..3, 3>
  rule ship when items.size == 0 { items.add(2); items.add(1); items.add(3); send Load(items) to Peer }
  on Load(_) { assert false }
})");
  run(1, {"check", "m.weft", "--trace", "t.svg"});
  EXPECT_EQ(count(parse_xml(read("t.svg")), "//g[@data-sent = 1 and @data-ended = 2]"), 1);
}

TEST_F(TraceFiles, ShivizOrdersThreadsByTheirLocks) {
  run(1, {"check", sample("transfer.weft"), "--trace", "t.log"});
  const std::string log = read("t.log");
  EXPECT_THAT(log, testing::StartsWith("(?<host>\\S+) (?<clock>\\{[^}]*\\}) (?<event>.*)\n\n"));
  EXPECT_TRUE(std::regex_search(
      log, std::regex(R"(\{("Clerk\[0\]":1,"Clerk\[1\]":4|"Clerk\[0\]":4,"Clerk\[1\]":1)\} 6\. line 12 )")))
      << log;
}

TEST_F(TraceFiles, NamesStayText) {
  write("m.m", test::replaced(test::read_file(sample("markup.m")), "small", "sm\xe4ll\x01"));
  run(1, {"check", "m.m", "--trace", "t.svg", "--trace", "t.mmd", "--trace", "t.json", "--report", "t.html"});
  const pugi::xml_document chart = parse_xml(read("t.svg"));
  EXPECT_EQ(count(chart, "//text[. = '</script><b id=injected>']"), 1);
  EXPECT_EQ(count(chart, "//text[. = 'violated <u>sm\xef\xbf\xbdll\\x01</u> & $$x$$']"), 1);
  EXPECT_EQ(std::regex_replace(read("t.mmd"), std::regex("<br>|#\\d+;"), "").find_first_of("<>;#%$\""),
            std::string::npos);
  EXPECT_EQ(json::parse(read("t.json"))["states"][0]["#meta"]["rule"], "</script><b id=injected>");
  EXPECT_THAT(read("t.html"), Not(HasSubstr("<b id")));
  EXPECT_THAT(run(0, {"graph", "m.m"}).out, HasSubstr(R"(\"; b -> c &amp;amp; <i>#35;%%{x}"];)"));
  EXPECT_EQ(answer(1, {"replay", "m.m", "t.json"})["reproduced"], true);
}

TEST_F(TraceFiles, AreRefusedBeforeTheSearch) {
  write("part.weft", "var bits: [0..59]bool\n");
  write("m.weft", "import \"part.weft\"\nrule flip(i: 0..59) { bits[i] = not bits[i] }\n");
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "nowhere/r.html"}), HasSubstr("No such file or directory"));
  EXPECT_THAT(refusal({"check", "m.weft", "--report", "."}), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal({"check", "m.weft", "--trace", "t.png"}), HasSubstr(".svg for a chart"));
  EXPECT_THAT(refusal({"check", "m.weft", "--trace", "t.svg", "--report", "./t.svg"}), HasSubstr("already uses"));
  for (const char* input : {"m.weft", "./part.weft"}) {
    for (const char* command : {"check", "compare", "simulate", "graph"})
      EXPECT_THAT(refusal({command, "m.weft", "--report", input}), HasSubstr("already uses"));
    EXPECT_THAT(refusal({"test", "m.weft", "--junit", input}), HasSubstr("write to another"));
  }
  EXPECT_EQ(read("part.weft"), "var bits: [0..59]bool\n");
}

TEST_F(TraceFiles, AFullDiskDoesNotLoseTheVerdict) {
  EXPECT_EQ(answer(4, {"check", sample("transfer.weft"), "--report", "/dev/full"})["verdict"], "violated");
}

TEST_F(TraceFiles, AnEarlierTraceOutlivesTheFix) {
  run(1, {"check", sample("transfer.weft"), "--trace", "t.json"});
  const std::string earlier = read("t.json");
  EXPECT_THAT(run(0, {"check", sample("transfer.weft"), "--variant", "ordered", "--trace", "t.json"}).err,
              HasSubstr("not written, since there is no trace"));
  EXPECT_EQ(read("t.json"), earlier);
}

TEST_F(TraceFiles, JunitTellsFailuresFromErrors) {
  write("broken.weft", "var x: Missing\n");
  run(2, {"test", sample("transfer.weft"), sample("polite.weft"), "broken.weft", "--junit", "j.xml"});
  const pugi::xml_document results = parse_xml(read("j.xml"));
  EXPECT_EQ(count(results, "/testsuites[@tests = 4 and @failures = 1 and @errors = 1]/testsuite"), 3);
  EXPECT_EQ(count(results, "//testsuite[@tests = 2]/testcase[@classname = 'transfer' and not(*)]"), 2);
  EXPECT_EQ(count(results, "//failure[@message = 'expected it to verify' and contains(., 'again and again')]"), 1);
  EXPECT_EQ(count(results, "//error[contains(., 'broken.weft:1:8')]"), 1);
}

TEST_F(TraceFiles, AGraphHasTheStatesThatASearchCounts) {
  const std::vector<std::string> model{sample("directory.m"), "-D", "WAIT=true", "--no-deadlock"};
  const auto states = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), model.begin(), model.end());
    return answer(0, arguments)["states"];
  };
  EXPECT_EQ(states({"graph"}), states({"check", "--symmetry", "off"}));
  EXPECT_EQ(states({"graph", "--symmetry", "on"}), states({"check"}));
  EXPECT_LT(states({"check"}), states({"graph"}));
}

TEST_F(TraceFiles, AGraphMarksWhatFailsAndWhatIsCut) {
  write("m.weft", "var x: 0..2\nvar same: bool\nrule up { x = (x + 1) % 3 }\ninvariant low: x != 1\n");
  EXPECT_THAT(run(0, {"graph", "m.weft"}).out, testing::EndsWith(R"(
  s0 [label="x = 0\l", peripheries=2];
  s1 [label="x = 1\lfails: low\l", color=red, penwidth=2];
  s2 [label="x = 2\l"];
  s0 -> s1 [label="up"];
  s1 -> s2 [label="up"];
  s2 -> s0 [label="up"];
}
)"));
  const test::Weft::Result cut = run(3, {"graph", "m.weft", "--max-states", "2"});
  EXPECT_THAT(cut.out, HasSubstr("dashed\"];\n  s0 -> s1 [label=\"up\"];\n}"));
  EXPECT_THAT(cut.err, HasSubstr("only the first 2 states are drawn"));
}

}  // namespace
}  // namespace weft::cli
