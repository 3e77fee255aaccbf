"""Image-GAT: flows as small images, a forecast of the protocol's next step, and graph attention over both."""
