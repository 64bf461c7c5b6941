import pytest

from concolor import starting
from portal.operations.pairing import MARK


@pytest.fixture
def tries(tmp_path, monkeypatch):
    """The database is up from the third try on."""
    made = []

    def migrate(joining):
        made.append(joining)
        if len(made) < 3:
            raise starting.DatabaseAway("Cannot use the database: refused")

    monkeypatch.setenv("CONCOLOR_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(starting, "migrate", migrate)
    return made


def test_a_portal_that_has_run_before_waits_for_its_database_and_says_so_once(tries, tmp_path, capsys):
    (tmp_path / MARK).touch()
    starting.migrate_once_it_is_up(joining=False)
    assert len(tries) == 3
    assert capsys.readouterr().err.count("Trying again") == 1


@pytest.mark.parametrize(("has_run", "patience", "count"), [(False, 60, 1), (True, 0.3, 2)])
def test_it_gives_up_on_a_first_start_and_after_its_patience(
    tries, tmp_path, monkeypatch, has_run, patience, count
):
    monkeypatch.setattr(starting, "DATABASE_PATIENCE", patience)
    if has_run:
        (tmp_path / MARK).touch()
    with pytest.raises(starting.DatabaseAway, match="refused"):
        starting.migrate_once_it_is_up(joining=False)
    assert 1 <= len(tries) <= count
