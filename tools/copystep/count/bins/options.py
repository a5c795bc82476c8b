from copystep.core.options.declaration import Settings, option


class CountingRules(Settings):
    min_mapq: int = option(
        1,
        "Lowest mapping quality",
        "Fragments below it are counted apart, as ambiguous.",
        between=(0, 255),
        advanced=True,
    )
    min_base_quality: int = option(
        0,
        "Lowest base quality",
        "Bases below it add no depth. Fragment counts do not change.",
        between=(0, 93),
        advanced=True,
    )
    rules: str = option(
        "standard",
        "Counting rules",
        "What the reads column counts. A sample and its controls need the same rules.",
        choices={
            "standard": "each fragment once, at its midpoint",
            "wisecondorx": "each read at its start, as WisecondorX does",
        },
        advanced=True,
    )
    keep_duplicates: bool = option(
        False,
        "Keep duplicates",
        "Count duplicate reads too. Those of amplicons on targets always count.",
        advanced=True,
    )
