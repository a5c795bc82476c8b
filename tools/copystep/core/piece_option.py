"""The option that CNV-PCC's segmenter and caller share."""

from copystep.core.options import Settings, option


class PieceOption(Settings):
    piece_length: int = option(
        10_000,
        "Piece length",
        "Long segments are divided into pieces of this many bases, and each piece is judged on its own.",
        minimum=100,
        advanced=True,
        methods=("two-stage", "pcc"),
    )
