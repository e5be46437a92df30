"""Install swodes away from the checkout and use it: convert a PDF, print a sheet, open the demo table.

It installs a newly built wheel, or with `--git` this checkout's last commit by its git URL.
"""

import http.cookiejar
import re
import socket
import subprocess
import sys
import tempfile
import threading
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAKE_PDF = "import typst; typst.compile(b'Hull: 4D+2, Shields: 2D', output='book.pdf')"


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder, from_git):
    venv.create(folder / "env", with_pip=True)
    pip = (folder / "env/bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check")
    if from_git:
        package = f"git+{ROOT.as_uri()}"
    else:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT, folder=folder)
        (package,) = folder.glob("swodes-*.whl")
    run(*pip, "install", "-c", ROOT / "constraints.txt", package, folder=folder)


def open_demo(swodes, folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [swodes, "play", "--demo", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as table:
        watchdog = threading.Timer(120, table.kill)
        watchdog.start()
        try:
            link = next(found[0] for line in table.stdout if (found := re.search(r"http://\S+", line)))
            cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
            with browser.open(link, timeout=30) as reply:
                page, address = reply.read().decode(), reply.url
            assets = re.findall(r'(?:src|href)="(/(?:static|help)/[^"]+)"', page)
            for asset in (*assets, "/fonts/Oxanium-Bold.ttf", "/help/images/play.png"):
                browser.open(urllib.request.urljoin(address, asset), timeout=30).close()
            return page
        finally:
            watchdog.cancel()
            table.terminate()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder, "--git" in sys.argv)
        swodes = folder / "env/bin/swodes"
        run(folder / "env/bin/python", "-c", MAKE_PDF, folder=folder)
        run(swodes, "convert", "book.pdf", folder=folder)
        assert (folder / "book.swodes.pdf").read_bytes().startswith(b"%PDF")
        assert "Hull: 11, Shields: +7" in (
            run(swodes, "convert", "book.pdf", "-o", "book.txt", folder=folder)
            + (folder / "book.txt").read_text()
        )
        run(swodes, "character", "new", "issa.toml", "--name", "Issa", "--add", "dex=7", folder=folder)
        run(swodes, "character", "sheet", "issa.toml", "-o", "sheet.pdf", folder=folder)
        assert (folder / "sheet.pdf").read_bytes().startswith(b"%PDF")
        assert "The loading dock" in open_demo(swodes, folder)
    print("The installed package converted a PDF, printed a sheet and opened the demo table.")


if __name__ == "__main__":
    main()
