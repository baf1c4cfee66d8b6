"""The store keeps answers from pass to pass. None may outlive a change, however that is made."""

from contextlib import closing, suppress

import pytest

from obsigate.store import Store

NAMES = "SELECT key FROM person_names ORDER BY key"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.execute("INSERT INTO people (id, name, profile, given) VALUES ('a', 'Marie', '{}', '{}')")
        store.execute("INSERT INTO person_names VALUES ('marie', 'a', 0)")
        assert names(store) == ["marie"]
        yield store


def names(store):
    with store.transaction():
        return [key for (key,) in store.rows(NAMES)]


def test_an_answer_outlasts_a_write_to_another_table(store):
    with store.transaction():
        first = store.rows(NAMES)
    store.remember("anything", 1)
    with store.transaction():
        assert store.rows(NAMES) is first


def test_a_cascade_is_a_change(store):
    store.execute("DELETE FROM people WHERE id = ?", "a")
    assert names(store) == []


def test_so_is_a_write_by_another_process(store):
    with closing(Store(store.folder)) as other:
        other.execute("DELETE FROM person_names")
    assert names(store) == []


def test_and_one_made_straight_on_the_connection(store):
    with store.transaction():
        names(store)
        store.connection.execute("DELETE FROM person_names")
        store.remember("anything", 1)
        assert names(store) == []


@pytest.mark.parametrize("fails", [True, False])
def test_what_was_read_before_a_rollback_goes_with_it(store, fails):
    with suppress(ValueError), store.transaction(commit=fails):
        store.execute("DELETE FROM person_names")
        assert names(store) == []
        if fails:
            raise ValueError
    assert names(store) == ["marie"]


def test_ctrl_c_while_a_statement_compiles_is_not_taken_for_a_broken_store(store):
    def interrupted(*_):
        raise KeyboardInterrupt

    store.connection.set_authorizer(interrupted)
    with pytest.raises(KeyboardInterrupt):
        store.rows("SELECT name FROM people")
