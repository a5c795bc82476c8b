"""CONY's reversible-jump chain over the breakpoints and states of one section.

Every move swaps a few neighbouring regions for a few others, at a cost that does not grow with the windows.
"""

import math
from typing import NamedTuple

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.stats.draws import uniform
from copystep.segment.rjmcmc.model import Section, borrowing, region_score

MERGE, SPLIT, TRIFID = 1 / 3, 1 / 6, 1 / 6  # the rest are shifts
STATE_UPDATE_EVERY = 10
NONE = -1


class Chain(NamedTuple):
    """Region m has `state[m]` and covers windows `edge[m]` up to `edge[m + 1]`."""

    regions: np.ndarray  # one number, in an array so that kernels can change it
    edge: np.ndarray
    state: np.ndarray
    followed: np.ndarray  # how often each state follows each; the last row is for the first region
    tally: np.ndarray  # see `visits`
    clock: np.ndarray
    counter: np.ndarray


class Proposal(NamedTuple):
    """Regions `first` up to `after` give way to those with `states`, divided at `cuts`. NONE pads both."""

    first: int
    after: int
    states: tuple[int, int, int]
    cuts: tuple[int, int]
    hastings: float  # the chance of proposing the way back, over that of this proposal; 0 if impossible


def start_chain(path: np.ndarray, states: int, counter: np.uint64) -> Chain:
    first = np.flatnonzero(np.diff(path, prepend=NONE))
    edge, state = np.zeros(len(path) + 1, np.int64), np.zeros(len(path) + 1, np.int64)
    edge[: len(first) + 1], state[: len(first)] = np.append(first, len(path)), path[first]
    followed = np.zeros((states + 1, states))
    np.add.at(followed, (np.append(states, path[first[:-1]]), path[first]), 1)
    tally = np.zeros((len(path) + 1, states), np.int64)
    return Chain(
        np.array([len(first)]), edge, state, followed, tally, np.zeros(1, np.int64), np.array([counter])
    )


def visits(chain: Chain) -> np.ndarray:
    """The iterations that each window has spent in each state.

    A region takes the time off its windows' tally when it appears, and adds the time when it goes. The tally
    is kept as differences between windows, so that each of these touches two cells.
    """
    regions = chain.regions[0]
    counts = np.cumsum(chain.tally[:-1], axis=0)
    now = np.repeat(chain.state[:regions], np.diff(chain.edge[: regions + 1]))
    counts[np.arange(len(now)), now] += chain.clock[0]
    return counts


@borrowing
@kernel
def pick(counter: np.ndarray, bound: int) -> int:
    return int(uniform(counter) * bound)


@borrowing
@kernel
def state_other_than(counter: np.ndarray, states: int, one: int, another: int) -> int:
    while True:
        state = pick(counter, states)
        if state != one and state != another:
            return state


@borrowing
@kernel
def state_of(state: np.ndarray, regions: int, region: int) -> int:
    return state[region] if 0 <= region < regions else NONE


@borrowing
@kernel
def free_boundary(edge: np.ndarray, regions: int, counter: np.ndarray) -> tuple[int, int]:
    """A boundary between windows that is not a breakpoint, and its region."""
    while True:
        cut = 1 + pick(counter, edge[regions] - 1)
        region = np.searchsorted(edge[: regions + 1], cut, side="right") - 1
        if edge[region] != cut:
            return cut, int(region)


@borrowing
@kernel
def propose(edge: np.ndarray, state: np.ndarray, regions: int, states: int, counter: np.ndarray) -> Proposal:
    impossible = Proposal(0, 0, (NONE, NONE, NONE), (NONE, NONE), 0.0)
    move, leftwards, free = uniform(counter), uniform(counter) < 0.5, edge[regions] - regions
    if move < SPLIT + TRIFID:
        if free == 0:
            return impossible
        cut, m = free_boundary(edge, regions, counter)
        old, length = state[m], edge[m + 1] - edge[m]
        if move < SPLIT:
            outer = state_of(state, regions, m - 1 if leftwards else m + 1)
            new, choices = state_other_than(counter, states, old, outer), states - 1 - (outer != NONE)
            halves = (new, old, NONE) if leftwards else (old, new, NONE)
            return Proposal(m, m + 1, halves, (cut, NONE), MERGE / SPLIT * choices * free / regions)
        if length < 3:
            return impossible
        other = edge[m] + 1 + pick(counter, length - 2)
        other += other >= cut
        thirds = (old, state_other_than(counter, states, old, NONE), old)
        hastings = MERGE / TRIFID * (states - 1) * free * (length - 2) / (2 * (regions + 1))
        return Proposal(m, m + 1, thirds, (min(cut, other), max(cut, other)), hastings)
    if regions == 1:
        return impossible
    m = 1 + pick(counter, regions - 1)  # the breakpoint at the start of this region
    if move >= SPLIT + TRIFID + MERGE:
        cut = edge[m] + (-1 if leftwards else 1)
        return Proposal(
            m - 1,
            m + 1,
            (state[m - 1], state[m], NONE),
            (cut, NONE),
            1.0 if edge[m - 1] < cut < edge[m + 1] else 0.0,
        )
    kept, absorbed = (m, m - 1) if leftwards else (m - 1, m)
    outer = state_of(state, regions, 2 * absorbed - kept)
    if outer == state[kept]:  # a double merge
        length = edge[absorbed + 2] - edge[absorbed - 1]
        hastings = TRIFID / MERGE * 2 * (regions - 1) / ((states - 1) * (free + 2) * (length - 2))
        return Proposal(absorbed - 1, absorbed + 2, (outer, NONE, NONE), (NONE, NONE), hastings)
    hastings = SPLIT / MERGE * (regions - 1) / ((states - 1 - (outer != NONE)) * (free + 1))
    return Proposal(m - 1, m + 1, (state[kept], NONE, NONE), (NONE, NONE), hastings)


@borrowing
@kernel
def count_step(followed: np.ndarray, follows: np.ndarray, before: int, state: int, change: int) -> float:
    """Add (1) or remove (-1) a step between states. Returns its chance, given all the other steps."""
    if state == NONE:
        return 1.0
    followed[before, state] += min(change, 0)  # before the first region comes NONE, the last row
    total = 1.0
    for other in range(followed.shape[1]):
        total += followed[before, other]
    chance = (followed[before, state] + follows[before, state]) / total
    followed[before, state] += max(change, 0)
    return chance


@borrowing
@kernel
def count_steps(
    followed: np.ndarray, follows: np.ndarray, before: int, run: tuple[int, int, int], after: int, change: int
) -> float:
    chance = 1.0
    for state in run:
        if state != NONE:
            chance *= count_step(followed, follows, before, state, change)
            before = state
    return chance * count_step(followed, follows, before, after, change)


@borrowing
@kernel
def swap_steps(chain: Chain, follows: np.ndarray, move: Proposal, change: int) -> float:
    """Make (1) or undo (-1) the move in the table of steps. Returns the factor on the prior of the states."""
    state, first = chain.state, move.first
    before = state_of(state, chain.regions[0], first - 1)
    after = state_of(state, chain.regions[0], move.after)
    old = (state[first], state_of(state, move.after, first + 1), state_of(state, move.after, first + 2))
    leaving, coming = (old, move.states) if change > 0 else (move.states, old)
    removed = count_steps(chain.followed, follows, before, leaving, after, -1)
    return count_steps(chain.followed, follows, before, coming, after, 1) / removed


@borrowing
@kernel
def log_gain(chain: Chain, section: Section, move: Proposal) -> float:
    """The log of the posterior after the move, over that before it."""
    edge = chain.edge
    gain = math.log(swap_steps(chain, section.follows, move, 1))
    swap_steps(chain, section.follows, move, -1)
    for m in range(move.first, move.after):
        gain -= region_score(section, edge[m], edge[m + 1], chain.state[m]) + section.log_break_odds
    start = edge[move.first]
    for piece, state in enumerate(move.states):
        if state != NONE:
            end = move.cuts[piece] if piece < 2 and move.cuts[piece] != NONE else edge[move.after]
            gain += region_score(section, start, end, state) + section.log_break_odds
            start = end
    return gain


@borrowing
@kernel
def stamp(chain: Chain, first: int, after: int, time: int) -> None:
    for m in range(first, after):
        chain.tally[chain.edge[m], chain.state[m]] += time
        chain.tally[chain.edge[m + 1], chain.state[m]] -= time


@borrowing
@kernel
def accept(chain: Chain, section: Section, move: Proposal) -> None:
    edge, state, regions, first = chain.edge, chain.state, chain.regions[0], move.first
    swap_steps(chain, section.follows, move, 1)
    stamp(chain, first, move.after, chain.clock[0])
    pieces = 1 + (move.cuts[0] != NONE) + (move.cuts[1] != NONE)
    more = first + pieces - move.after
    if more:
        for index in range(regions + 1 - move.after):
            m = regions - index if more > 0 else move.after + index
            edge[m + more], state[m + more] = edge[m], state[m]
        chain.regions[0] += more
    for piece in range(pieces):
        state[first + piece] = move.states[piece]
        if piece:
            edge[first + piece] = move.cuts[piece - 1]
    stamp(chain, first, first + pieces, -chain.clock[0])


@borrowing
@kernel
def update_state(chain: Chain, section: Section, gains: np.ndarray) -> None:
    """Draw one region's state from its conditional distribution, by the Gumbel maximum."""
    regions = chain.regions[0]
    m = pick(chain.counter, regions)
    for state in range(len(gains)):
        gains[state] = -np.inf
        if state != state_of(chain.state, regions, m - 1) and state != state_of(chain.state, regions, m + 1):
            gains[state] = log_gain(
                chain, section, Proposal(m, m + 1, (state, NONE, NONE), (NONE, NONE), 1.0)
            )
            gains[state] -= math.log(-math.log1p(-uniform(chain.counter)))
    accept(chain, section, Proposal(m, m + 1, (int(gains.argmax()), NONE, NONE), (NONE, NONE), 1.0))


@kernel
def advance(chain: Chain, section: Section, iterations: int) -> None:
    gains = np.empty(len(section.mean))
    for _ in range(iterations):
        move = propose(chain.edge, chain.state, chain.regions[0], len(gains), chain.counter)
        if move.hastings and uniform(chain.counter) < move.hastings * math.exp(
            log_gain(chain, section, move)
        ):
            accept(chain, section, move)
        if chain.clock[0] % STATE_UPDATE_EVERY == 0:
            update_state(chain, section, gains)
        chain.clock[0] += 1
