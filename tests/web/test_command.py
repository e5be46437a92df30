"""`swodes play`."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from benchmarks.table import large_pdf, served
from swodes.table.features import open_campaign
from swodes.web.listener import listen


def test_a_port_in_use_is_explained_and_leaves_no_file(run):
    with listen(0) as taken:
        port = taken.getsockname()[1]
        result = run("play", "--port", port, "--no-browser")
    assert result.exit_code == 1
    assert f"Port {port} is in use" in result.output
    assert not list(Path().iterdir())


def test_a_campaign_already_open_is_explained(run):
    with contextlib.closing(open_campaign(Path("friday.swodes"))):
        result = run("play", "friday", "--no-browser", "--port", 0)
    assert (result.exit_code, "friday.swodes: is already open" in result.output) == (1, True)


def test_a_book_given_by_mistake_is_refused_untouched(run):
    Path("book.md").write_text("Hull: 4D\n" * 100)
    assert "not a swodes campaign" in run("play", "book.md", "--no-browser", "--port", 0).output
    assert Path("book.md").read_text() == "Hull: 4D\n" * 100


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_the_demo_opens_and_ctrl_c_ends_it_cleanly_with_a_stream_open_and_a_book_converting(tmp_path):
    command = [sys.executable, "-m", "swodes", "play", "--demo", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as table:
        try:
            link = next(found for line in table.stdout if (found := re.search(r"(http\S+)/gm/\S+", line)))
            assert link[1].startswith("http://127.0.0.1:")
            with httpx.Client(
                base_url=link[1], headers={"Origin": link[1]}, trust_env=False, timeout=60
            ) as gm:
                assert "Sefa Dray" in gm.get(link[0], follow_redirects=True).text
                with gm.stream("GET", "/events"):
                    gm.post("/books?name=large.pdf", content=large_pdf(40)).raise_for_status()
                    table.send_signal(signal.SIGINT)
                    assert table.wait(60) == 0
            assert table.stderr.read() == ""
        finally:
            table.kill()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Backups", "demo.swodes"]
    assert list(tmp_path.glob("Backups/demo *.swodes"))


@pytest.mark.parametrize("module", ["click", "swodes.rules.errors", "starlette"])
def test_ctrl_c_while_it_starts_prints_no_traceback(tmp_path, module):
    script = f"""if True:
        import sys
        def interrupt(event, details):
            if event == "import" and details[0] == {module!r}:
                raise KeyboardInterrupt
        sys.addaudithook(interrupt)
        from swodes.cli import main
        main()
    """
    command = [sys.executable, "-c", script, "play", "--port", "0", "--no-browser"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0
    assert result.stderr.strip() in ("", "Aborted!")


def test_a_public_address_prints_the_invitation_and_a_gms_link_on_another_port(tmp_path):
    with served(tmp_path / "a.swodes", "--public-url", "https://table.example") as table:
        said = table.process.stdout.readline() + table.process.stdout.readline()
    port = re.search(r"at 127\.0\.0\.1:(\d+)", said)[1]
    assert not table.url.endswith(port)
    assert "https://table.example/join?invitation=" in said
