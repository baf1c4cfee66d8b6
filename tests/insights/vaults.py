"""Small vaults that give a detector something to find."""

import os
from datetime import timedelta


def aged(home, path, text, days):
    home.write(path, text)
    moment = (home.now - timedelta(days=days)).timestamp()
    os.utime(home.vault / path, (moment, moment))


def day(home, offset):
    return (home.now + timedelta(days=offset)).date().isoformat()


def promise(home, text, due=None, direction="je_dois", person="Marie"):
    dated = [] if due is None else ["--due", day(home, due)]
    return home.json("commitments", "add", text, "--person", person, "--direction", direction, *dated)


def insights(home, detector=None):
    return [each for each in home.json("insights", "list") if detector in (None, each["detector"])]


def standing(home, name):
    return next(each for each in home.json("detectors", "list") if each["name"] == name)


def counts(home, name):
    found = standing(home, name)
    return found["emitted"], found["accepted"], found["rejected"], found["ignored"]
