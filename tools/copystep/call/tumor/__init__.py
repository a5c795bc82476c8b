"""What only a tumor needs: its alleles, its purity and its ploidy."""
