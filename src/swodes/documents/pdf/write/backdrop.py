"""A page without its text, to paint back over the codes so that any background survives."""

from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from swodes.documents.pdf.geometry import Box
from swodes.documents.pdf.source import entries
from swodes.documents.pdf.write.fonts import FontSet
from swodes.rules.limits import MOST_NESTING

Step = pikepdf.ContentStreamInstruction | pikepdf.ContentStreamInlineImage

_SHOWS = frozenset((b"TJ", b"Tj", b"'", b'"'))
# Every operator but those that only place text or mark a point, which qpdf then drops far faster than we can.
_READ = (
    "q Q cm w J j M d ri i gs m l c v y h re S s f F f* B B* b b* n W W* CS cs SC SCN sc scn G g RG rg K k "
    "sh Do BI ID EI BMC BDC EMC BX EX Tf Tr TJ Tj ' \""
)
_PAINTS = frozenset(b"S s f F f* B B* b b*".split())
_PICTURES = frozenset((b"sh", b"Do", b"INLINE IMAGE"))
_NO_PAINT = pikepdf.ContentStreamInstruction([], pikepdf.Operator("n"))
_UNTAGGED = pikepdf.ContentStreamInstruction([Name.Artifact], pikepdf.Operator("BMC"))


class Backdrop(NamedTuple):
    form: pikepdf.Object | None  # None for bare paper
    unopened: int  # how often the page restores a state that it never saved
    unclosed: int  # and how many it leaves saved


class Backdrops:
    """Makes backdrops. Since it reads every page's text, it also tells the font set what each font shows."""

    def __init__(self, pdf: pikepdf.Pdf, font_set: FontSet) -> None:
        self._pdf, self._font_set = pdf, font_set
        self._forms: dict[tuple[int, int], pikepdf.Object | None] = {}

    def of_page(self, page: pikepdf.Page, crop: Box) -> Backdrop:
        backdrop = self._strip(page.obj, entries(page.obj, "/Resources"), 0)
        if backdrop.form is not None:
            backdrop.form.BBox = Array(crop.grown(10))
        return backdrop

    def _of_form(self, form: pikepdf.Object, outer: pikepdf.Object, depth: int) -> pikepdf.Object | None:
        if form.objgen not in self._forms and depth < MOST_NESTING:
            self._forms[form.objgen] = None  # a form that draws itself ends here
            resources = entries(form, "/Resources") if "/Resources" in form else outer
            copy = self._forms[form.objgen] = self._strip(form, resources, depth + 1).form
            for key in ("/BBox", "/Matrix", "/Group", "/OC"):
                if copy is not None and key in form:
                    copy[key] = form[key]
        return self._forms.get(form.objgen)

    def _strip(self, owner: pikepdf.Object, resources: pikepdf.Object, depth: int) -> Backdrop:
        kept: list[Step] = []
        objects, drawn = entries(resources, "/XObject"), Dictionary()
        fonts: dict[bytes, list[bytes]] = {}
        shown: list[bytes] = []
        saved: list[tuple[list[bytes], bool]] = []
        painted = stencilled = False
        unopened = 0
        for step in pikepdf.parse_content_stream(owner, _READ):
            operator = step.operator.unparse()
            if operator in _SHOWS:
                shown += [item.unparse() for item in step.operands if isinstance(item, pikepdf.Object)]
            elif operator == b"Tf":
                shown = self._font(step, resources, fonts)
            elif operator == b"Tr":
                # Until the state is restored, what is painted shows only through the letters.
                stencilled = stencilled or any(mode in (4, 5, 6, 7) for mode in step.operands)
            elif operator == b"Q" and not saved:
                unopened += 1
            elif operator in _PICTURES or operator in _PAINTS:
                if stencilled:
                    kept.append(_NO_PAINT)
                elif operator != b"Do" or self._keep_object(step, objects, drawn, resources, depth):
                    kept.append(step)
                    painted = True
            elif operator == b"BDC" and not (step.operands and step.operands[0] == Name.OC):
                kept.append(_UNTAGGED)
            else:
                if operator == b"q":
                    saved.append((shown, stencilled))
                elif operator == b"Q":
                    shown, stencilled = saved.pop()
                kept.append(step)
        if not painted:
            return Backdrop(None, unopened, len(saved))
        form = self._pdf.make_stream(pikepdf.unparse_content_stream(kept) + b"\nQ" * len(saved))
        form.Type, form.Subtype = Name.XObject, Name.Form
        form.Resources = Dictionary({key: value for key, value in resources.items() if key != "/Font"})
        form.Resources.XObject = drawn
        return Backdrop(form, unopened, len(saved))

    def _font(self, step: Step, resources: pikepdf.Object, fonts: dict[bytes, list[bytes]]) -> list[bytes]:
        name = step.operands[0] if step.operands else None
        if not isinstance(name, Name):
            return []
        if (key := name.unparse()) not in fonts:
            font = entries(resources, "/Font").get(name)
            fonts[key] = self._font_set.strings_shown_in(font) if isinstance(font, Dictionary) else []
        return fonts[key]

    def _keep_object(
        self, step: Step, objects: pikepdf.Object, drawn: Dictionary, resources: pikepdf.Object, depth: int
    ) -> bool:
        """Add the picture or form that a step draws to `drawn`, unless it holds nothing but text."""
        name = step.operands[0] if step.operands else None
        item = objects.get(name) if isinstance(name, Name) else None
        if not isinstance(name, Name) or not isinstance(item, Stream):
            return False
        copy = self._of_form(item, resources, depth) if item.get("/Subtype") == Name.Form else item
        if copy is not None:
            drawn[name] = copy
        return copy is not None
