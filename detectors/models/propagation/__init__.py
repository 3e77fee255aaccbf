"""The GNN of "Research on Virus Propagation Network Intrusion Detection Based on Graph Neural Network".

It departs from the paper where that is silent or cannot work as printed: the random walk divides by the
sender's degree, layers end in a layer norm and a ReLU instead of a softmax, the incremental model's equation
is read as a decay of the learning rate, and an edge head gives each flow its probabilities.
The manual has the reasons.
"""
