"""Unpack the download in dist/ and use it as a GM would: convert a PDF and a scan, print a sheet, roll."""

import contextlib
import http.cookiejar
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pypdfium2
import typst
from filelock import FileLock

DIST = Path(__file__).resolve().parents[1] / "dist"
PROGRAM = {"win32": "swodes.exe", "darwin": "swodes.app/Contents/MacOS/swodes"}.get(sys.platform, "swodes")
COMMAND_LINE = "swodes-cli.exe" if sys.platform == "win32" else PROGRAM
BOOK = b"#for _ in range(40) [Hull: 4D+2, Shields: 2D #pagebreak(weak: true)]"  # long enough for helpers
SCAN = b"#set page(width: 400pt, height: 100pt)\n#text(16pt)[The freighter has Hull: 4D+2]"
# OpenCV, the codecs that its wheel for macOS holds, and readline.
UNDER_THE_GPL = re.compile(r"(?i)^cv2|opencv|ffmpeg|avcodec|x26[45]|readline")
# It stands in for the user's browser, and notes each page that it is asked to open.
STAND_IN = "import sys\nwith open(sys.argv[1], 'a') as asked:\n    print(sys.argv[2], file=asked)\n"
BROWSER = urllib.request.build_opener(
    urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
)


def fetch(url, body=None):
    """The answer's bytes and headers. With a body, it posts."""
    headers = {"Origin": re.match(r"http://[^/]+", url)[0]}
    if isinstance(body, dict):
        body = urllib.parse.urlencode(body).encode()
    elif body:
        headers["Content-Type"] = "application/octet-stream"
    try:
        with BROWSER.open(urllib.request.Request(url, body, headers), timeout=180) as answer:
            return answer.read(), answer.headers
    except urllib.error.HTTPError as error:
        sys.exit(f"{url}: {error.read().decode()}")


def wait_for(find):
    deadline = time.monotonic() + 180
    while not (found := find()):
        assert time.monotonic() < deadline, "The app did not get there."
        time.sleep(0.02)
    return found


def text_of(pdf):
    return pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()


def open_table(home, path):
    """Presses a button of the home page. Gives the table's address, and the page that it opens at."""
    gm_link = fetch(f"{home}{path}", {})[1]["X-Go-To"]
    return gm_link.partition("/gm/")[0], fetch(gm_link)[0]


def convert_a_book(home):
    table, page = open_table(home, "/convert")
    assert b"<h1>Convert a book" in page
    fetch(f"{table}/books?name=ship.pdf", typst.compile(BOOK))
    download = wait_for(lambda: re.search(r"/convert/\w+/download", fetch(f"{table}/convert")[0].decode()))[0]
    assert "+7" in text_of(fetch(f"{table}{download}?anyway=1")[0])
    cover = wait_for(lambda: re.search(r"/books/\w+/cover", fetch(f"{table}/books")[0].decode()))[0]
    assert fetch(f"{table}{cover}")[0].startswith(b"\xff\xd8")


def play_the_demo(home):
    table, _ = open_table(home, "/demo")
    sheet = re.search(r"/cast/[0-9a-f]{14}", fetch(f"{table}/search?q=Sefa+Dray&part=short")[0].decode())[0]
    assert "sefa dray" in text_of(fetch(f"{table}{sheet}/print")[0]).lower()
    fetch(f"{table}/roll", {"level": "4D+2", "faces": "9 4", "die": "stressed"})
    assert b"**24**" in fetch(f"{table}/log.md")[0]


def stand_in_browser(folder):
    """Gives a value for BROWSER, and a function that lists the pages which it has been asked for."""
    script, asked = folder / "browser.py", folder / "asked.txt"
    script.write_text(STAND_IN)
    asked.touch()
    # On every system, `webbrowser` splits a command that holds %s as a Unix shell would.
    command = shlex.join([sys.executable, "-I", "-S", str(script), str(asked)])
    return f"{command} %s", lambda: asked.read_text().split("\n")[:-1]


def use_app(program, folder, quiet):
    """Starts the app as a double click does, and gives the seconds from then to its home page."""
    campaigns, (browser, pages_asked) = folder / "campaigns", stand_in_browser(folder)
    running, started = campaigns / ".running", time.monotonic()
    quiet = quiet | {"env": quiet["env"] | {"SWODES_FOLDER": str(campaigns), "BROWSER": browser}}
    with subprocess.Popen(program, **quiet) as app:
        try:
            (link,) = wait_for(pages_asked)
            assert running.exists(), f"The app did not start. It says why in {link}"
            assert link == running.read_text(), f"The browser was sent to {link}"
            assert b"Open the demo" in fetch(link)[0]
            seconds, home = time.monotonic() - started, link.partition("/home/")[0]
            subprocess.run(program, check=True, timeout=180, **quiet)  # a second double click
            assert wait_for(lambda: pages_asked()[1:]) == [link]
            convert_a_book(home)
            play_the_demo(home)
            fetch(f"{home}/quit", {})
            # On macOS the process that we started has long gone, so go by the lock that the app holds.
            with FileLock(campaigns / ".lock", timeout=60):
                assert not running.exists()
            assert app.wait(60) == 0
            assert not (campaigns / "errors.log").exists()
        finally:
            quit_if_running(running)
            app.kill()
    return seconds


def quit_if_running(running):
    """Ends an app that a failure has left running. On macOS it is no child of ours, so it must be asked."""
    with contextlib.suppress(OSError, SystemExit):
        fetch(link := running.read_text())
        fetch(f"{link.partition('/home/')[0]}/quit", {})


def main():
    (archive,) = DIST.glob("swodes-*")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        shutil.unpack_archive(archive, folder)
        assert (folder / "swodes/licences/swodes").is_dir()
        unwanted = [path.name for path in folder.rglob("*") if UNDER_THE_GPL.search(path.name)]
        assert not unwanted, f"The app must not hold these: {unwanted}"
        # With an empty PATH it can lean on no Python.
        quiet = {"cwd": folder, "env": os.environ | {"PATH": ""}, "stdin": subprocess.DEVNULL}
        seconds = use_app([folder / "swodes" / PROGRAM], folder, quiet | {"stdout": subprocess.DEVNULL})
        program = folder / "swodes" / COMMAND_LINE
        (folder / "old.txt").write_bytes("Zoë’s cloak gives a –1D penalty.".encode("cp1252"))
        subprocess.run([program, "convert", "old.txt", "-o", "new.txt"], check=True, **quiet)
        assert "–4" in (folder / "new.txt").read_text(encoding="cp1252")  # so chardet's models are packed
        (folder / "scan.png").write_bytes(typst.compile(SCAN, format="png", ppi=200))
        command = [program, "convert", "scan.png", "-o", "scan.txt", "--json"]
        report = subprocess.run(command, check=True, stdout=subprocess.PIPE, **quiet).stdout
        assert "Hull: 11" in (folder / "scan.txt").read_text()
        assert json.loads(report)["findings"][0]["readings"] == ["4D+2", "4D+2"]
    print(f"{archive.name} reached its home page in {seconds:.1f} s, converted, printed and rolled.")


if __name__ == "__main__":
    main()
