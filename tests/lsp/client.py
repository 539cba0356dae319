"""An editor, as far as `weft lsp` can tell."""

import json
import os
import re
import subprocess
from typing import Any

Json = dict[str, Any]

EVERY_ABILITY: Json = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"relatedInformation": True},
    }
}


def position(text: str, offset: int) -> Json:
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def span(text: str, start: int, end: int) -> Json:
    return {"start": position(text, start), "end": position(text, end)}


def range_of(text: str, part: str) -> Json:
    return span(text, text.index(part), text.index(part) + len(part))


def frame(content: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(content), content)


class Client:
    def __init__(self, *options: str, binary: str = "WEFT") -> None:
        """`binary` is the variable of the environment that names it."""
        self.process = subprocess.Popen([os.environ[binary], "lsp", *options], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.notifications: list[Json] = []
        self.versions: dict[str, int] = {}
        self.last_id = 0

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Json:
        assert self.process.stdout
        header = re.fullmatch(rb"Content-Length: (\d+)\r\n", self.process.stdout.readline())
        assert header and self.process.stdout.readline() == b"\r\n"
        message: Json = json.loads(self.process.stdout.read(int(header[1])).decode())
        assert message["jsonrpc"] == "2.0"
        return message

    def notify(self, method: str, params: object = None, **more: object) -> None:
        message: Json = {"jsonrpc": "2.0", "method": method, **more}
        if params is not None:
            message["params"] = params
        self.write(frame(json.dumps(message, ensure_ascii=False).encode()))

    def response(self) -> Json:
        while "id" not in (message := self.read()):
            self.notifications.append(message)
        assert ("result" in message) != ("error" in message)
        return message

    def request(self, method: str, params: object = None) -> Json:
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        response = self.response()
        assert response["id"] == self.last_id
        return response

    def ask(self, method: str, uri: str, where: Json | None = None) -> Any:
        return self.request("textDocument/" + method, {"textDocument": {"uri": uri}, "position": where})["result"]

    def put(self, uri: str, text: str, language: str = "") -> None:
        """Opens the document, or changes it."""
        self.versions[uri] = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": self.versions[uri]}
        if self.versions[uri] == 1:
            self.notify("textDocument/didOpen", {"textDocument": document | {"languageId": language, "text": text}})
        else:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def close(self, uri: str) -> None:
        del self.versions[uri]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri: str) -> list[Json]:
        """The next that are published for the document's present version."""
        while True:
            for message in self.notifications:
                params = message["params"]
                if params.get("uri") == uri and params.get("version") == self.versions.get(uri):
                    self.notifications.remove(message)
                    return list(params["diagnostics"])
            self.notifications.append(self.read())

    def check(self, uri: str, text: str, language: str = "") -> list[Json]:
        self.put(uri, text, language)
        return self.diagnostics(uri)

    def finish(self) -> tuple[int, str]:
        """Ends the input, and gives the exit code and what went to standard error."""
        errors = self.process.communicate()[1]
        return self.process.returncode, errors.decode()
