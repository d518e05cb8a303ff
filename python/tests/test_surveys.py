import os
import signal

import pytest
from distributed import Client, LocalCluster

import mexlab


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, protocol="tcp", **loopback
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_rows_open_as_a_data_frame():
    survey = mexlab.survey(
        "a,b,c", max=20, range={"a": range(1, 3)}, where=["b > 4", "c != a+b"], check="ward"
    )
    rows = survey.to_pandas()
    assert survey.passed and len(rows) == survey.rulesets and rows.period.sum() == survey.period_sum
    assert rows.set_index("ruleset").loc["2,5,8", "period"] == 10
    assert not mexlab.survey("a,b", max=5, check="period == a+b").passed


def test_a_cluster_gives_the_one_machine_result(client, tmp_path, monkeypatch):
    # The workers started in another folder, so they cannot see "rows".
    monkeypatch.chdir(tmp_path)
    assert mexlab.survey("a,b,c", max=100, out="rows", client=client).period_sum == 17931165
    flags = {"max": 12, "where": "a < c", "top": 9}
    assert (
        mexlab.survey("a,b:c,d", client=client, **flags).to_dict()
        == mexlab.survey("a,b:c,d", **flags).to_dict()
    )


def test_a_cluster_out_of_time_reports_the_parts_that_it_did(client):
    survey = mexlab.survey("a,b,c", max=100, client=client, time_limit=0)
    assert survey.status == "unknown" and 0 < survey.rulesets < 161700


def test_a_killed_worker_loses_nothing(client, tmp_path):
    victim, parts, tasks = next(iter(client.run(os.getpid).values())), [], []

    def progress(unit, done, total):
        if unit == "parts":
            parts.append((done, total))
            tasks.append(client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
            if done == 5:
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

    spread = mexlab.survey("a,b,c", max=90, out=tmp_path / "spread", client=client, progress=progress)
    alone = mexlab.survey("a,b,c", max=90, out=tmp_path / "alone")
    assert parts[-1] == (len(parts), len(parts)) and len(parts) > 50 and max(tasks) <= 10
    assert {**spread.to_dict(), "out": ""} == {**alone.to_dict(), "out": ""}
    assert spread.to_pandas().equals(alone.to_pandas())


def test_a_list_of_rulesets_is_not_one_template(tmp_path):
    (tmp_path / "rulesets.txt").write_text("2,5,7\n1,3,4\n")
    for rulesets in ([[2, 5, 7], [1, 3, 4]], ["2,5,7", {1, 3, 4}], tmp_path / "rulesets.txt"):
        found = mexlab.survey(rulesets)
        assert (found.rulesets, found.period_sum) == (2, 29)
    assert mexlab.survey(["a", "b", "a+b"], max=100).period_max == 4495
