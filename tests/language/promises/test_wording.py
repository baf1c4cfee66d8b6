import pytest

from tests.language.promises.reading import promises


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Je vais envoyer le devis à Marie vendredi.", "envoyer le devis"),
        ("Karim me rendra sans faute mes BD.", "rendre mes BD"),
        ("Prêté ma perceuse à Tom, il me la rend dimanche.", "rendre ma perceuse"),
        ("Je rappellerai [[Marie Lefèvre]] ce soir.", "rappeler Marie Lefèvre"),
        ("Marie me dira jeudi si le poste est validé.", "dire si le poste est validé"),
        ("I'm still waiting for Rose's sign-off.", "Rose's sign-off"),
        ("Promised Tom I'd look over his CV.", "look over his CV"),
    ],
)
def test_the_action_is_made_of_the_users_words(text, expected):
    assert [each.action for each in promises(text)] == [expected]


def test_the_quote_is_the_sentence_and_holds_the_deadline():
    (promise,) = promises("- Pluie. Je dois le plan à Marie pour vendredi. Soupe.")
    assert promise.quote == "Je dois le plan à Marie pour vendredi."
    assert promise.quote[promise.deadline.start : promise.deadline.end] == "pour vendredi"
