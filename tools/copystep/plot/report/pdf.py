"""A report as PDF, for paper and for places that will not show a web page, such as Galaxy."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
import numpy as np
from reportlab import platypus, rl_config
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Paragraph

from copystep.plot.figures.style import COLOURS, FAINT, INK, MASKED, NEUTRAL
from copystep.plot.report.document import (
    FOOTER,
    Block,
    Bullets,
    CloseUp,
    Document,
    Findings,
    Grid,
    KeyFigures,
    Picture,
    Text,
    Verdict,
)
from copystep.plot.shown.wording import shortened
from copystep.plot.words.finding import MAJOR, MINOR, NOTABLE, Finding

PAGE, MARGIN, FRAME_PADDING = A4, 26, 6  # points
HEADER = 14
WIDTH, HEIGHT = (side - 2 * (MARGIN + FRAME_PADDING) for side in (PAGE[0], PAGE[1] - HEADER))
HEADING_ROOM, LEAST_OF_A_SECTION = 45, 90
UNBROKEN = re.compile(r"\S+(?: [kMG]b| bp)?")
FACTS_IN_A_ROW = 4
WIDEST_WHOLE_WORD = 135  # room for any region
# The figures' own font, since PDF's built-in ones lack most letters beyond ASCII.
PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
GREY = "#56606a"
CELL_SIZE, CELL_PADDING, LONGEST_CELL = 7.5, 4, 400
ROWS_ON_A_PAGE, MOST_ROWS = 50, 5_000
VERDICT_COLOURS = {
    True: (COLOURS["LOH"], "#ebf7f3"),
    False: (COLOURS["DUP"], "#fdeee2"),
    None: (NEUTRAL, MASKED),
}
STYLES = {
    name: ParagraphStyle(
        name, fontName=font, fontSize=size, leading=1.3 * size, textColor=colour, spaceAfter=3
    )
    for name, (font, size, colour) in {
        "name": (BOLD, 20, INK),
        "heading": (BOLD, 13, INK),
        "finding": (BOLD, 11, INK),
        "notable": (BOLD, 9.5, INK),
        "lead": (PLAIN, 11, INK),
        "plain": (PLAIN, 9.5, INK),
        "note": (PLAIN, 8, GREY),
    }.items()
}
# By a finding's weight: the style of its headline, and the width of the bar beside it.
WEIGHTS = {MAJOR: ("finding", 4), NOTABLE: ("notable", 1.5), MINOR: ("plain", 0.3)}
SIGN_COLOURS = {"▲": COLOURS["DUP"], "▼": COLOURS["DEL"], "◆": COLOURS["LOH"], "?": GREY}
STYLES["heading"].spaceBefore = 12
STYLES["bullet"] = STYLES["plain"].clone("bullet", leftIndent=14, bulletIndent=4, bulletFontName=PLAIN)


def as_pdf(document: Document) -> bytes:
    for font in (PLAIN, BOLD):
        registerFont(TTFont(font, Path(matplotlib.get_data_path(), "fonts/ttf", f"{font}.ttf")))
    rl_config.useA85 = False  # it would encode every picture as text, slowly
    story: list[Flowable] = [words(document.subject, "note"), words(document.name, "name")]
    # A table of many pages goes last, where it hides nothing.
    for section in sorted(document.sections, key=lambda section: any(map(is_long, section.blocks))):
        first, *others = laid_out(section.blocks, WIDTH)
        heading = [words(section.title, "heading")] if section.title else []
        if is_long(section.blocks[0]):
            story += [platypus.PageBreak(), *heading, first, *others]
        else:
            story += [
                platypus.CondPageBreak(LEAST_OF_A_SECTION),
                platypus.KeepTogether([*heading, first]),
                *others,
            ]

    buffer = io.BytesIO()
    Pages(buffer, document).build(story)
    return buffer.getvalue()


class Pages(platypus.SimpleDocTemplate):
    """Each page says whose it is and which sections it holds, so that a loose sheet can be placed."""

    def __init__(self, buffer: io.BytesIO, document: Document) -> None:
        margins: dict[str, Any] = {f"{side}Margin": MARGIN for side in ("left", "right", "bottom")}
        title = f"{document.name} · copy number report"
        super().__init__(
            buffer,
            pagesize=PAGE,
            title=title,
            author="copystep",
            invariant=True,
            topMargin=MARGIN + HEADER,
            **margins,
        )
        self.name, self.section = document.name, ""
        self.on_page: list[str] = []

    def afterFlowable(self, flowable: Flowable) -> None:
        if isinstance(flowable, Paragraph) and flowable.style is STYLES["heading"]:
            self.section = flowable.getPlainText()
            self.on_page.append(self.section)
        elif (
            self.section
            and not self.on_page
            and not isinstance(flowable, platypus.ActionFlowable | platypus.CondPageBreak)
        ):
            self.on_page.append(f"{self.section}, continued")

    def afterPage(self) -> None:
        canvas, left, top = self.canv, MARGIN + FRAME_PADDING, PAGE[1] - MARGIN
        canvas.setFillColor(GREY)
        canvas.setFont(PLAIN, 6.5)
        canvas.drawString(left, MARGIN * 0.6, FOOTER)
        canvas.drawRightString(left + WIDTH, MARGIN * 0.6, f"page {self.page}")
        if self.page > 1:
            canvas.drawRightString(left + WIDTH, top, shortened(" · ".join(self.on_page), 100))
            canvas.setFont(BOLD, 8)
            canvas.drawString(left, top, shortened(self.name, 40))
        self.on_page = []


def is_long(block: Block) -> bool:
    return isinstance(block, Grid) and len(block) > ROWS_ON_A_PAGE


def words(text: str, style: str, bullet: str | None = None) -> Paragraph:
    """Escaped, since a paragraph reads markup, some of which opens files."""
    return Paragraph(escape(text), STYLES[style], bullet)


def laid_out(blocks: Sequence[Block], width: float) -> Iterator[Flowable]:
    for block in blocks:
        match block:
            case Text(text, style):
                yield words(text, style)
            case Bullets(lines):
                yield from (words(line, "bullet", "•") for line in lines)
            case Findings(items):
                yield from (finding_box(one, width) for one in items)
            case CloseUp(headline, png, rows):
                picture = [image(png, width - 12, HEIGHT / 2)] if png else []
                evidence = [words(f"{title}: {text}", "note") for title, text in rows]
                yield boxes(
                    [[words(headline, "notable"), *picture, *evidence]], width, ("LINEBELOW", 0.4, FAINT)
                )
            case Verdict(passed, headline, remarks):
                edge, fill = VERDICT_COLOURS[passed]
                cell = [words(block.mark + headline, "finding"), *(words(text, "plain") for text in remarks)]
                yield boxes([cell], width, ("LINEBEFORE", 4, edge), ("BACKGROUND", fill))
            case KeyFigures(rows):
                cells = [list(map(words, row, ("note", "finding", "note"), strict=False)) for row in rows]
                across = math.ceil(len(cells) / math.ceil(len(cells) / FACTS_IN_A_ROW))
                for first in range(0, len(cells), across):
                    yield boxes(cells[first : first + across], width, ("GRID", 0.6, FAINT))
            case Picture(png, _, ()):
                yield image(png, width)
            case Picture(png, _, beside):
                yield boxes([image(png, width * 0.46), list(laid_out(beside, width * 0.46))], width)
            case Grid():
                yield table(block, width)
                if len(block) > MOST_ROWS:
                    yield words(f"These are the first {MOST_ROWS:,} of {len(block):,} rows.", "note")


def finding_box(finding: Finding, width: float) -> platypus.Table:
    (style, bar), colour = WEIGHTS[finding.weight], SIGN_COLOURS[finding.sign[0]]
    headline = f'<font color="{colour}">{finding.sign}</font> {escape(finding.title)}'
    cell = [Paragraph(headline, STYLES[style]), words(finding.detail, "note")]
    box = boxes([cell], width, ("LINEBEFORE", bar, colour), ("TOPPADDING", 1), ("BOTTOMPADDING", 2))
    box.spaceBefore = box.spaceAfter = 4
    return box


def boxes(cells: list[Any], width: float, *styles: tuple[Any, ...]) -> platypus.Table:
    """Cells of equal width, side by side."""
    everywhere: list[Any] = [
        (name, (0, 0), (-1, -1), *values)
        for name, *values in (("VALIGN", "TOP"), ("TOPPADDING", 5), ("BOTTOMPADDING", 6), *styles)
    ]
    return platypus.Table([cells], width / len(cells), style=everywhere, spaceBefore=6)


def image(png: bytes, width: float, height: float = HEIGHT - HEADING_ROOM) -> platypus.Image:
    across, down = ImageReader(io.BytesIO(png)).getSize()
    scale = min(width / across, height / down)
    return platypus.Image(io.BytesIO(png), across * scale, down * scale, mask=None)


def table(grid: Grid, width: float) -> platypus.Table:
    texts = [
        [column.title, *(shortened(text, LONGEST_CELL) for text in column.texts[:MOST_ROWS])]
        for column in grid.columns
    ]
    scale, widths = fitted(texts, width - 2 * CELL_PADDING * len(texts))
    size, columns = CELL_SIZE * scale, []
    for column, own, room in zip(grid.columns, texts, widths, strict=True):
        wrapped = STYLES["plain"].clone(
            "cell", fontSize=size, leading=1.2 * size, alignment=TA_RIGHT if column.is_number else TA_LEFT
        )
        # Paragraphs are slow, so only the cells that must wrap are made of them.
        columns.append(
            [text if text_width(text) * scale <= room else Paragraph(escape(text), wrapped) for text in own]
        )
    whole = (0, 0), (-1, -1)
    style: list[Any] = [("FONT", *whole, PLAIN, size), ("VALIGN", *whole, "TOP")]
    style += [(f"{side}PADDING", *whole, CELL_PADDING) for side in ("LEFT", "RIGHT")]
    style += [(f"{side}PADDING", *whole, 1.5) for side in ("TOP", "BOTTOM")]
    style += [("LINEBELOW", *whole, 0.4, FAINT), ("BACKGROUND", (0, 0), (-1, 0), MASKED)]
    style += [
        ("ALIGN", (at, 0), (at, -1), "RIGHT") for at, column in enumerate(grid.columns) if column.is_number
    ]
    sizes = (widths + 2 * CELL_PADDING).tolist()
    rows = list(zip(*columns, strict=True))
    return platypus.LongTable(rows, sizes, style=style, repeatRows=1, hAlign="LEFT", spaceAfter=6)


def text_width(text: str) -> float:
    return stringWidth(text, PLAIN, CELL_SIZE)


def fitted(columns: list[list[str]], room: float) -> tuple[float, np.ndarray]:
    """The type's scale and the columns' widths. Cells wrap between words, and then the type shrinks."""
    full = np.array([max(map(text_width, texts)) for texts in columns]) + 1
    longest_word = [max(map(text_width, UNBROKEN.findall(" ".join(texts)))) for texts in columns]
    least = np.minimum(longest_word, WIDEST_WHOLE_WORD) + 1
    scale = min(room / least.sum(), 1)
    spare = np.clip((room - least.sum()) / max((full - least).sum(), 1), 0, 1)
    return scale, scale * least + spare * (full - least)
