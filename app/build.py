"""Build the app for this system into dist/: a folder that needs no Python, its licences, and an archive."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import typst
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
DIST, WORK = ROOT / "dist", ROOT / "build"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
MODELS_ONLY = "rapidocr"  # the app has two of its models, and none of its code or of what that needs
ICON = b'#set page(width: 512pt, height: 512pt, margin: 0pt, fill: none)\n#image("die.svg", width: 100%)'


def find_bundled(name, extra, found=None):
    """The distribution and all that it needs on this system, by name."""
    found = {} if found is None else found
    distribution = metadata.distribution(name)
    found[distribution.name] = distribution
    if distribution.name == MODELS_ONLY:
        return found
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            for wanted in requirement.extras or [""]:
                if wanted or metadata.distribution(requirement.name).name not in found:
                    find_bundled(requirement.name, wanted, found)
    return found


def write_licences(folder):
    """Each dependency's own licence files, and an index of them."""
    index = ["swodes includes these. Each folder holds the licence files that came with it.", ""]
    bundled = find_bundled("swodes", "ocr") | {"pyinstaller": metadata.distribution("pyinstaller")}
    for name, distribution in sorted(bundled.items(), key=lambda pair: pair[0].lower()):
        (folder / name).mkdir(parents=True)
        for file in distribution.files or ():
            if LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                shutil.copy(file.locate(), folder / name / "-".join(file.parts[1:]))
        about = distribution.metadata
        classified = [
            line.rpartition(" :: ")[2] for line in about.get_all("Classifier", []) if "License ::" in line
        ]
        licence = about.get("License-Expression") or ", ".join(classified) or about.get("License", "")[:80]
        index.append(f"{name} {distribution.version}: {licence}")
    for vendored in ("web/static/vendor", "printing/fonts"):
        for file in (ROOT / "src/swodes" / vendored).glob("*LICENSE*"):
            shutil.copy(file, folder / "swodes")
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    (folder / "Python").mkdir()
    shutil.copy(next(file for home in homes for file in home.glob("LICENSE*")), folder / "Python")
    index.append("Of PyInstaller only the launcher is here, which its licence frees for any program.")
    index.append("Of RapidOCR only two models are here, which are PaddleOCR's, copyright Baidu: Apache-2.0.")
    index.append("The typeface Oxanium, whose licence is in the folder swodes: OFL-1.1")
    index.append(f"Python {platform.python_version()}: PSF-2.0")
    (folder / "index.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def main():
    shutil.rmtree(DIST, ignore_errors=True)
    WORK.mkdir(exist_ok=True)
    typst.compile(ICON, output=WORK / "icon.png", root=ROOT / "src/swodes/web/static", format="png", ppi=72)
    options = ["--noconfirm", "--log-level", "WARN", "--distpath", DIST, "--workpath", WORK]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, ROOT / "app/swodes.spec"], check=True)
    folder = DIST / "swodes"
    if SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        (DIST / "swodes.app").rename(folder / "swodes.app")
    write_licences(folder / "licences")
    shutil.copy(ROOT / "app/START.txt", folder)
    name = f"swodes-{metadata.version('swodes')}-{SYSTEM}-{platform.machine().lower()}"
    # A zip would lose the links and the permission to run that Linux and macOS need.
    archive = shutil.make_archive(str(DIST / name), "zip" if SYSTEM == "windows" else "gztar", DIST, "swodes")
    print(f"{archive}: {Path(archive).stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
