"""What a panel's held-out controls say of a sample like them: how odd its bins get, and its rate of events."""

from dataclasses import dataclass, field

import numpy as np

from copystep.call.evidence.sample import Evidence

CONTROLS_TO_HALVE_TAILS = 3
LENGTH_KERNEL = 1.3


@dataclass(frozen=True)
class Peers:
    """`events` is how many a control has of 1, 2, 4 ... bins."""

    tail_share: float = 1.0
    events: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, evidence: Evidence, is_germline: bool) -> Peers:
        """A tumor is not like them. Odd targets that none of them shows are the rarer, the more they are."""
        if not (evidence.panel and evidence.panel.about.get("by_blocks") and is_germline):
            return cls()
        about = evidence.panel.about
        return cls(1 / (1 + len(about["held_out"]) / CONTROLS_TO_HALVE_TAILS), np.array(about["events"]))

    def seen(self, log_bins: np.ndarray) -> np.ndarray:
        """Their events in an e-fold of length."""
        return likeness(log_bins[..., None] - np.log(2) * np.arange(len(self.events))) @ self.events


def likeness(log_ratio: np.ndarray) -> np.ndarray:
    """How much an event says of the rate of others, by the ratio of their lengths."""
    return np.exp(-0.5 * np.square(log_ratio / LENGTH_KERNEL)) / (2.507 * LENGTH_KERNEL)
