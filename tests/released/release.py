"""Runs a released swodes, or today's, from outside: by its commands and its pages' requests."""

import contextlib
import io
import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import httpx
import pytest

from tests.programs import need

RELEASES = ("4d9816b57f4e03cbda76cea72bfba415b4299ef2", "408348823c45cd6434ac16f70f010a59678729db")
ROOT = Path(__file__).parents[2]


class Swodes:
    def __init__(self, source, folder):
        self.source, self.folder = source, folder
        self._options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(source), "PYTHONUTF8": "1"}}

    @classmethod
    def released(cls, commit, folder):
        packed = subprocess.run([need("git"), "archive", commit, "src"], cwd=ROOT, capture_output=True)
        if packed.returncode:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("this checkout lacks the released commit")
        with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
            archive.extractall(folder / "release", filter="data")
        return cls(folder / "release/src", folder)

    def python(self, *words):
        done = subprocess.run(
            [sys.executable, *words], capture_output=True, encoding="utf-8", **self._options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run(self, *words):
        return self.python("-m", "swodes", *words)

    @contextlib.contextmanager
    def play(self, *words):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command = [sys.executable, "-m", "swodes", "play", *words, "--no-browser", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **self._options) as process:
            try:
                link = next(
                    found for line in process.stdout if (found := re.search(r"(http://\S+)/gm/\S+", line))
                )
                with contextlib.ExitStack() as clients:
                    yield Table(link[1], link[0], self.folder / "peek", clients)
            finally:
                process.terminate()


class Table:
    def __init__(self, url, gm_link, scratch, clients):
        self._url, self._scratch, self._clients = url, scratch, clients
        self.gm = self.visitor()
        self.gm.get(gm_link)

    def visitor(self, cookies=None):
        options = {"trust_env": False, "verify": False, "timeout": 60, "cookies": cookies}
        return self._clients.enter_context(
            httpx.Client(base_url=self._url, headers={"Origin": self._url}, **options)
        )

    def post(self, path, /, *, by=None, **fields):
        answer = (by or self.gm).post(path, data=fields)
        assert answer.is_success, f"{path}: {answer.text}"
        return answer.headers.get("x-go-to", "")

    def records(self, kind):
        """By id, from a backup."""
        self._scratch.write_bytes(self.gm.get("/campaign/backup").content)
        return read_records(self._scratch).get(kind, {})

    def wait_for(self, find):
        for _ in range(600):
            if found := find():
                return found
            time.sleep(0.1)
        raise AssertionError("The table did not get there.")


def read_records(path):
    """Every record and log entry of a campaign's file, by kind and id."""
    kinds = {}
    with contextlib.closing(sqlite3.connect(path)) as db:
        for kind, key, body in db.execute(
            "SELECT kind, id, body FROM records UNION SELECT 'log', id, body FROM log"
        ):
            kinds.setdefault(kind, {})[key] = json.loads(body)
    return kinds
