"""The small words of French and English, and what they say of a text's language."""

from typing import Literal

from obsigate.language.text import lexicon, words

Language = Literal["fr", "en"]

FRENCH = lexicon("""
    je j tu il elle nous vous ils elles le la les l un une des du de d et ou mais donc que qu qui quoi ne pas
    pour avec dans sur chez par sans sous vers au aux ce cet cette ces ca c mon ma mes sa ses notre votre nos
    vos leur lui moi est sont ai avons suis etait sera fait faut vais va dois doit tres en si quand apres
    avant demain hier aujourd merci bonjour lundi mardi mercredi jeudi vendredi samedi dimanche
""")
ENGLISH = lexicon("""
    i you he she we they it the and but that which who what not for with in at by from to of about this these
    those my your his her our their him them us is are was were be been have has had do does did would should
    could very if when after before tomorrow yesterday today thanks hello
    monday tuesday wednesday thursday friday saturday sunday
""")


def guess_language(text: str) -> Language | None:
    """None when nothing tips the balance."""
    found = words(text[:5000])
    balance = sum((word in FRENCH) - (word in ENGLISH) for word in found)
    return None if balance == 0 else "fr" if balance > 0 else "en"
