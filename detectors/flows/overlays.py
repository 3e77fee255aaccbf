"""Who calls whom in a botnet, for bots numbered from 0."""

import numpy as np

from detectors.arrays import Integers
from detectors.flows.planted_options import Topology


def draw_calls(topology: Topology, bots: int, peers: int, random: np.random.Generator) -> Integers:
    """Callers above those they call. Each bot calls its nearest peer, and others of its table at random."""
    table = _routing_table(topology, bots, random)
    exists = (table < bots) & (table != np.arange(bots)[:, None])
    turn = random.random(table.shape)
    turn[:, 0] = -1
    turn[~exists] = np.inf
    is_called = exists & (turn.argsort(axis=1).argsort(axis=1) < peers)
    return np.stack([np.nonzero(is_called)[0], table[is_called]])


def _routing_table(topology: Topology, bots: int, random: np.random.Generator) -> Integers:
    """The peers that each bot knows, nearest first. An entry may be itself, or beyond the last bot."""
    bot = np.arange(bots)[:, None]
    powers = 2 ** np.arange((bots - 1).bit_length())
    match topology:
        case "star":
            return np.zeros_like(bot)
        case "chord":
            return (bot + powers) % bots
        case "de-bruijn":
            return (2 * bot + np.arange(2)) % bots
        case "kademlia":
            # One peer from each bucket, which holds those at an XOR distance from 2^i up to 2^(i+1).
            return bot ^ random.integers(powers, 2 * powers, (bots, len(powers)))
