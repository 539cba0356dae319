"""Talks to `weft lsp` through pipes. WEFT names the binary, and WEFT_RELEASE_BINARY one without sanitizers."""

import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from client import EVERY_ABILITY, Client, Json, frame, position, range_of, span

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ["names.weft", "specs.weft", "names.m"]
RULE = "\nvar flag: bool\nrule flip { flag = not flag }\n"
ENDLESS = "fn f(n: int) -> int { if n == 0 { 1 } else { f(n - 1) - f(n - 1) } }\nconst C = f(90)\n"


def sample(name: str) -> str:
    """Without the line that explains the marks."""
    return (Path(__file__).parent / name).read_text().split("\n", 1)[1]


def unmarked(marked: str) -> tuple[str, list[tuple[Json, Json]]]:
    """The text, and the range of each marked name with that of its declaration."""
    text, *rest = re.split(r"([$^]\d+) (\w+)", marked)
    ranges: list[tuple[str, Json]] = []
    for mark, name, after in zip(rest[::3], rest[1::3], rest[2::3]):
        ranges.append((mark, span(text + name, len(text), len(text + name))))
        text += name + after
    return text, [(where, dict(ranges)["$" + mark[1:]]) for mark, where in ranges]


def names_in(outline: list[Json]) -> list[Any]:
    return [[each["name"], *names_in(each["children"])] if each["children"] else each["name"] for each in outline]


class Session(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft é 100% ")))
        self.client = self.start()

    def start(self, time_limit: str = "1h", capabilities: Json = EVERY_ABILITY) -> Client:
        client = Client("--stdio", "--time-limit", time_limit)
        self.addCleanup(lambda: self.assertEqual(client.finish()[1], ""))
        client.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities})
        client.notify("initialized", {})
        return client

    def uri(self, name: str) -> str:
        return (self.folder / name).as_uri()

    def save(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        return self.uri(name)

    def assert_links(self, uri: str, links: list[tuple[Json, Json]]) -> None:
        self.assertTrue(links)
        for use, declaration in links:
            for where in use.values():
                self.assertEqual(self.client.ask("definition", uri, where), {"uri": uri, "range": declaration}, use)


class Diagnostics(Session):
    def test_come_and_go_with_unsaved_edits(self) -> None:
        uri = self.save("A.WEFT", "what is saved is not looked at")
        text = RULE.replace("not flag", "not flak")
        self.assertEqual(self.client.check(uri, text), [{
            "range": range_of(text, "flak"), "severity": 1, "source": "weft",
            "message": "there is no 'flak' here; did you mean 'flag'?"}])
        self.assertEqual(self.client.check(uri, RULE), [])
        self.assertEqual(len(self.client.check(uri, "rule {")), 1)
        self.client.close(uri)
        self.assertEqual(self.client.diagnostics(uri), [])

    def test_are_those_of_weft_check(self) -> None:
        for path in sorted((ROOT / "tests/diagnostics").glob("*.weft")):
            answer = subprocess.run([os.environ["WEFT"], "check", path, "--json"], capture_output=True).stdout
            errors = json.loads(answer).get("errors", [])
            found = self.client.check(path.as_uri(), path.read_text())
            self.client.close(path.as_uri())
            own = [(each["range"]["start"]["line"] + 1, each["message"]) for each in found
                   if each["severity"] == 1 and "relatedInformation" not in each
                   and "(in variant" not in each["message"]]
            expected = [(each["line"], each["message"]) for each in errors if each["file"] == str(path)]
            self.assertEqual(own, expected, path.name)

    def test_warn_in_both_languages(self) -> None:
        weft = "const n = 1\nmessage M(a: bool)\nnetwork persistent\nnode A { on M(n) when n {} }"
        for name, text, words in [("a.weft", weft, "hides the constant"), ("a.m", "var x: boolean;", "no startstate")]:
            [warning] = self.client.check(self.uri(name), text)
            self.assertEqual(warning["severity"], 2)
            self.assertIn(words, warning["message"])

    def test_name_the_variant_that_alone_has_them(self) -> None:
        text = "param N = 1\nvar n: 1..N" + RULE + "variant empty { N = 0 }"
        [error] = self.client.check(self.uri("a.weft"), text)
        self.assertEqual(error["message"], "the range 1..0 is empty (in variant empty)")

    def test_count_utf16_units_in_any_kind_of_file(self) -> None:
        for start in ["", "\ufeff"]:
            for newline in ["\n", "\r\n", "\r"]:
                for before in ["", "-- é" + newline * 2]:
                    text = f"{start}{before}/* 😀é */\tvar x: Missing;"
                    [error] = self.client.check(self.uri("a.m"), text)
                    self.assertEqual(error["range"], range_of(text, "Missing"), repr(text))

    def test_need_no_file(self) -> None:
        self.assertEqual(self.client.check("untitled:Untitled-1", RULE, "weft"), [])
        self.assertEqual(self.client.ask("definition", "untitled:Untitled-1", position(RULE, RULE.rindex("flag"))),
                         {"uri": "untitled:Untitled-1", "range": range_of(RULE, "flag")})


class Imports(Session):
    MODEL = 'import "lib/outer.weft"\nrule flip { flag = not flag }\n'

    def setUp(self) -> None:
        super().setUp()
        self.save("lib/outer.weft", 'import "../lib/inner #1.weft"')
        self.inner = self.save("lib/inner #1.weft", "\ufeffvar flag: bool\r\n")
        self.model = self.uri("model.weft")
        self.assertEqual(self.client.check(self.model, self.MODEL), [])

    def test_lead_to_other_files(self) -> None:
        self.assertEqual(self.client.ask("definition", self.model, range_of(self.MODEL, "flag")["start"]),
                         {"uri": self.inner, "range": range_of("var flag", "flag")})
        found = self.client.ask("definition", self.model, range_of(self.MODEL, "outer")["start"])
        self.assertEqual(found["uri"], self.uri("lib/outer.weft"))

    def test_follow_an_open_file_until_it_is_closed(self) -> None:
        text = "\nvar flag: bol"
        spelt_otherwise = self.inner.replace("%C3%A9", "%c3%a9")
        self.client.put(spelt_otherwise, text)
        [error] = self.client.diagnostics(self.model)
        self.assertEqual(error["range"], range_of(self.MODEL, '"lib/outer.weft"'))
        self.assertRegex(error["message"], "^inner #1.weft:2: there is no type 'bol'")
        self.assertEqual(error["relatedInformation"][0]["location"],
                         {"uri": spelt_otherwise, "range": range_of(text, "bol")})
        self.client.close(spelt_otherwise)
        self.assertEqual(self.client.diagnostics(self.model), [])

    def test_follow_the_disk(self) -> None:
        (self.folder / "lib/inner #1.weft").unlink()
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.inner, "type": 3}]})
        self.assertIn("cannot read the file", self.client.diagnostics(self.model)[0]["message"])
        (self.folder / "lib/inner #1.weft").write_bytes(b"/// caf\xe9\nvar flag: bool")
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.model}})
        self.assertEqual(self.client.diagnostics(self.model), [])
        hover = self.client.ask("hover", self.model, range_of(self.MODEL, "flag")["start"])
        self.assertIn("var flag: bool", hover["contents"]["value"])

    def test_cannot_read_the_protocol(self) -> None:
        self.assertEqual(self.client.check(self.model, 'import "/dev/stdin"' + RULE), [])

    def test_check_a_part_within_a_model(self) -> None:
        model = 'import "parts/part.weft"\nvar flag: bool\nvar other: Missing'
        uri = self.save("whole.weft", model)
        text = "rule flip { flag = not flag }"
        part = self.uri("parts/part.weft")
        self.assertEqual(self.client.check(part, text), [])
        self.assertEqual(self.client.ask("definition", part, range_of(text, "flag")["start"]),
                         {"uri": uri, "range": range_of(model, "flag")})
        self.assertEqual(len(self.client.check(part, text.replace("not flag", "3"))), 1)


class Definitions(Session):
    def test_follow_scopes_and_types(self) -> None:
        for name in SAMPLES:
            for start, newline in [("", "\n"), ("\ufeff", "\r\n")]:
                text, links = unmarked(start + sample(name).replace("\n", newline))
                self.assertEqual(self.client.check(self.uri(name), text), [])
                self.assert_links(self.uri(name), links)

    def test_survive_mistakes_in_a_file_that_never_was_right(self) -> None:
        mistakes = [("names.weft", "  let $21", ["x = = 1", "let y = unknown", "let y = 'a'", 'assert "open']),
                    ("names.weft", "thread", ["rule (", "var y: Unknown", "}", 'import "missing.weft"']),
                    ("names.m", "    alias", ["x := ;", "x := unknown;", "#"]),
                    ("names.m", "  other:", ["y: ;", "y: Unknown;"]),
                    ("names.m", "  rule \"work", ["rule unknown ==> end;"]),
                    ("names.m", "ruleset", ["rule x = ==> x := 1; end;", "rule x := 1;"])]
        for name, before, lines in mistakes:
            for line in lines:
                with self.subTest(line):
                    text, links = unmarked(sample(name).replace(before, line + "\n" + before, 1))
                    uri = self.uri(f"{len(self.client.versions)}{name}")
                    self.assertNotEqual(self.client.check(uri, text), [])
                    self.assert_links(uri, links)

    def test_move_with_edits_in_code_that_cannot_be_read(self) -> None:
        chance = random.Random(1)
        for name, spot, comment in [("names.weft", "< 3 {", "// 😀\n"), ("names.m", "==>", "/* 😀 */")]:
            self.client.check(self.uri(name), unmarked(sample(name))[0])
            marked = sample(name).replace(spot, "* * " + spot)
            for _ in range(8):
                text, links = unmarked(marked)
                self.assertNotEqual(self.client.check(self.uri(name), text), [])
                self.assert_links(self.uri(name), links)
                at = chance.choice([each.end() for each in re.finditer("\n ", marked)])
                marked = marked[:at] + chance.choice([" ", "\r\n", comment]) + " " + marked[at:]

    def test_are_forgotten_for_a_name_that_is_edited(self) -> None:
        uri = self.uri("a.weft")
        for edited in ["not flags", "not aflag", "notflag", "not fla"]:
            self.client.check(uri, RULE)
            text = RULE.replace("not flag", edited)
            self.assertNotEqual(self.client.check(uri, text), [])
            self.assertIsNone(self.client.ask("definition", uri, position(text, text.rindex("fla") + 1)), edited)

    def test_are_null_where_nothing_is_named(self) -> None:
        uri = self.uri("a.weft")
        self.client.check(uri, "// flag" + RULE)
        for line, character in [(0, 4), (1, 1), (1, 500), (500, 0)]:
            for method in ["definition", "hover"]:
                self.assertIsNone(self.client.ask(method, uri, {"line": line, "character": character}))


class Hovers(Session):
    def assert_hovers(self, name: str, text: str, language: str, expected: dict[str, str]) -> None:
        self.assertEqual([each for each in self.client.check(self.uri(name), text) if each["severity"] == 1], [])
        for word, code in expected.items():
            where = span(text, text.rindex(word), text.rindex(word) + len(word))
            self.assertEqual(self.client.ask("hover", self.uri(name), where["start"]),
                             {"range": where, "contents": {"kind": "markdown", "value": f"```{language}\n{code}\n```"}})

    def test_tla_has_only_signatures_of_standard_modules(self) -> None:
        text = "---- MODULE A ----\nEXTENDS Sequences\nOne == <<1>>\nASSUME Len(One) = 1\n===="
        self.assertEqual(self.client.check("untitled:Untitled-1", text, "tlaplus"), [])
        self.assert_hovers("A.tla", text, "tlaplus", {"Len": "Len(sequence)", "One": "One == <<1>>"})
        for word in ["Len", "Sequences"]:
            self.assertIsNone(self.client.ask("definition", self.uri("A.tla"), range_of(text, word)["start"]))

    def test_weft(self) -> None:
        text = ("param SITES = 3\r\nconst HALF = SITES / 2\r\nnode A {\r\n  var count: 0..3  // so far\r\n"
                "  /// Two\r\n  /// lines.\r\n  fn twice(\r\n    n: int) -> int { 2 * n }\r\n"
                "  rule r { let pair = (count, true); count = twice(pair.0) + HALF }\r\n}")
        self.assert_hovers("a.weft", text, "weft", {
            "SITES": "param SITES = 3", "HALF": "const HALF = SITES / 2\n// its value is 1",
            "count": "var count: 0..3  // so far", "twice": "/// Two\n/// lines.\nfn twice(\n  n: int) -> int",
            "pair": "pair: (0..3, bool)"})

    def test_murphi(self) -> None:
        text = ("const\n  -- How many.\n  SIZE: 1 + 2;\ntype Id: 1..SIZE;\nvar owner: Id; -- or nobody\n"
                "procedure give(var whom: Id); begin whom := 1; end;\nstartstate give(owner); end;")
        self.assert_hovers("a.m", text, "murphi", {
            "SIZE": "-- How many.\nconst SIZE: 1 + 2\n-- its value is 3", "Id": "type Id: 1..SIZE",
            "owner": "var owner: Id  -- or nobody", "give": "procedure give(var whom: Id)", "whom": "whom: Id"})

    def test_keep_comments_as_text(self) -> None:
        code = "/// ```` <b>[a](b)\nvar flag: bool"
        for client, contents in [(self.client, {"kind": "markdown", "value": f"`````weft\n{code}\n`````"}),
                                 (self.start(capabilities={}), {"kind": "plaintext", "value": code})]:
            client.check(self.uri("a.weft"), code)
            hover = client.ask("hover", self.uri("a.weft"), range_of(code, "flag")["end"])
            self.assertEqual(hover["contents"], contents)


class Outlines(Session):
    def outline(self, name: str, text: str) -> list[Json]:
        self.client.put(self.uri(name), text)
        return list(self.client.ask("documentSymbol", self.uri(name)))

    def assert_nested(self, outline: list[Json], outer: Json) -> None:
        for each in outline:
            ends = [outer["start"], each["range"]["start"], each["selectionRange"]["start"],
                    each["selectionRange"]["end"], each["range"]["end"], outer["end"]]
            self.assertEqual(ends, sorted(ends, key=lambda end: (end["line"], end["character"])), each["name"])
            self.assert_nested(each["children"], each["range"])

    def test_nest_as_the_code_does(self) -> None:
        expected: dict[str, list[Any]] = {
            "names.weft": ["N", "LAST", "Id", ["Light", "Off", ["On", "level"]], ["Switch", "Off", "Stuck"],
                           ["Vote", "level", "yes"], ["Ping", "n"], "network", "light", "switch", "vote", "x", "next",
                           "shadow", ["Site", "x", "next", "ask", "tell", "Ping"], "Worker", "lit", "quiet",
                           ["larger", "next", "added"], "derived"],
            "specs.weft": ["Value", "value", "cell", ["Counter", "value", "init", "next", "count"], "Counter",
                           ["Register", "held", "read", "write"], "Register", "read", "Worker", "log", "logs", "count",
                           "grows", "waits", "visits", ["by_two", "Counter.next", "Counter", "read"], "unchecked",
                           "unrefined"],
            "names.m": ["N", "Id", ["State", "Idle", "Busy"], ["Cell", "x"], ["Other", "x"], "x", "cells", "other",
                        "bag", "idle", "startstate", ["ruleset i", ["work", "Id"]], ["choose i", "rule"], "some"]}
        for name in SAMPLES:
            text = unmarked(sample(name))[0]
            outline = self.outline(name, text)
            self.assertEqual(names_in(outline), expected[name])
            self.assert_nested(outline, span(text, 0, len(text)))

    def test_leave_out_only_what_is_broken(self) -> None:
        self.assertEqual(names_in(self.outline("a.weft", "var = 1\nrule r {\n  x = $\nfn f() {}")), ["r", "f"])
        self.assertEqual(names_in(self.outline("a.m", 'var a: ; b: 0..1;\nrule " " b := ; rule "r" end')),
                         ["b", "rule", "r"])

    def test_are_flat_for_a_client_that_knows_no_other(self) -> None:
        self.client = self.start(capabilities={})
        text = "enum E { A }"
        self.assertEqual(self.outline("a.weft", text)[1], {
            "name": "A", "kind": 14, "containerName": "E",
            "location": {"uri": self.uri("a.weft"), "range": range_of(text, "A")}})


class SlowModels(Session):
    def test_hold_up_neither_requests_nor_the_next_edit(self) -> None:
        uri = self.uri("a.weft")
        self.client.check(uri, RULE)
        self.client.put(uri, RULE + ENDLESS)
        self.assertEqual(names_in(self.client.ask("documentSymbol", uri)), ["flag", "flip", "f", "C"])
        found = self.client.ask("definition", uri, position(RULE, RULE.rindex("flag")))
        self.assertEqual(found["range"], range_of(RULE, "flag"))
        self.assertEqual(self.client.check(uri, RULE), [])

    def test_are_given_up_with_a_warning(self) -> None:
        [warning] = self.start("50ms").check(self.uri("a.weft"), ENDLESS)
        self.assertEqual(warning["severity"], 2)
        self.assertIn("--time-limit", warning["message"])

    def test_cannot_take_all_the_memory(self) -> None:
        client = Client("--time-limit", "1h", "--max-memory", "32M", binary="WEFT_RELEASE_BINARY")
        client.request("initialize", {"capabilities": {}})
        greedy = "var a: array [0..60000] of 0..0xffffffffffff; startstate " + "clear a; " * 200 + "end"
        [warning] = client.check(self.uri("a.m"), greedy)
        self.assertIn("--max-memory", warning["message"])
        self.assertEqual(client.check(self.uri("a.weft"), RULE), [])
        self.assertEqual(client.finish()[1], "")


class Protocol(Session):
    def test_refuses_bad_messages_and_goes_on(self) -> None:
        hover = b'{"id":"a","method":"textDocument/hover","params":%b}'
        self.client.put("file:///a.weft", RULE)
        for data, identity, code in [
            (frame(b"{"), None, -32700),
            (frame(b'"\xff"'), None, -32700),
            (b"Content-Type: none\r\n\r\n", None, -32700),
            (b"Content-Length: -1\r\n\r\n", None, -32700),
            (b'Content-Length: 3\r\n\r\n{"id":1}', None, -32700),
            (frame(b"[" * 100_000 + b"]" * 100_000), None, -32600),
            (frame(b'{"id":{},"method":"shutdown"}'), None, -32600),
            (frame(b'{"id":7,"method":3}'), 7, -32600),
            (frame(b'{"id":7,"method":"initialize","params":{"capabilities":{}}}'), 7, -32600),
            (frame(b'{"id":7,"method":"$/unknown"}'), 7, -32601),
            (frame(hover % b"null"), "a", -32602),
            (frame(hover % b'{"textDocument":{"uri":"file:///closed.weft"}}'), "a", -32602),
            (frame(hover % b'{"textDocument":{"uri":"file:///a.weft"},"position":{"line":-1,"character":0}}'),
             "a", -32602),
        ]:
            self.client.write(data)
            response = self.client.response()
            self.assertEqual((response["id"], response["error"]["code"]), (identity, code), data[:80])

    def test_answers_no_notification(self) -> None:
        self.client.notify("$/cancelRequest", {"id": 1})
        self.client.notify("unknown")
        self.client.write(frame(b'{"jsonrpc":"2.0","id":9,"result":null}'))
        self.client.notify("textDocument/didOpen", {})
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.assertEqual([each["method"] for each in self.client.notifications], ["window/logMessage"])

    def test_reads_messages_in_any_pieces(self) -> None:
        content = b'{"id":5,"method":"shutdown"}'
        for byte in b"content-length:%d\r\nContent-Type: application/json\r\n\r\n%b" % (len(content), content):
            self.client.write(bytes([byte]))
        self.assertEqual(self.client.response(), {"jsonrpc": "2.0", "id": 5, "result": None})


class Lifetime(unittest.TestCase):
    def test_runs_from_initialize_to_exit(self) -> None:
        client = Client()
        client.put("file:///early.weft", RULE)
        self.assertEqual(client.request("shutdown")["error"]["code"], -32002)
        self.assertEqual(client.request("initialize", {"capabilities": {}})["result"]["capabilities"], {
            "textDocumentSync": {"openClose": True, "change": 1, "save": True},
            "definitionProvider": True, "hoverProvider": True, "documentSymbolProvider": True})
        client.put("file:///endless.weft", ENDLESS)
        client.ask("documentSymbol", "file:///endless.weft")
        self.assertIsNone(client.request("shutdown")["result"])
        self.assertEqual(client.request("shutdown")["error"]["code"], -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)
        self.assertEqual((client.finish(), client.notifications), ((0, ""), []))

    def test_ends_with_1_without_shutdown(self) -> None:
        client = Client()
        client.notify("exit")
        self.assertEqual(client.process.wait(), 1)
        client.finish()
        self.assertEqual(Client().finish(), (1, ""))

    def test_ends_with_2_past_the_limit_on_size(self) -> None:
        client = Client()
        client.write(b"Content-Length: 99999999999999999999999\r\n\r\n")
        code, errors = client.finish()
        self.assertEqual(code, 2)
        self.assertIn("limit of 64 MiB", errors)


if __name__ == "__main__":
    unittest.main()
