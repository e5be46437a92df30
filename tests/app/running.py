"""`swodes app` in a process of its own."""

import contextlib
import re
import subprocess
import sys

import httpx


def command(folder, *more):
    return [sys.executable, "-m", "swodes", "app", "--folder", str(folder), "--port", "0", *more]


class App:
    """`client` is the user's browser: it has opened the home page's link."""

    def __init__(self, process):
        self.process = process
        found = next(found for line in process.stdout if (found := re.search(r"(http\S+)/home/\S+", line)))
        self.link, self.url = found[0], found[1]
        self.client = httpx.Client(trust_env=False, verify=False, timeout=60, follow_redirects=True)
        self.client.get(self.link).raise_for_status()

    def page(self):
        return self.client.get(self.url).text

    def post(self, path, origin=None, content=None, **fields):
        origin = origin or self.url
        return self.client.post(
            origin + path, data=fields or None, content=content, headers={"Origin": origin}
        )

    def open(self, path, **more):
        """Do something that opens a table, follow it there, and give the table's address."""
        answer = self.post(path, **more)
        assert answer.is_success, answer.text
        self.arrived = self.client.get(answer.headers["X-Go-To"])
        return answer.headers["X-Go-To"].partition("/gm/")[0]


@contextlib.contextmanager
def running_app(folder):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(folder, "--no-browser"), **pipes) as process:
        try:
            app = App(process)
            with contextlib.closing(app.client):
                yield app
        finally:
            process.kill()
