"""What can make a sample fail quality control. Each name is also the filter of its calls in the VCF."""

FAULTS = {
    "MissingData": "Part of the genome has no data, so the sample or its control may be incomplete",
    "MostlyMasked": "Most bins could not be measured",
    "TooFewReads": "There are too few reads to show a trisomy",
    "Wavy": "Depth is so uneven that it hides most changes",
    "GcBias": "Uncorrected GC bias would pass for copy number; give --reference, or --gc and --mappability",
    "NoBaseline": "Too little is unchanged to tell which level is two copies; add targets on other genes",
    "UnknownSex": "X fits a man's and a woman's about equally; give --sex",
    "SexMismatch": "X and Y fit the other sex than the stated one, so the sample may have been swapped; "
    "if it is the right one, give --trust-sex",
    "Mixture": "X and Y lie between the sexes, as in a mixture of two people or in triploidy (--ploidy 3)",
    "NotPregnancy": "This is a man's DNA, not the plasma of a pregnant woman",
    "LowFetalFraction": "There is too little fetal DNA to show a trisomy",
    "SameLibrary": "The control holds the sample's own reads, which hides its changes; give another",
    "AneuploidControl": "The control has large gains or losses; unless the two are swapped, leave it out",
    "OtherPerson": "The sample has alleles that its control lacks, so they are not one person's; give the "
    "right normal, or an unrelated control without its alleles",
    "InPanel": "The sample is one of the panel's controls, which hides its changes; build one without it",
    "Capture": "The reads of the sample or its controls gather on targets, as in an exome; give --targets",
    "UnlikePanel": "The sample is unlike the panel's controls; give a panel from its own capture kit",
}
# Those that are about the DNA, so that one kind of bin shows them for all.
OF_WHOLE_LIBRARY = {"AneuploidControl"}
