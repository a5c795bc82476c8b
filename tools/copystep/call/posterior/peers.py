"""What a panel's held-out controls say of a sample like them: its odd bins, and its rate of events."""

from dataclasses import dataclass, field

import numpy as np

from copystep.call.evidence.sample import Evidence

CONTROLS_TO_HALVE_TAILS = 3
EVENTS_PER_TARGET = 5e-6  # about one rare change of a single exon in an exome
LENGTH_KERNEL = 1.3


@dataclass(frozen=True)
class Peers:
    """`events` is how many a control has of 1, 2, 4 ... bins. Anyone has `least`, in an e-fold of length."""

    tail_share: float = 1.0
    events: np.ndarray = field(default_factory=lambda: np.zeros(0))
    least: float = 0.0

    @classmethod
    def of(cls, evidence: Evidence, is_germline: bool) -> Peers:
        """A tumor is not like them. Odd targets that none of them shows are the rarer, the more they are."""
        if not (evidence.panel and evidence.panel.about.get("by_blocks") and is_germline):
            return cls()
        about = evidence.panel.about
        tail_share = 1 / (1 + len(about["held_out"]) / CONTROLS_TO_HALVE_TAILS)
        return cls(tail_share, np.array(about["events"]), EVENTS_PER_TARGET * evidence.profile.kinds[0].size)

    def seen(self, log_bins: np.ndarray) -> np.ndarray:
        """Their events in an e-fold of length."""
        lengths = np.log(2) * np.arange(len(self.events))
        return np.maximum(likeness(log_bins[..., None] - lengths) @ self.events, self.least)


def likeness(log_ratio: np.ndarray) -> np.ndarray:
    """How much an event says of the rate of others, by the ratio of their lengths."""
    return np.exp(-0.5 * np.square(log_ratio / LENGTH_KERNEL)) / (2.507 * LENGTH_KERNEL)
