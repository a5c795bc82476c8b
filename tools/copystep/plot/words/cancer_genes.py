"""Which of a tumor's changed genes are named first. It decides no call and no copy number.

These are widely known targets of amplification and of deletion. The list is model-labelled, and not curated.
"""

from itertools import compress

AMPLIFIED = """
    AKT1 AKT2 AKT3 ALK AR AURKA BCL2 BCL2L1 BRAF CCND1 CCND2 CCND3 CCNE1 CD274 CDK4 CDK6 CRKL EGFR ERBB2 ERBB3
    ESR1 FGF19 FGFR1 FGFR2 FGFR3 FGFR4 FLT3 GLI1 GLI2 IGF1R JAK2 KDR KIT KRAS MCL1 MDM2 MDM4 MET MITF MYB MYC
    MYCL MYCN NKX2-1 NRAS OTX2 PDGFRA PIK3CA RAF1 REL RICTOR SOX2 TERT VEGFA YAP1
"""
DELETED = """
    APC ARID1A ATM ATRX B2M BAP1 BRCA1 BRCA2 CDH1 CDKN1B CDKN2A CDKN2B CDKN2C CHD1 FAT1 FBXW7 IKZF1 KDM6A
    KEAP1 MAP2K4 MEN1 MLH1 MSH2 MSH6 NF1 NF2 PALB2 PAX5 PBRM1 PTCH1 PTEN RB1 SETD2 SMAD4 SMARCA4 SMARCB1
    STK11 TP53 TSC1 TSC2 VHL WT1
"""
OF_KIND = dict.fromkeys(("amplification", "gain"), frozenset(AMPLIFIED.split()))
OF_KIND |= dict.fromkeys(("homozygous_deletion", "complete_loss", "loss", "loh"), frozenset(DELETED.split()))


def cancer_genes(names: list[str], kind: str) -> list[str]:
    """Those of these genes in which this kind of change is known to drive tumors."""
    return list(compress(names, map(OF_KIND[kind].__contains__, map(str.upper, names))))
