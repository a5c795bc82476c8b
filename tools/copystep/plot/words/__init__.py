"""What is said of a sample's calls, genes and findings, once for the page and the PDF."""
