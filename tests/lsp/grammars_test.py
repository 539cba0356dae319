"""Holds the TextMate grammars to the lexers, and the VS Code extension to its files.

The grammars keep to the patterns that Python and Oniguruma read alike.
"""

import json
import re
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXTENSION = ROOT / "editors/vscode"
LANGUAGES = ["weft", "murphi"]


def grammar(language: str) -> Any:
    return json.loads((EXTENSION / f"syntaxes/{language}.tmLanguage.json").read_text())


def rules(rule: Any) -> Iterator[Any]:
    yield rule
    for inner in [*rule.get("patterns", []), *rule.get("repository", {}).values()]:
        yield from rules(inner)


def words(rule: Any) -> set[str]:
    lists = [found for each in rules(rule) for found in re.findall(r"\\b\(([a-z_|]+)\)\\b", each.get("match", ""))]
    return set("|".join(lists).split("|"))


def lexer_list(language: str, name: str) -> set[str]:
    lexer = next((ROOT / "lang" / language).rglob("lexer.cpp")).read_text()
    found = re.search(r"\b" + name + r"(?: = [^{]*)?\{(.*?)\}\)?;", lexer, re.S)
    assert found
    return set(re.findall('"([^"]+)"', found[1]))


def scopes(language: str, line: str) -> dict[str, str]:
    """As TextMate has it: the match that starts first wins, and of those the first pattern."""
    patterns = [(re.compile(each["match"]), each) for each in rules(grammar(language)) if "match" in each]
    found: dict[str, str] = {}
    at = 0
    while matches := [(match, rule) for pattern, rule in patterns if (match := pattern.search(line, at))]:
        match, rule = min(matches, key=lambda each: each[0].start())
        for group, part in rule.get("captures", {"0": rule}).items():
            if match[int(group)]:
                found[match[int(group)].strip()] = part["name"].split(".")[0]
        at = match.end()
    return found


class Grammars(unittest.TestCase):
    def test_the_manifest_names_what_is_there(self) -> None:
        manifest = json.loads((EXTENSION / "package.json").read_text())
        self.assertTrue((EXTENSION / manifest["main"]).is_file())
        contributes = manifest["contributes"]
        # TLA+ has no grammar here, which would displace that of its own extension.
        self.assertEqual([each["id"] for each in contributes["languages"]], [*LANGUAGES, "tlaplus"])
        for language, syntax in zip(contributes["languages"][:-1], contributes["grammars"], strict=True):
            self.assertIn("comments", json.loads((EXTENSION / language["configuration"]).read_text()))
            self.assertEqual(syntax["language"], language["id"])
            self.assertEqual(json.loads((EXTENSION / syntax["path"]).read_text())["scopeName"], syntax["scopeName"])

    def test_patterns_compile_and_are_all_included(self) -> None:
        for language in LANGUAGES:
            whole = grammar(language)
            self.assertEqual(whole["patterns"], [{"include": "#" + key} for key in whole["repository"]])
            for rule in rules(whole):
                for key in rule.keys() & {"match", "begin", "end"}:
                    self.assertIsNone(re.match(rule[key], ""))
                if "captures" in rule:
                    self.assertEqual(len(rule["captures"]), re.compile(rule["match"]).groups)

    def test_keywords_are_those_of_the_lexers(self) -> None:
        for language in LANGUAGES:
            self.assertEqual(words(grammar(language)["repository"]["reserved"]), lexer_list(language, "reserved"))
        self.assertEqual(lexer_list("weft", "words") - words(grammar("weft")), set())

    def test_words_are_keywords_only_where_they_act_as_such(self) -> None:
        self.assertEqual(scopes("weft", "strong rule ask when ready { send x to y } // if"), {
            "strong": "storage", "rule": "storage", "ask": "entity", "when": "keyword", "send": "keyword",
            "to": "keyword", "// if": "comment"})
        self.assertEqual(scopes("weft", "node in from and m.to or message"),
                         {"in": "keyword", "and": "keyword", "or": "keyword"})
        self.assertEqual(scopes("murphi", "BEGIN cover := 0x1F; endless; -- end"),
                         {"BEGIN": "keyword", ":=": "keyword", "0x1F": "constant", "-- end": "comment"})

    def test_words_of_specs_and_formulas_are_contextual_too(self) -> None:
        keywords = {
            "spec": ["spec Stack {"],
            "refines": ["refines Stack { items = contents() }"],
            "linearizable": ["linearizable Stack"],
            "implements": ["fn pop() -> Value? implements Stack.pop {"],
            "invoke": ["  invoke Stack.push(1)"],
            "respond": ["  respond", "  respond best", "{ respond }", "x = 1; respond -1", "A => respond (1, 2)"],
            "step": ["step grows: n > old(n)", "step grows(i: Id): true"],
            "old": ["step grows: n > old(n)"],
            "until": ["a until b", "f(x) until (b)", "always (x[0] until not b)", "T at waiting until", "node until b"],
            "unless": ["n < 9 unless n == 9"],
            "++": ["log = log[0..<n] ++ entries"],
        }
        names = ["spec = step + old", "refines() and linearizable or implements", "invoke(1)", "invoke at start",
                 "respond = 3", "respond - 1", "x = respond", "m.respond", "respond(1)", "var until: bool", "x = until",
                 "enum Kind { until, unless }", "a and until", "if unless and until { }", "return until", "p.old(1)"]
        for word, lines in keywords.items():
            for line in lines:
                self.assertIn(scopes("weft", line).get(word), ["keyword", "storage", "support"], line)
        for line in names:
            marked = {word for word, scope in scopes("weft", line).items() if scope != "entity"}
            self.assertEqual(marked & set(keywords), set(), line)


if __name__ == "__main__":
    unittest.main()
