"""A plain GCN (Kipf and Welling, ICLR 2017) on STEGCN's chain graphs."""
