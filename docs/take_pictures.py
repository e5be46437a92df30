"""Takes the guide's pictures by playing its first evening: `python -m docs.take_pictures`.

The dice are seeded, so a picture changes only when its screen does.
"""

import io
import shutil
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from swodes import convert_file
from swodes.table.demo import stock_demo
from swodes.web.guide import GUIDE
from tests.app.running import running_app
from tests.web.conftest import CHROMIUM_FLAGS
from tests.web.live import LiveTable
from tests.web.live_pages import adventure, button, wait_for_scripts

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 440}, "has_touch": True, "is_mobile": True}
MARGIN = 8
BOOK_PAGE = """<body style="margin: 18px; background: #f6eedc; font: 16px serif">
<h3>The loading dock</h3>
<p>The crates give +2D cover. One that is hit bursts for 3D damage, and its fumes linger for 1D rounds.
The old winch is rated 4D.
<p><b>Overseer Vess Taldry</b><br>DEXTERITY 3D<br>Blaster 4D+2, dodge 4D+1<br>Character Points: 6
"""


def open_page(browser, address, device):
    page = browser.new_context(reduced_motion="reduce", device_scale_factor=1.25, **device).new_page()
    wait_for_scripts(page)
    page.goto(address)
    return page


def box_around(parts):
    boxes = [part.bounding_box() for part in parts]
    left, top = (min(box[side] for box in boxes) - MARGIN for side in "xy")
    right = max(box["x"] + box["width"] for box in boxes) + MARGIN
    bottom = max(box["y"] + box["height"] for box in boxes) + MARGIN
    return {"x": left, "y": top, "width": right - left, "height": bottom - top}


def save(name, picture):
    path = GUIDE / "images" / f"{name}.png"
    picture.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def screenshot(name, page, *parts):
    """Saves what those parts cover, or with none the whole window."""
    page.wait_for_timeout(1000)  # for live updates, which come a moment after an action's answer
    save(name, Image.open(io.BytesIO(page.screenshot(clip=box_around(parts) if parts else None))))


def before_and_after(browser, folder):
    files = folder / "before.pdf", folder / "after.pdf"
    page = browser.new_page()
    page.set_content(BOOK_PAGE)
    page.pdf(path=files[0], width="350px", height="240px", print_background=True, page_ranges="1")
    convert_file(*files)
    before, after = (pypdfium2.PdfDocument(file)[0].render(scale=2).to_pil() for file in files)
    both = Image.new("RGB", (2 * before.width + MARGIN, before.height), "white")
    both.paste(before)
    both.paste(after, (before.width + MARGIN, 0))
    save("before-after", both)


def home_page(browser, folder):
    with running_app(folder) as app:
        page = open_page(browser, app.link, LAPTOP)
        screenshot("home", page, page.locator(".cards"))


def seat_a_player(gm, phone):
    phone.get_by_label("Your name").fill("Pat")
    button(phone, "Ask to join").tap()
    request = gm.locator(".notice", has_text="asks to join")
    request.get_by_role("combobox").select_option(label="Wick Halloran")
    screenshot("admit", gm, request)
    button(request, "Admit").click()
    expect(phone.get_by_role("heading", name="Wick Halloran")).to_be_visible()


def call_for_a_roll(gm, phone):
    book = adventure(gm)
    book.get_by_role("heading", name="Episode one").evaluate("(heading) => heading.scrollIntoView()")
    book.get_by_role("button", name="Call for Moderate bargain").hover()
    book.get_by_role("button", name="Ask only Wick Halloran").first.click()
    gm.mouse.move(0, 0)
    expect(button(phone, "Roll for Wick Halloran")).to_be_visible()
    phone.reload()
    screenshot("called", phone)
    button(phone, "Roll for Wick Halloran").tap()
    screenshot("play", gm)


def fire_a_shot(gm):
    button(gm, "Start The loading dock").click()
    expect(gm.locator(".panel h2")).to_have_text("Wick Halloran")
    screenshot("attack", gm, gm.locator("#main h1"), gm.locator(".panel"))
    gm.get_by_role("button", name="Attack Dock Raider").first.click()
    expect(gm.get_by_role("button", name="Accept")).to_be_visible()
    screenshot("hit", gm, gm.locator(".action"))


def first_evening(browser, folder):
    live = LiveTable(folder / "Demo.swodes")
    try:
        live.call(stock_demo, live.campaign)
        gm = open_page(browser, f"{live.url}/gm/{live.gm_secret}", LAPTOP)
        phone = open_page(browser, f"{live.url}/join", PHONE)
        seat_a_player(gm, phone)
        call_for_a_roll(gm, phone)
        fire_a_shot(gm)
    finally:
        live.stop()


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        before_and_after(browser, Path(folder))
        home_page(browser, Path(folder, "app"))
        first_evening(browser, Path(folder))


if __name__ == "__main__":
    main()
