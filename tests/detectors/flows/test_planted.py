"""Planting a botnet among benign flows."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import kstest

from detectors.errors import UnsuitableError
from detectors.flows.columns import BENIGN, DESTINATION, LABEL, SOURCE, TIME
from detectors.flows.planted import PLANTED, plant_botnet
from detectors.flows.planted_options import PlantingOptions
from tests.detectors.office import office_flows
from tests.detectors.tables import table_of

FLOWS = office_flows().with_columns(
    pl.when(pl.int_range(pl.len()) % 50 == 7).then(pl.lit("Scan")).otherwise(LABEL).alias(LABEL)
)
WINDOW = pl.col(TIME).dt.truncate("5m")
IS_PLANTED = pl.col(LABEL) == PLANTED
BEFORE = table_of(FLOWS).flows.filter(pl.col(LABEL) == BENIGN).collect()


def plant(folder, flows=FLOWS, **options):
    return plant_botnet(table_of(flows), folder / "planted", PlantingOptions(**options))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return plant(tmp_path_factory.mktemp("chord"))


def test_it_is_marked_partly_synthetic_and_says_what_was_planted(table):
    manifest = table.manifest
    assert manifest.synthetic == "partly"
    assert manifest.families == {BENIGN: BENIGN, PLANTED: PLANTED}
    assert "10% of the hosts in 20 of 20 windows of 300 seconds" in manifest.findings[-1].message


def test_only_the_planted_flows_addresses_and_labels_differ_from_the_benign_flows(table):
    after = table.flows.collect()
    assert_frame_equal(after.drop(SOURCE, DESTINATION, LABEL), BEFORE.drop(SOURCE, DESTINATION, LABEL))
    is_kept = after[LABEL] != PLANTED
    assert_frame_equal(after.filter(is_kept), BEFORE.filter(is_kept))


@pytest.mark.parametrize("column", [TIME, "bytes"])
def test_planted_flows_are_a_fair_sample_of_their_window(table, column):
    place = (pl.col(column).rank() / pl.len()).over(WINDOW).alias("place")
    assert (
        kstest(table.flows.with_columns(place).filter(IS_PLANTED).collect()["place"], "uniform").pvalue > 0.01
    )


def test_each_window_has_a_new_botnet_on_a_tenth_of_its_own_hosts(table):
    hosts = BEFORE.group_by(WINDOW).agg(hosts=pl.col(SOURCE).append(pl.col(DESTINATION)).unique())
    bots = table.flows.filter(IS_PLANTED).group_by(WINDOW).agg(bots=pl.col(SOURCE).unique()).collect()
    windows = hosts.join(bots, on=TIME).select("hosts", "bots").rows()
    assert len({frozenset(bots) for _, bots in windows}) == 20
    for hosts, bots in windows:
        assert set(bots) < set(hosts)
        assert len(bots) == round(0.1 * len(hosts))


def test_a_busy_host_is_no_likelier_to_be_a_bot(table):
    # Servers are at one end of every benign flow, and are 4 of a window's 120 or so hosts.
    bots = table.flows.filter(IS_PLANTED).collect()[SOURCE]
    assert bots.str.starts_with("server").mean() < 0.08


def test_a_seed_fixes_the_flows_and_the_hash(table, tmp_path):
    again, other = plant(tmp_path / "a"), plant(tmp_path / "b", seed=1)
    assert again.flows.collect().equals(table.flows.collect())
    assert not other.flows.collect().equals(table.flows.collect())
    assert again.manifest.hash == table.manifest.hash != other.manifest.hash


def test_the_botnet_shrinks_so_that_half_of_each_window_stays_benign(tmp_path):
    flows = plant(tmp_path, topology="kademlia", host_share=0.5, peers=32).flows
    shares = flows.group_by(WINDOW).agg(IS_PLANTED.mean()).collect()[LABEL]
    assert 0.25 < shares.min() <= shares.max() <= 0.5


def test_flows_of_unknown_time_stay_benign_and_a_missing_address_is_no_bot(tmp_path):
    row = pl.int_range(pl.len())
    flows = FLOWS.with_columns(pl.when(row % 3 > 0).then(TIME), pl.when(row % 4 > 0).then(SOURCE))
    after = plant(tmp_path, flows).flows.collect()
    assert after.height == BEFORE.height
    assert after.filter(IS_PLANTED).select(TIME, SOURCE, DESTINATION).null_count().row(0) == (0, 0, 0)


def test_unlabelled_flows_are_taken_as_background(tmp_path):
    manifest = plant(tmp_path, FLOWS.drop(LABEL)).manifest
    assert manifest.families == {"Background": BENIGN, PLANTED: PLANTED}
    assert manifest.rows == FLOWS.height


@pytest.mark.parametrize(
    ("flows", "options", "cause"),
    [
        (FLOWS.drop(TIME), {}, "addresses and times"),
        (FLOWS.drop(SOURCE, DESTINATION), {}, "addresses and times"),
        (FLOWS.filter(pl.col(LABEL) == "Scan"), {}, "among benign flows"),
        (FLOWS, {"window_seconds": 10}, "longer windows"),
        (FLOWS.with_columns(pl.when(pl.col(LABEL) == "Scan").then(TIME)), {}, "No window"),
    ],
)
def test_an_unsuitable_source_is_refused_and_leaves_nothing(tmp_path, flows, options, cause):
    with pytest.raises(UnsuitableError, match=cause):
        plant(tmp_path, flows, **options)
    assert not any(tmp_path.iterdir())
