"""Unpack the download in dist/ and use it as a GM would: convert a PDF and a scan, print a sheet, roll."""

import http.cookiejar
import json
import os
import re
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

DIST = Path(__file__).resolve().parents[1] / "dist"
PROGRAM = {"win32": "swodes.exe", "darwin": "swodes.app/Contents/MacOS/swodes"}.get(sys.platform, "swodes")
COMMAND_LINE = "swodes-cli.exe" if sys.platform == "win32" else PROGRAM
BOOK = b"#for _ in range(40) [Hull: 4D+2, Shields: 2D #pagebreak(weak: true)]"  # long enough for helpers
SCAN = b"#set page(width: 400pt, height: 100pt)\n#text(16pt)[The freighter has Hull: 4D+2]"
# OpenCV, the codecs that its wheel for macOS holds, and readline.
UNDER_THE_GPL = re.compile(r"(?i)^cv2|opencv|ffmpeg|avcodec|x26[45]|readline")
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


def use_table(table):
    def find_download():
        return re.search(r"(?s)<h2>ship.pdf.*?(/books/\w+/download)", fetch(f"{table}/books")[0].decode())

    fetch(f"{table}/books?name=ship.pdf", typst.compile(BOOK))
    assert "+7" in text_of(fetch(f"{table}{wait_for(find_download)[1]}?anyway=1")[0])
    member, name = re.search(r'href="/cast/([0-9a-f]{14})">([^<]+)', fetch(table)[0].decode()).groups()
    assert name in text_of(fetch(f"{table}/cast/{member}/print")[0])
    fetch(f"{table}/roll", {"level": "4D+2", "faces": "9 4", "die": "stressed"})
    assert b"**24**" in fetch(f"{table}/log.md")[0]


def use_app(folder, quiet):
    """Gives the seconds from its start to its home page."""
    running, started = folder / "campaigns/.running", time.monotonic()
    command = [folder / "swodes" / PROGRAM, "app", "--no-browser", "--port", "0", "--folder", running.parent]
    with subprocess.Popen(command, **quiet) as app:
        try:
            link = wait_for(lambda: running.exists() and re.search(r"http://\S+", running.read_text()))[0]
            assert b"demo" in fetch(link)[0]
            seconds, home = time.monotonic() - started, link.partition("/home/")[0]
            gm_link = fetch(f"{home}/demo", {})[1]["X-Go-To"]
            fetch(gm_link)
            use_table(gm_link.partition("/gm/")[0])
            fetch(f"{home}/quit", {})
            assert app.wait(60) == 0
        finally:
            app.kill()
    return seconds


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
        seconds = use_app(folder, quiet | {"stdout": subprocess.DEVNULL})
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
