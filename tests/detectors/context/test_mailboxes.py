from collections import defaultdict

import numpy as np
import pytest

from detectors.context.mailboxes import Mailboxes, Route


def posted_one_by_one(ends, size, neighbours):
    """For each flow, the mailboxes of its two hosts just before it: (flow, route), newest first."""
    boxes, peers = defaultdict(list), defaultdict(list)
    for flow, (source, destination) in enumerate(ends):
        yield from (boxes[host][:size] for host in (source, destination))
        routes = defaultdict(list)
        for host, peer, direct, passed_on in (
            (source, destination, Route.SENT, Route.SENT_BY_NEIGHBOUR),
            (destination, source, Route.RECEIVED, Route.RECEIVED_BY_NEIGHBOUR),
        ):
            routes[host].append(direct)
            for neighbour in peers[host][:neighbours]:
                routes[neighbour].append(passed_on)
            peers[host].insert(0, peer)
        for host, ways in routes.items():
            boxes[host].insert(0, (flow, min(ways)))


@pytest.mark.parametrize(("size", "neighbours"), [(1, 0), (4, 1), (6, 3), (500, 500)])
def test_posting_all_mail_at_once_fills_mailboxes_as_posting_it_flow_by_flow_does(size, neighbours):
    ends = np.random.default_rng(0).integers(9, size=(120, 2))
    mails = Mailboxes(ends, size, neighbours).read(ends.ravel(), np.arange(120).repeat(2))
    expected = [
        (reader, flow, route, slot)
        for reader, box in enumerate(posted_one_by_one(ends, size, neighbours))
        for slot, (flow, route) in enumerate(box)
    ]
    assert sorted(zip(*mails, strict=True)) == sorted(expected)
