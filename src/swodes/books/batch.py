"""Which files a command converts, and where each result goes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from swodes.files.safe import identity

STANDARD = "-"
# What is picked from a folder. The last few are not read, but the user should hear what to save them as.
_DOCUMENTS = {
    *(".txt", ".text", ".md", ".markdown", ".wiki", ".mediawiki", ".wikitext", ".rst"),
    *(".pdf", ".docx", ".docm", ".odt", ".html", ".htm", ".xhtml"),
    *(".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".yaml", ".yml"),
    *(".doc", ".rtf", ".xls", ".ods", ".epub"),
}


@dataclass(frozen=True, slots=True)
class Source:
    path: Path | None  # None is standard input
    inside: Path  # its name within an output folder

    @property
    def name(self) -> str:
        return "standard input" if self.path is None else str(self.path)

    def target(self, folder: Path | None, suffix: str = "") -> Path:
        """Its own name in another folder, so that links between pages still work; else NAME.swodes.EXT."""
        own = self.path or self.inside
        path = own if folder is None else folder / self.inside
        if identity(path) != identity(own) or self.path is None:
            return path
        return path.with_name(f"{path.stem}.swodes{path.suffix or suffix}")


def gather(names: Sequence[str], output: Path | None) -> tuple[list[Source], list[str]]:
    """Each named file and each document under a named folder, once; and the files passed over."""
    sources: dict[object, Source] = {}
    passed: list[str] = []
    for name in names:
        path = Path(name)
        if name == STANDARD:
            sources[name] = Source(None, Path("standard-input.txt"))
        elif not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is denied
            sources.setdefault(identity(path), Source(path, Path(path.name)))
        else:
            for file, wanted in _walk(path, output):
                if wanted:
                    sources.setdefault(identity(file), Source(file, file.relative_to(path)))
                else:
                    passed.append(str(file))
    return list(sources.values()), passed


def _walk(top: Path, output: Path | None) -> Iterator[tuple[Path, bool]]:
    """Leaves out hidden files, Office's lock files and the results of an earlier run."""
    results = output and identity(output)
    unreadable: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=unreadable.append):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and identity(Path(folder, name)) != results
        )
        for name in sorted(files):
            if not name.startswith((".", "~$")) and "swodes" not in name.split(".")[1:]:
                yield Path(folder, name), Path(name).suffix.lower() in _DOCUMENTS
    # Reading one fails in its turn, with the reason.
    yield from ((Path(error.filename), True) for error in unreadable)
