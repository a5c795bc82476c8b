"""The methods paragraph, from the settings that the tables record."""

from copystep import __version__
from copystep.plot.report.document import Block, Text
from copystep.plot.shown.sample import Sample
from copystep.plot.shown.wording import length_text

CBS = (
    "Circular binary segmentation for the analysis of array-based DNA copy number data. "
    "doi:10.1093/biostatistics/kxh008"
)
SLM = "SLMSuite: a suite of algorithms for segmenting genomic profiles. doi:10.1186/s12859-017-1734-5"
CONY = (
    "CONY: A Bayesian procedure for detecting copy number variations from sequencing read depths. "
    "doi:10.1038/s41598-020-64353-1"
)
PCC = (
    "CNV-PCC: An efficient method for detecting copy number variations from next-generation sequencing data. "
    "doi:10.3389/fbioe.2022.1000638"
)
CIRCNV = (
    "CIRCNV: Detection of CNVs Based on a Circular Profile of Read Depth from Sequencing Data. "
    "doi:10.3390/biology10070584"
)
WISECONDORX = (
    "WisecondorX: improved copy number detection for routine shallow whole-genome sequencing. "
    "doi:10.1093/nar/gky1263"
)
SENTENCES = {
    "normalize": "Depth was normalized with {}.",
    "segment": "The ratios were segmented with {}.",
    "call": "Copy numbers were called with {}.",
}
RECIPES = {"cony": CONY, "cnv-pcc": PCC, "circnv": CIRCNV, "slm": SLM, "wisecondorx": WISECONDORX}
AGAINST = {"control": "that of a matched control", "panel": "that of a panel of controls"}
# A method that is not listed is given by its name.
METHODS = {
    "normalize.multiscale": ("a smooth model of GC bias at several scales", ()),
    "normalize.loess": ("local regression on GC content", ()),
    "normalize.strata": ("the mean depth of bins with like GC content", ()),
    "segment.multiscale": ("a scan of the count likelihood at every scale", ()),
    "segment.cbs": ("circular binary segmentation", (CBS,)),
    "segment.slm": ("the shifting level model", (SLM,)),
    "segment.hslm": ("the heterogeneous shifting level model", (SLM,)),
    "segment.joint-slm": ("the joint shifting level model", (SLM,)),
    "segment.two-stage": ("the two-stage segmentation of CNV-PCC", (CBS, PCC)),
    "segment.rjmcmc": ("the reversible-jump sampler of CONY", (CONY,)),
    "call.posterior": ("a probability model that gives each call a quality", ()),
    "call.prenatal": ("a prenatal screen that tests whole and partial chromosomes against the controls", ()),
    "call.cutoff": ("fixed log2 thresholds, with no test of significance", ()),
    "call.bayes-factor": ("the Bayes factors of CONY", (CONY,)),
    "call.pcc": ("the principal component score of CNV-PCC", (PCC,)),
    "call.lof": ("the local outlier factor of CIRCNV", (CIRCNV,)),
    "call.zscore": ("z-scores against a panel of controls", (WISECONDORX,)),
}


def methods_blocks(sample: Sample) -> list[Block]:
    settings, frame, build = sample.facts.lines(), sample.ratios.frame, sample.ratios.genome.build
    even = (frame["end"] - frame["start"] == sample.bin_size).mean() > 0.9
    size = ("" if even else "a median of ") + length_text(sample.bin_size)
    sentences = [
        f"Read depth was analysed with copystep {sample.summary.get('version') or __version__} in "
        f"{len(frame):,} bins of {size}{f' on {build.assembly}' if build else ''}, "
        f"of which {len(sample.bins):,} were usable."
    ]
    references: list[str] = []

    def cite(words: str, sources: tuple[str, ...]) -> str:
        references.extend(source for source in sources if source not in references)
        marks = ", ".join(str(references.index(source) + 1) for source in sources)
        return f"{words} [{marks}]" if marks else words

    for stage, sentence in SENTENCES.items():
        if not (method := settings.get(f"{stage}.method")):
            continue
        if stage == "normalize" and sample.facts.gc_corrected is False:
            sentences.append("GC bias was not corrected.")
            continue
        if (method, settings.get("call.assay")) == ("posterior", "nipt"):  # as format 1 may have it
            method = "prenatal"
        sentences.append(
            sentence.format(cite(*METHODS.get(f"{stage}.{method}", (f"the {method} method", ()))))
        )
    if (recipe := settings.get("call.recipe") or settings.get("segment.recipe")) in RECIPES:
        sentences.append(f"The settings were those of the {cite(f'{recipe} recipe', (RECIPES[recipe],))}.")
    if against := sample.facts.compared_with:
        sentences.insert(2, f"Depth was compared with {AGAINST[against]}.")
    notes = [f"[{number}] {reference}" for number, reference in enumerate(references, 1)]
    if settings:
        notes.append("Settings: " + ", ".join(f"{key}={value}" for key, value in settings.items()))
    return [Text(" ".join(sentences)), *(Text(note, "note") for note in notes)]
