from tests.detectors.flows.files import argus, csv_of


def test_only_flows_from_the_botnet_are_malicious(read):
    labels = ["From-Botnet-V42-UDP-DNS", "To-Botnet-V42", "From-Normal-V42-Grill", "To-Background-CVUT-Proxy"]
    table = read(csv_of(*(argus(Label=f"flow={label}") for label in labels)))
    assert table["@label"] == ["Botnet", "Background", "Benign", "Background"]
    assert table.manifest.families == {"Background": "Benign", "Benign": "Benign", "Botnet": "Botnet"}


def test_odd_ports_addresses_and_padding(read):
    table = read(
        csv_of(argus(Sport="0x0303", SrcAddr="fe80::1"), argus(Sport="", SrcAddr="00:15:17:2c:e5:2d"))
    )
    assert table["@source_port"] == [0x303, None]
    assert table["@source"] == ["fe80::1", "00:15:17:2c:e5:2d"]
    assert table["Dir"] == ["->", "->"]
    assert table["@destination_bytes"] == [180, 180]


def test_other_argus_files_use_tabs_and_add_columns(read):
    table = read(csv_of(argus(sTtl=64, srcUdata="s[4]=abcd", LastTime="2011/08/16 10:02:00"), separator="\t"))
    assert table.manifest.format == "argus"
    assert set(table.manifest.features) - set(argus()) == {"sTtl"}
