# PyInstaller's description of the app: a folder with the program to double-click, and the command line.
import sys
from importlib.metadata import version

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from swodes.documents.ocr import models

IN_APP = f"swodes/documents/ocr/{models.APP_FOLDER}"

found = Analysis(
    ["launch.py"],
    # Commands and formats load by name, so PyInstaller cannot find them by itself.
    # Nor can it see what chardet's compiled modules import.
    hiddenimports=[
        *collect_submodules("swodes"),
        *collect_submodules("uvicorn"),
        *collect_submodules("chardet"),
    ],
    datas=[
        *collect_data_files("swodes"),
        *((str(models.model_folder() / name), IN_APP) for name in (models.DETECTOR, models.RECOGNISER)),
        *collect_data_files("chardet"),
        *copy_metadata("swodes"),
    ],
    # readline is under the GPL, and so are codecs in the Mac's OpenCV, which RapidOCR brings along.
    # The rest are optional imports of our dependencies that we never use.
    excludes=["readline", "cv2", "rapidocr", "tkinter", "setuptools", "pytest", "mypy", "torch", "sympy"],
)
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
