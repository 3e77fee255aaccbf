"""DySAT (Sankar et al., WSDM 2020): attention over neighbours in each snapshot, then over a node's snapshots.

The paper embeds known nodes, without labels, to predict links. Here a node is a host described by its
traffic, its snapshots are the latest windows in which it had flows, and it is trained to classify flows.
"""
