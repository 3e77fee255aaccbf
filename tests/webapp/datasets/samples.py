"""Small flow files, of no known format."""


def table(labels, label_column="label"):
    rows = [
        f"2024-03-15 10:{row:02}:00,10.0.0.{row % 5},10.0.1.{row % 3},{row * 37 % 101},{row * 7 % 13},"
        f"{'north' if row % 4 else 'south'},{labels[row % len(labels)]}"
        for row in range(60)
    ]
    return "\n".join([f"time,src_ip,dst_ip,bytes,packets,site,{label_column}", *rows, ""]).encode()


CLEAR = table(["benign", "benign", "scan"])
UNCLEAR_BENIGN = table(["green", "green", "red"])
