"""How numbers are written, on pages and in exported tables alike."""

UNDEFINED = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"


def count(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:,}"


def score(value: float | None) -> str:
    """Four decimals, or more where fewer would turn a rare mistake into none."""
    if value is None:
        return UNDEFINED
    if abs(value) >= 10:
        return f"{value:,.1f}"
    return f"{value:.1e}" if 0 < abs(value) < 0.00005 else f"{value:.4f}"


def change(value: float) -> str:
    return f"{round(value, 4) + 0:+.4f}".replace("-", MINUS)


def amount(value: float) -> str:
    """Three digits of a time, a rate or a size."""
    rounded = float(f"{value:.3g}")
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{prefix}"
    return f"{rounded:g}" if rounded >= 1 or not rounded else f"{value:.2g}"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"
