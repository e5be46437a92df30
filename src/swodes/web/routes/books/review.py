"""Reviewing a book's findings, and correcting them."""

from urllib.parse import urlencode

from starlette.responses import Response

from swodes.library import jobs
from swodes.library.converted_book import ConvertedBook
from swodes.library.review import (
    Cutting,
    choices_for,
    codes_for,
    cutting_around,
    doubts_among,
    neighbours,
    next_in_hand,
    side_by_side,
    under_review,
)
from swodes.reading.findings import Finding
from swodes.rules.errors import SwodesError
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routes.books.places import asked_block, asked_page
from swodes.web.routing import Routes

routes = Routes()

_KIND_NAMES = {"level": "a level", "bonus": "a bonus", "amount": "a random amount"}


@routes.get("/convert/{book}/review")
@routes.get("/books/{book}/review")
async def review(context: RequestContext) -> Response:
    """With `member`, only the findings of that member's stat block."""
    book_id, service = context.text("book"), context.table.book_service
    converted = await service.converted_or_work(book_id)
    if not isinstance(converted, ConvertedBook):
        return context.page("books/opening.html", work=converted)
    block, page = asked_block(context, converted), asked_page(context, converted)
    findings = under_review(converted, block)
    doubts = doubts_among(findings, block)
    if context.text("page") or (context.text("member") and not block):
        current = next(iter(converted.starting_in(converted.pages[page - 1])), None)
    else:
        current = converted.finding(context.text("at")) or next(iter(doubts or findings), None)
        page = converted.page_of(current.start if current else block.start if block else 0)
    at = current.start if current else converted.pages[page - 1][0]
    boxes = await service.page_boxes(book_id, page, True) if converted.sizes else None
    choices = choices_for(current) if current else []
    return context.page(
        "books/review.html",
        id=book_id,
        book_path=_book_path(context),
        book=service.book(book_id),
        converted=converted,
        page=page,
        current=current,
        block=block,
        member_id=context.text("member") if block else "",
        findings=findings,
        doubts=doubts,
        near_doubts=neighbours(doubts, at),
        near_codes=neighbours(findings, at),
        rows=side_by_side(converted, page),
        boxes=boxes,
        choices=choices,
        codes=codes_for(current) if current else [],
        kinds=_kinds_for(current) if current else [],
        noun="number" if any(finding.is_swodes for finding in findings) else "code",
        cuttings=await _cuttings(context, converted, current) if current and choices else [],
        on_page=converted.starting_in(converted.pages[page - 1]),
    )


def _book_path(context: RequestContext) -> str:
    """Returns the book's address, which is under /convert for a review that began there."""
    return context.request.url.path.rpartition("/")[0]


def _kinds_for(finding: Finding) -> list[tuple[str, str, str]]:
    """Returns the kinds that a finding can be given, each with its button's words and key."""
    if finding.kind == "points":
        return [("points", "Skill points" if finding.is_swodes else "Character Points", "c")]
    ratings = [("level", "Level", "l"), ("bonus", "Bonus", "b")]
    return ratings if finding.is_swodes else [*ratings, ("amount", "Amount", "a")]


@routes.get("/books/{book}/ink")
async def ink(context: RequestContext) -> Response:
    """A cutting of the original page around the finding `at`. `line` counts its printed lines from 0."""
    book_id, service = context.text("book"), context.table.book_service
    converted = await service.converted(book_id)
    finding, line = converted.finding(context.text("at")), context.number("line") or 0
    cuttings = await _cuttings(context, converted, finding) if finding else []
    if not (finding and 0 <= line < len(cuttings)):
        raise SwodesError("The book has no picture of that code.")
    page = converted.page_of(finding.start)
    jpeg = await service.run(book_id, jobs.original_region, page, cuttings[line].region)
    return Response(jpeg, media_type="image/jpeg")


async def _cuttings(context: RequestContext, converted: ConvertedBook, finding: Finding) -> list[Cutting]:
    """Returns a cutting for each line that a finding is printed on."""
    page = converted.page_of(finding.start)
    boxes = await context.table.book_service.page_boxes(context.text("book"), page, True)
    return [cutting_around(box, converted.sizes[page - 1]) for box in boxes.findings.get(finding.id, ())]


@routes.post("/convert/{book}/fix")
@routes.post("/books/{book}/fix")
async def fix(context: RequestContext) -> Response | str:
    """In a review, the next doubt comes up once one is settled or a reading is `picked`.

    With `stay`, the page stays as it is.
    """
    book_id, service, at = context.text("book"), context.table.book_service, context.text("at")
    before = await service.converted(book_id)
    was_block = asked_block(context, before)
    after = await service.correct(book_id, at, context.text("fix"), context.request_id)
    if context.flag("stay") and (finding := after.finding(at)):
        return (
            f"{finding.original} is now {_KIND_NAMES.get(finding.kind, finding.kind)}: {finding.replacement}."
        )
    block = asked_block(context, after)
    doubts = (
        before.findings
        if context.flag("picked")
        else doubts_among(under_review(before, was_block), was_block),
        doubts_among(under_review(after, block), block),
    )
    query = {"at": next_in_hand(at, *doubts)} | ({"member": context.text("member")} if block else {})
    return go_to(f"{_book_path(context)}/review?{urlencode(query)}")
