from copystep.core.options.declaration import option
from copystep.core.options.shared import AssayOption, ThreadsOption


class WisecondorxOptions(ThreadsOption, AssayOption, methods=("wisecondorx",)):
    reference_bins: int = option(
        300,
        "Reference bins",
        "The number of bins on other chromosomes with which each bin is compared.",
        between=(10, 1000),
    )
    min_reference_bins: int = option(
        150,
        "Fewest reference bins",
        "A bin with fewer usable reference bins is masked.",
        between=(2, 1000),
    )
    mask_repeats: int = option(
        5,
        "Rounds of masking",
        "Each round discards the reference bins that are least like their target.",
        between=(0, 100),
    )
    y_cutoff: float | None = option(
        None,
        "Share of Y reads in a male",
        "A sample with a larger share of its reads on Y is male. Default: fitted to the controls.",
        between=(0, 1),
    )
