import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.detectors.flows.files import csv_of, flows


@pytest.fixture
def inspect(tmp_path):
    def inspect(text, *flags):
        file = tmp_path / "flows.csv"
        file.write_text(text)
        output = io.StringIO()
        call_command("inspect", str(file), *flags, stdout=output)
        return output.getvalue()

    return inspect


def test_json_is_one_object_with_the_public_names(inspect):
    facts = json.loads(inspect(csv_of(*flows()), "--json"))
    assert (facts["format"], facts["rows"], facts["classes"]) == ("table", 6, {"Benign": 4, "Scan": 2})
    assert (facts["start"], facts["end"]) == ("2024-03-14T09:00:00", "2024-03-14T09:00:05")
    assert facts["has_time"] and facts["has_hosts"]
    assert "duration" in facts["features"]
    assert all(finding["code"] and finding["message"] for finding in facts["findings"])


def test_the_text_shows_classes_and_findings_and_cannot_steer_the_terminal(inspect):
    text = inspect(csv_of(*flows()).replace("Scan", "\x1b[2JScan"))
    assert "66.67%" in text
    assert "tiny_class" in text
    assert "\x1b" not in text


def test_a_question_names_the_flag_that_answers_it(inspect):
    text = csv_of(*flows()).replace("Benign", "ok")
    with pytest.raises(CommandError, match=r"which flows are benign.*--benign"):
        inspect(text)
    facts = json.loads(inspect(text, "--json", "--benign", "ok", "--ignore", "state", "--no-time"))
    assert (facts["classes"]["Benign"], facts["has_time"]) == (4, False)
    assert "state" not in facts["features"]


def test_limits_come_from_the_settings(inspect, settings):
    settings.FLOWJURY_LIMITS = {"columns": 5}
    with pytest.raises(CommandError, match="the limit is 5"):
        inspect(csv_of(*flows()))
