"""Finding outside programs from an app that was not started in a shell."""

import os
import shutil
import sys
from pathlib import Path


def find_program(name: str) -> str | None:
    """Finds a program on the PATH, or where its installer puts it.

    Finder gives an app no Homebrew on its PATH, and on Windows a running app never sees a new entry.
    """
    if sys.platform == "win32":
        roots = [os.environ.get(root) for root in ("ProgramFiles(x86)", "ProgramFiles")]
        usual = [str(Path(root, name)) for root in roots if root]
    else:
        usual = ["/opt/homebrew/bin", "/usr/local/bin"]
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *usual]))
