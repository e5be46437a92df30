"""Answering a request with a printed PDF."""

import re
from functools import partial

from starlette.responses import Response

from swodes.printing import pages
from swodes.rules.errors import SwodesError
from swodes.web.request_context import RequestContext, download


def paper_size(context: RequestContext) -> str:
    """Returns the paper chosen, or else the usual paper where the browser's language is spoken."""
    letter = re.match(r"(?i)\w+-(?:US|CA|MX|PH)\b", context.request.headers.get("accept-language", ""))
    paper = context.text("paper") or ("letter" if letter else "a4")
    if paper not in pages.PAPERS:
        raise SwodesError(f"The paper must be {' or '.join(pages.PAPERS)}.")
    return paper


async def print_pdf(context: RequestContext, job: "partial[pages.Printed]", stem: str) -> Response:
    """Returns the PDF as a download, or first a page with its warnings."""
    printed = await context.worker.run(partial(job, paper=paper_size(context)))
    if printed.warnings and not context.flag("anyway"):
        return context.page("books/warned.html", warnings=printed.warnings)
    return download(printed.pdf, f"{stem}.pdf", "application/pdf")
