from copystep.core.options.declaration import option
from copystep.core.options.shared import SeedOption, ThreadsOption


class RjmcmcOptions(ThreadsOption, SeedOption, methods=("rjmcmc",)):
    rjmcmc_states: int | None = option(
        None,
        "Highest copy number",
        "The number of states. Default: 5, or 3 (loss, normal, gain) against a control.",
        between=(3, 12),
    )
    rjmcmc_break_rate: float = option(
        0.0001,
        "Chance of a breakpoint",
        "The prior chance of a breakpoint in 100 bases.",
        between=(1e-100, 0.01),
    )
    rjmcmc_section: int = option(
        500_000,
        "Section length",
        "The genome is sampled in overlapping sections of this many bases.",
        between=(10_000, 10_000_000),
    )
    rjmcmc_burn_in: int = option(
        5000,
        "Burn-in",
        "Iterations to discard at the start of each section.",
        between=(0, 1_000_000_000),
    )
    rjmcmc_iterations: int = option(
        300_000,
        "Most iterations",
        "Sampling of a section stops this long after burn-in, even if its labels still change.",
        between=(2000, 1_000_000_000),
    )
