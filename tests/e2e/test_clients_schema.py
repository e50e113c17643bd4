"""Every kind of reply fits the official schema of its revision.

tests/e2e/install-clients provides the schemas from 2025-03-26 on, so 2024-11-05 is held to
its successor's. MCP_SCHEMA_DIR names another folder of REVISION.json files.
"""

import json
import os
import subprocess
from pathlib import Path

import jsonschema
import pytest
from served import CARD_BASE64, CLIENTS, command

SCHEMAS = Path(os.environ.get("MCP_SCHEMA_DIR", CLIENTS / "schemas"))
MODERN = "2026-07-28"
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


class Client:
    def __init__(self, process, revision):
        self.process, self.revision, self.progress = process, revision, 0
        file = SCHEMAS / f"{revision}.json"
        if revision == "2024-11-05" and not file.exists():
            file = SCHEMAS / "2025-03-26.json"
        self.schema = json.loads(file.read_text())

    def check(self, value, name):
        folder = "$defs" if "$defs" in self.schema else "definitions"
        validator = jsonschema.validators.validator_for(self.schema)
        validator({**self.schema, "$ref": f"#/{folder}/{name}"}).validate(value)

    def exchange(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        while True:
            self.line = self.process.stdout.readline()
            reply = json.loads(self.line)
            self.check(reply, "JSONRPCMessage")
            if "method" not in reply:
                return reply
            self.check(reply, "ProgressNotification")
            self.progress += 1

    def ask(self, method, meta=None, **params):
        params["_meta"] = {"progressToken": 7}
        if self.revision == MODERN:
            params["_meta"][VERSION_KEY] = MODERN
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = {}
        params["_meta"].update(meta or {})
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.exchange(json.dumps(request))

    def result(self, kind, method, **params):
        result = self.ask(method, **params)["result"]
        self.check(result, kind)
        return result


@pytest.fixture(params=["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", MODERN])
def client(request, tmp_path):
    pipe = subprocess.PIPE
    with subprocess.Popen(command(tmp_path), stdin=pipe, stdout=pipe) as process:
        client = Client(process, request.param)
        if client.revision == MODERN:
            client.result("DiscoverResult", "server/discover")
        else:
            hello = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
            client.result("InitializeResult", "initialize", protocolVersion=request.param, **hello)
            client.result("EmptyResult", "ping")
        yield client


def test_results_fit(client):
    for tool, arguments, fails in [
        ("upload_image", {"source": CARD_BASE64}, False),
        ("capture_screen", {}, False),
        ("set_time", {"block": False}, False),
        ("set_mode", {}, True),
    ]:
        result = client.result("CallToolResult", "tools/call", name=tool, arguments=arguments)
        assert result["isError"] == fails, result
    assert client.progress > 0
    for prompt in client.result("ListPromptsResult", "prompts/list")["prompts"]:
        client.result("GetPromptResult", "prompts/get", name=prompt["name"])
    screen = client.result("ListResourcesResult", "resources/list")["resources"][0]
    client.result("ReadResourceResult", "resources/read", uri=screen["uri"])
    client.result("ListResourceTemplatesResult", "resources/templates/list")


def test_the_list_of_tools_fits_and_is_small(client):
    tools = client.result("ListToolsResult", "tools/list")["tools"]
    assert len(client.line) < 26_000
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        assert len(json.dumps(tool["inputSchema"])) < 4000, tool["name"]


def test_a_client_that_validates_may_pass_a_card_as_json(client):
    tools = client.result("ListToolsResult", "tools/list")["tools"]
    schema = next(tool["inputSchema"] for tool in tools if tool["name"] == "show")
    for content in ["Hi", {"markdown": "Hi"}, ["One", {"markdown": "Two"}]]:
        arguments = {"content": content, "area": "a", "rect": [0, 0, 200, 100], "preview": True}
        jsonschema.validate(arguments, schema)
        result = client.result("CallToolResult", "tools/call", name="show", arguments=arguments)
        assert not result["isError"], result


def test_errors_and_batches_fit(client):
    assert "error" in client.ask("absent")
    assert "error" in client.ask("tools/call", name="absent")
    assert client.ask("resources/read", uri="a:b")["error"]["data"] == {"uri": "a:b"}
    if client.revision == "2025-03-26":
        batch = [{"jsonrpc": "2.0", "id": method, "method": method} for method in ["ping", "x"]]
        assert len(client.exchange(json.dumps(batch))) == 2
    # Older schemas have no place for an error that answers no id.
    if client.revision >= "2025-11-25":
        assert client.exchange("{")["error"]["code"] == -32700
    if client.revision == MODERN:
        reply = client.ask("tools/list", meta={VERSION_KEY: "2099-01-01"})
        client.check(reply, "UnsupportedProtocolVersionError")
