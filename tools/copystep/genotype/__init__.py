"""Every sample's copy number at the sites of a batch, and who inherited what."""
