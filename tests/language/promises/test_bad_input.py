import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.promises.reading import promises, read

SENTENCE = "J'enverrai le résumé à Inès demain."
PIECES = """lui Marie Tom me doit promis de envoyer le devis à demain et que qui si ne pas I 'll 's send her
je it to by Friday owe waiting for said , : ( ) ? [[ ]] [[@]] @_ « » " ` # 東京""".split()  # noqa: SIM905


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + SENTENCE + "\r\n\r\n",
        SENTENCE.replace("'", "’"),
        SENTENCE.replace(" ", "\u00a0"),
        unicodedata.normalize("NFD", SENTENCE),
    ],
)
def test_typography_changes_nothing(variant):
    assert read(variant) == "to Inès 13"


@pytest.mark.parametrize("noise", ["[" * 100_000, "je dois et " * 90_000], ids=["brackets", "megabyte"])
def test_an_endless_sentence_is_passed_over_and_the_next_is_read(noise):
    assert read(f"{noise}\n{SENTENCE}") == "to Inès 13"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join), st.sampled_from([None, "Rose"]))
def test_any_words_give_nothing_or_a_promise_that_quotes_them(text, speaker):
    for promise in promises(text, speaker=speaker):
        assert promise.quote in text
        assert promise.action
        assert promise.person == speaker or promise.person in text
