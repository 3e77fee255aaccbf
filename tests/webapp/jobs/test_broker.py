import json

from webapp.celery import app
from webapp.jobs.broker import ENOUGH_MESSAGES, wake


def test_messages_are_json_and_do_not_pile_up_while_workers_are_busy():
    for _ in range(ENOUGH_MESSAGES + 5):
        wake("unserved")
    folder = app.conf.broker_transport_options["data_folder_in"]
    messages = [json.loads(path.read_text()) for path in folder.glob("*.unserved.msg")]
    assert [message["content-type"] for message in messages] == ["application/json"] * ENOUGH_MESSAGES
