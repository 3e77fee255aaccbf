"""E-GraphSAGE (Lo et al., NOMS 2022): hosts are embedded from their flows, and a flow is judged by its hosts.

Here there is a graph for each time window, a node is an address without its port, a message says which way
its flow went, and the classifier may also see the flow's own features.
"""
