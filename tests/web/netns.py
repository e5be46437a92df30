"""A home network of two hosts: two network namespaces, joined to each other and to nothing else."""

import contextlib
import os
import subprocess

import pytest

from tests.programs import need

LAPTOP, PHONE = "192.168.77.1", "192.168.77.2"


class Host:
    def __init__(self, name):
        self.name, self._ip = name, need("ip")

    def command(self, *words):
        return [self._ip, "netns", "exec", self.name, *map(str, words)]

    def ip(self, words):
        subprocess.run([self._ip, "-n", self.name, *words.split()], check=True)


@contextlib.contextmanager
def home_network():
    """The GM's laptop and a player's phone."""
    laptop, phone = (Host(f"swodes-{os.getpid()}-{name}") for name in ("laptop", "phone"))
    with contextlib.ExitStack() as stack:
        for host in (laptop, phone):
            if subprocess.run([need("ip"), "netns", "add", host.name], capture_output=True).returncode:
                (pytest.fail if os.environ.get("CI") else pytest.skip)("network namespaces need root")
            stack.callback(subprocess.run, [need("ip"), "netns", "delete", host.name])
        laptop.ip(f"link add wlan0 type veth peer name wlan0 netns {phone.name}")
        for host, address in ((laptop, LAPTOP), (phone, PHONE)):
            for words in (f"address add {address}/24 dev wlan0", "link set wlan0 up", "link set lo up"):
                host.ip(words)
        yield laptop, phone
