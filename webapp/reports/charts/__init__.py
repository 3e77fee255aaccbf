"""Charts as plain Plotly JSON. Each is a typed data step, and a thin drawing step from `drawing.py`."""
