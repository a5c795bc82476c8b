"""One thing that was found, as the top of a report gives it."""

from dataclasses import dataclass

from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.wording import capital

MINOR, NOTABLE, MAJOR = range(3)
DOUBT = "doubt"
SIGNS = dict(zip([*KINDS, DOUBT], ["▲▲", "▼▼", "▼▼", "▼", "▲", "◆", "?"], strict=True))


@dataclass(frozen=True)
class Finding:
    """`kind` is one of KINDS, or DOUBT. `call` is the row of the call that shows it, if one does.

    Within a weight, findings go by `precedence`, then by kind, then by `strength`: the highest first.
    """

    kind: str
    headline: str
    detail: str
    weight: int
    call: int | None = None
    is_watched: bool = False
    precedence: int = 0
    strength: float = 0
    leads: bool = False  # a person's or fetus's aneuploidy, which even the user's list follows

    @property
    def title(self) -> str:
        return capital(self.headline)

    @property
    def sign(self) -> str:
        return SIGNS[self.kind]

    @property
    def rank(self) -> tuple[float, ...]:
        kind = list(SIGNS).index(self.kind)
        return not self.leads, not self.is_watched, -self.weight, -self.precedence, kind, -self.strength
