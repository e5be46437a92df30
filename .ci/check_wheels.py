"""Check that every dependency, the `ocr` extra included, resolves to a wheel on each supported system."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
SYSTEMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "macOS 14 on Intel": "x86_64-apple-darwin",
    "macOS 14 on Apple silicon": "aarch64-apple-darwin",
    "Linux": "x86_64-manylinux_2_28",
}
PYTHONS = ("3.11", "3.13")


def resolve(platform, python):
    """What stops the install, or nothing."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]
    command += ["--extra", "ocr", "--python-platform", platform, "--python-version", python, PROJECT]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return result.stderr if result.returncode else ""


def main():
    failures = [
        f"{name}, Python {python}:\n{problem}"
        for name, platform in SYSTEMS.items()
        for python in PYTHONS
        if (problem := resolve(platform, python))
    ]
    if failures:
        sys.exit("\n".join(failures))
    print(f"Every dependency has a wheel for {', '.join(SYSTEMS)}, on Python {' and '.join(PYTHONS)}.")


if __name__ == "__main__":
    main()
