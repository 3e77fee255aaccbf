"""APAN (Wang et al., SIGMOD 2021): each node has a mailbox, filled by propagation and read by attention.

The paper's mails also carry their senders' last embeddings, which also do the asking. Here a mail is a flow,
and the flow being judged asks: with no state carried along, batches can be drawn in any order.
"""
