"""The one training loop, with its options, losses and checkpoints."""
