"""What a list of genes has in common: references, enriched terms and upstream motifs."""
