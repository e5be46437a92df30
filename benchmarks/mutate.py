"""Feed damaged files of each format to their readers: `python -m benchmarks.mutate [FILES_EACH]`.

The only failure allowed is a SwodesError. A file that fails otherwise is saved under build/fuzz.
"""

import contextlib
import io
import json
import random
import sys
import traceback
from pathlib import Path

from PIL import Image

from swodes import SwodesError
from swodes.books.cast import cast_book, cast_data
from swodes.books.catalogue import catalogue_book, catalogue_data
from swodes.books.convert import read_book
from swodes.documents.picture import picture_as_pdf
from swodes.files.character import from_toml, to_toml
from swodes.files.house import rules_from_toml, rules_to_toml
from swodes.rules.house import HouseRules
from tests.cast.test_foundry import SKIFF, WARDEN
from tests.catalogue.test_checks import CALLS
from tests.catalogue.test_entries import BOOKS as LAYOUTS
from tests.catalogue.test_entries import POWERS
from tests.documents.pdf.making import GUARD, SHIP, make
from tests.documents.pdf.test_drawing import illustrated, nested
from tests.documents.pdf.test_fields import sheet
from tests.documents.samples import EACH_FORMAT, SHIPS, xls, zipped
from tests.documents.test_opening import damaged
from tests.documents.test_structure import BOOKS
from tests.text.order import check_order

SAMPLES = Path(__file__).parents[1] / "tests" / "characters" / "samples"


def book(data, name):
    read = read_book(data, name)
    with contextlib.suppress(SwodesError):
        cast_book(read)
    catalogue_book(read)
    read.written()
    read.report()
    check_order(structure := read.document.structure)
    for block in structure.blocks:
        if block.kind == "picture":
            read.document.picture(block.picture)


def pictures():
    for kind in ("png", "jpeg"):
        Image.linear_gradient("L").save(output := io.BytesIO(), kind)
        yield f"page.{kind}", output.getvalue()
    yield "page.heic", (SAMPLES.parents[1] / "documents" / "test_picture.heic").read_bytes()


def targets():
    for name, data in EACH_FORMAT.items():
        yield name, data, book
    yield "book.xls", xls(SHIPS), book
    for kind, data in BOOKS.items():
        yield f"styled.{kind}", data, book
    for name, text in (*LAYOUTS.items(), ("powers.txt", POWERS), ("checks.md", CALLS)):
        yield name, text.encode(), book
    yield "books.zip", zipped(EACH_FORMAT), catalogue_data
    for name, data in pictures():
        yield name, data, lambda data, _: picture_as_pdf(data)
    yield "book.pdf", make(GUARD, SHIP, illustrated, nested, pageCompression=0), book
    yield "form.pdf", make(sheet, pageCompression=0), book
    yield "foundry.db", f"{json.dumps(WARDEN)}\n{json.dumps(SKIFF)}".encode(), cast_data
    for path in sorted(SAMPLES.iterdir()):
        yield path.name, path.read_bytes(), lambda data, _: to_toml(from_toml(data))
    house = rules_to_toml(HouseRules()).encode()
    yield "house.toml", house, lambda data, _: rules_from_toml(data.decode(errors="replace"))


def main(count):
    failures = 0
    for name, sound, use in targets():
        rng, refused = random.Random(name), 0
        for number in range(count):
            data = damaged(sound, rng)
            try:
                use(data, name)
            except SwodesError:
                refused += 1
            except Exception:
                failures += 1
                traceback.print_exc(limit=-2)
                Path("build/fuzz").mkdir(parents=True, exist_ok=True)
                Path(f"build/fuzz/{number}-{name}").write_bytes(data)
        print(f"{name}: {count} files, {refused} refused")
    print(f"{failures} failures")
    return failures


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000) > 0)
