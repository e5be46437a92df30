"""Where the built app starts. With no arguments, as from a double click, it opens the home page."""

import multiprocessing
import os
import sys

from swodes.documents.processes import serve_if_asked

if __name__ == "__main__":
    if sys.platform == "linux":
        # A browser that we start must use the system's libraries, and a copy of ourselves must find ours.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if own := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = own
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    # Workers and helpers are this same program, and go no further.
    serve_if_asked()
    multiprocessing.freeze_support()
    if sys.platform == "darwin" and not sys.argv[1:]:
        import subprocess

        # Finder does not start an app that is running, so the next double click needs this one gone.
        subprocess.Popen([sys.executable, "app"], start_new_session=True)
        sys.exit()
    from swodes.cli import main

    sys.argv[1:] = sys.argv[1:] or ["app"]
    main()
