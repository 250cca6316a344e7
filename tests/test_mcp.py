"""`coursebot mcp` as a process, through the SDK's own client."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests import madeup
from tests.support import COMMAND

pytestmark = pytest.mark.slow

anyio, mcp = pytest.importorskip("anyio"), pytest.importorskip("mcp")


def talk(conversation):
    async def connect():
        server = mcp.StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ)
        )
        with anyio.fail_after(60):
            async with mcp.Client(mcp.stdio_client(server, errlog=sys.__stderr__)) as client:
                await conversation(client)

    anyio.run(connect)


async def result_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_the_tools_are_read_only_and_give_what_the_commands_give(run):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        names = ["search_courses", "get_course", "make_study_plan", "get_progress", "list_careers"]
        assert [tool.name for tool in tools] == names
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
        assert (
            await result_of(client, names[0], query="helm") == run("search", "--json", "helm").json
        )
        assert (
            await result_of(client, names[1], ref="AZ-700") == run("info", "--json", "AZ-700").json
        )
        assert (
            await result_of(client, names[2], goals=["AZ-700"])
            == run("plan", "--json", "AZ-700").json
        )
        assert await result_of(client, names[3]) == run("status", "--json").json
        careers = run("careers", "--json", "--coding", "none").json
        assert await result_of(client, names[4], coding="none") == careers

    talk(conversation)


def test_an_assistant_can_save_nothing(home):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert not any("save" in tool.input_schema["properties"] for tool in tools)
        assert await result_of(client, "make_study_plan", goals=["AZ-700"], save=True)
        for name in ("record_progress", "record_exam", "change_plan", "undo_change", "export_plan"):
            with pytest.raises(mcp.MCPError, match="No tool"):
                await client.call_tool(name, {})

    talk(conversation)
    assert not (home / "plan.json").exists()


def test_bad_arguments_are_tool_errors():
    async def conversation(client):
        for tool, arguments, words in [
            ("search_courses", {"kind": "podcast"}, "kind"),
            ("get_course", {}, "ref"),
            ("get_course", {"ref": "Conect ofices"}, "demo.vpn"),
            ("make_study_plan", {"goals": ["helm"], "start": "soon"}, "year-month-day"),
            ("search_courses", {"max_minute": 5}, "max_minute"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error and words in result.content[0].text
        with pytest.raises(mcp.MCPError, match="No tool"):
            await client.call_tool("note_learner", {})

    talk(conversation)


def test_it_sees_another_process_and_takes_calls_at_once(run):
    async def search(client, query, slug):
        assert (await result_of(client, "search_courses", query=query))["courses"][0]["uid"] == slug

    async def conversation(client):
        async with anyio.create_task_group() as group:
            for word in ["helm", "dax", "dns", "vpn"] * 5:
                group.start_soon(search, client, word, f"demo.{word}")
        run("plan", "PL-300", "--save")
        run("done", 1)
        assert (await result_of(client, "get_progress"))["done_minutes"] == 55

    talk(conversation)


def test_a_stale_catalog_is_refreshed(run, learn, age):
    run("sync")
    age(days=2)
    learn.catalogs["en-us"]["modules"].append(madeup.module("new", "Zymurgy"))

    async def conversation(client):
        while not (await result_of(client, "search_courses", query="zymurgy"))["courses"]:
            await anyio.sleep(0.1)
        assert len(learn.requests) == 2

    talk(conversation)


def test_without_the_extra_it_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    outcome = run("mcp")
    assert outcome.code == 3 and "coursebot[mcp]" in outcome.err


def test_schemas_are_plain_and_what_assistants_really_send_is_taken(learn):
    learn.guides["AZ-700"] = madeup.guide()

    async def conversation(client):
        schemas = json.dumps([tool.input_schema for tool in (await client.list_tools()).tools])
        assert [word for word in ("null", "anyOf", '"required": []') if word in schemas] == []
        habits = {
            "kind": "null",
            "max_minutes": "null",
            "related": "null",
            "wait_for_previous": True,
        }
        assert (await result_of(client, "search_courses", query="helm", **habits))["courses"]
        assert (await result_of(client, "search_courses", kind="course"))["courses"]
        assert (await result_of(client, "get_course", ref="AZ-700"))["weakest"]

    talk(conversation)


@pytest.mark.posix("signals")
def test_ctrl_c_ends_it_with_130():
    with subprocess.Popen([*COMMAND, "mcp"], stdin=-1, stdout=-1) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 130


def test_a_long_result_is_short_in_both_forms_unless_the_whole_is_asked_for(real_catalog):
    async def conversation(client):
        short = await client.call_tool("get_course", {"ref": "AZ-104"})
        whole = await result_of(client, "get_course", ref="AZ-104", full=True)
        assert json.loads(short.content[0].text) | {"shortened": True} == short.structured_content
        assert len(json.dumps(short.structured_content)) < 0.6 * len(json.dumps(whole))

    talk(conversation)
