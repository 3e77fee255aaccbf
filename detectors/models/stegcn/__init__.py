"""STEGCN: GCNII over chains of flows, GRUs over time windows, and the EQLv2 loss."""
