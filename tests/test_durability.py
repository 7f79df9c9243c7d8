import pytest
from databases import sql

from benchmarks.durability import Damage, Trial


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(tmp_path_factory.mktemp("trial"), size=60, jobs=1)


def test_a_killed_ingest_resumes(trial, store_location):
    assert 2 <= trial.kill(store_location, times=2) < 60


def test_an_ingest_that_runs_out_of_room_resumes(trial, tmp_path):
    stored, message = trial.fill(tmp_path / "case.db")
    assert 0 < stored < 60
    assert message.endswith("Ingest again to resume")


def test_the_check_sees_one_missing_row(trial, tmp_path):
    trial.begin(tmp_path / "case.db")
    with sql(tmp_path / "case.db") as connection:
        connection.exec_driver_sql("DELETE FROM times WHERE document = 3")
    with pytest.raises(Damage, match="partial"):
        trial._check(tmp_path / "case.db", set())
