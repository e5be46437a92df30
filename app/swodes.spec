# PyInstaller's description of the app: a folder with the program to double-click, and the command line.
import sys
from importlib.metadata import version

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

found = Analysis(
    ["launch.py"],
    # Commands and formats load by name, so PyInstaller cannot find them by itself.
    # Nor can it see what chardet's compiled modules import.
    hiddenimports=[
        *collect_submodules("swodes"),
        *collect_submodules("uvicorn"),
        *collect_submodules("chardet"),
        "rapidocr.main",
    ],
    datas=[
        *collect_data_files("swodes"),
        *collect_data_files("rapidocr"),
        *collect_data_files("chardet"),
        *copy_metadata("swodes"),
    ],
    # readline is under the GPL. The rest are optional imports of our dependencies that we never use.
    excludes=["readline", "tkinter", "setuptools", "pytest", "mypy", "torch", "paddle", "openvino", "sympy"],
)
# OpenCV's video plug-in for Windows is never loaded.
found.binaries = [entry for entry in found.binaries if "opencv_videoio_ffmpeg" not in entry[0]]
code = PYZ(found.pure)
icon = f"{workpath}/../icon.png" if sys.platform != "linux" else None
programs = [EXE(code, found.scripts, exclude_binaries=True, name="swodes", console=False, icon=icon)]
if sys.platform == "win32":  # there a program has a console always or never
    programs.append(EXE(code, found.scripts, exclude_binaries=True, name="swodes-cli", icon=icon))
folder = COLLECT(*programs, found.binaries, found.datas, name="swodes")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="swodes.app",
        icon=icon,
        bundle_identifier="swodes",
        version=version("swodes"),
        # It has no window of its own, so it stays out of the Dock.
        info_plist={"LSUIElement": True, "NSLocalNetworkUsageDescription": "Players' phones join the table."},
    )
