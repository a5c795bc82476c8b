"""What can make a sample fail quality control. Each name is also the filter of its calls in the VCF."""

FAULTS = {
    "Capture": "The reads gather on targets, as in an exome or a gene panel; count them with --targets",
    "Duplicates": "Most reads are marked as duplicates, which hides changes; count with --keep-duplicates",
    "Bisulfite": "The DNA is bisulfite-converted, so depth follows methylation; give like controls",
    "UnlikePanel": "The sample is unlike the panel's controls, as when it is from another capture kit",
}
