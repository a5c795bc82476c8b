from copystep.core.options.command import Command
from copystep.genotype.settings import GenotypeSettings

COMMAND = Command(
    "genotype",
    "Give every sample's copy number at the sites of a batch, and say what is inherited.",
    GenotypeSettings,
    "copystep.genotype.stage:genotype",
)
main = COMMAND.main
