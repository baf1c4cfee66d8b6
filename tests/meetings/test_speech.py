import io
import random
import re
import zipfile

import docx
import pytest

from obsigate.base.errors import Problem
from obsigate.features.meetings.formats import transcript_text
from obsigate.features.meetings.speech import split
from tests.shared_data import DATA, needs_shared_data

is_person = {"Bruno Tremblay", "Bruno", "Marie Lefèvre", "Marie"}.__contains__
EXCHANGE = [("Marie Lefèvre", "J'envoie le devis jeudi."), ("Bruno Tremblay", "Merci.")]
FORMATS = {
    "typed turns": "Marie Lefèvre : J'envoie le devis jeudi.\n**Bruno Tremblay:** Merci.",
    "linked labels": "[[People/Marie Lefèvre]]: J'envoie le devis jeudi.\n> Bruno Tremblay: Merci.",
    "Teams vtt": "WEBVTT\n\nab12/1-0\n00:00:01.000 --> 00:00:02.000\n"
    "<v Marie Lefèvre>J'envoie\nle devis</v>\n\n"
    "ab12/1-1\n00:00:02.000 --> 00:00:03.000\n<v Marie Lefèvre>jeudi.</v>\n\n"
    "00:00:03.000 --> 00:00:04.000\n<v Bruno Tremblay>Merci.</v>",
    "Teams text": "Marie Lefèvre a commencé la transcription\n\n"
    "Marie Lefèvre   0:03\nJ'envoie le devis jeudi.\n\n"
    "Bruno Tremblay   1:02:10\nMerci.",
    "older Teams text": "0:0:1.20 --> 0:0:3.450\nMarie Lefèvre\nJ'envoie le devis jeudi.\n"
    "0:0:4.0 --> 0:0:5.0\nBruno Tremblay\nMerci.",
    "Zoom vtt": "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nMarie Lefèvre: J'envoie le devis jeudi.\n\n"
    "2\n00:00:03.000 --> 00:00:04.000\nBruno Tremblay (he/him): Merci.",
    "Zoom text": "[Marie Lefèvre] 10:02:11\nJ'envoie le devis jeudi.\n\n[Bruno Tremblay] 10:02:15\nMerci.",
    "Meet text": "Point - Transcript\n00:05:00\n\nMarie Lefèvre: J'envoie le devis jeudi.\n"
    "Bruno Tremblay: Merci.\nTranscription ended after 00:05:10",
    "Meet srt": "1\n00:00:01,000 --> 00:00:02,000\n(Marie Lefèvre)\nJ'envoie le devis jeudi.\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n(Bruno Tremblay)\n<i>Merci.</i>",
    "timed lines": "[00:01:02] Marie Lefèvre: J'envoie le devis jeudi.\n00:01:09 Bruno Tremblay: Merci.",
}
TWO_TURNS = {
    "Teams panel": "{0}\n0 minutes 3 seconds0:03\n{0} 0 minutes 3 seconds\n{1}\n",
    "Teams panel in French": "{0}\n1 minute 3 secondes1:03\n{0} 1 minute 3 secondes\n{1}\n",
    "one space before the time": "{0} 0:03\n{1}\n",
    "time and words on the label's line": "{0}\t0:03 {1}\n",
    "time below the name": "{0}\n00:03\n{1}\n",
    "time first": "0:03 - {0} (Acme)\n  {1}\n\n",
    "dated": "[{0}] 2026-10-12 10:00:03\n{1}\n\n",
    "time inside the brackets": "[{0} 0:03] {1}\n",
    "time in italics": "**{0}** *(10:00:01)*: {1}\n\n",
    "headings": "### {0} (2026-10-12T08:00:01.000Z)\n\n{1}\n\n",
    "badge": "{0} [External]   0:03\n{1}\n",
    "bold name alone": "**{0}**\n{1}\n\n",
    "name and colon alone": "{0}:\n{1}\n\n",
    "Webex": '1 "{0}" (100)\n00:00:01.000 --> 00:00:05.000\n{1}\n\n',
    "name as the cue's id": "{0}\n00:00:01.000 --> 00:00:05.000\n{1}\n\n",
    "time with an at sign": "@1:02:03 - {0} (acme.example)\n{1}\n\n",
    "colon before the time": "{0}: 00:01\n{1}\n\n",
    "time as a link": "[00:01](https://example.org/1?t=1) **{0}:** {1}\n",
    "both ends of the turn": "[00:00:04.000 --> 00:00:08.000]  [{0}]: {1}\n",
    "meeting chat": "10:02:11 From {0} to Everyone:\n\t{1}\n",
    "sbv": "0:00:01.000,0:00:05.000\n{0}: {1}\n\n",
}
FORMATS |= {name: "".join(form.format(*turn) for turn in EXCHANGE) for name, form in TWO_TURNS.items()}


def said(text, *holder):
    return [(turn.speaker, " ".join(turn.text.split())) for turn in split(text, is_person, *holder).turns]


def cue(text):
    return f"WEBVTT\n\n00:01.000 --> 00:02.000 line:0\n{text}"


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_format_gives_the_same_turns(name, line_end):
    assert said("\ufeff" + FORMATS[name].replace("\n", line_end)) == EXCHANGE


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_line_after_every_line_changes_nothing(name):
    assert said(FORMATS[name].replace("\n", "\n\n")) == EXCHANGE


@pytest.mark.parametrize("name", ["Teams vtt", "Teams text", "Zoom vtt", "Zoom text", "Meet srt"])
@pytest.mark.parametrize("shown", ["{} (Invité)", "{} | Acme", "{} - Acme", "\u202a{}\u202c"])
def test_a_display_name_gives_its_person(name, shown):
    text = FORMATS[name].replace("Marie Lefèvre", shown.format("Marie Lefèvre"))
    assert said(transcript_text("t.txt", text.encode())) == EXCHANGE


@pytest.mark.parametrize(
    "text", ["Marie Lefèvre - Budget : en hausse", cue("<v Marie Lefèvre - Bruno Tremblay>Oui.")]
)
def test_a_topic_or_a_second_person_is_no_company(text):
    assert [speaker for speaker, _ in said(text)] != ["Marie Lefèvre"]


def test_notes_typed_below_pasted_cues_are_nobody_s_speech():
    assert said(cue("<v Marie>Oui.</v>\n\nJe le fais.")) == [("Marie", "Oui.")]


@pytest.mark.parametrize("form", [*TWO_TURNS.values(), "{0}: {1}\n"], ids=[*TWO_TURNS, "typed turns"])
@pytest.mark.parametrize(
    "guest", ["Ola", "kbrun2", "•••", "Salle 4 (étage)", "Nkosi, Thabo", "李明", "iPad de Léa"]
)
def test_an_unusual_label_never_gives_its_turn_to_the_speaker_before(form, guest):
    turns = [*EXCHANGE, (guest, "Je réserve la salle."), *EXCHANGE]
    found = said("".join(form.format(*turn) for turn in turns))
    assert [each for each in found if is_person(each[0])] == EXCHANGE * 2
    assert any(text.endswith("Je réserve la salle.") for _, text in found)


@pytest.mark.parametrize("name", ["Teams vtt", "Teams text", "Zoom vtt", "Meet srt"])
def test_a_no_break_space_in_a_name_is_a_space(name):
    assert said(FORMATS[name].replace("Marie L", "Marie\xa0L")) == EXCHANGE


def test_turns_that_were_run_together_are_parted():
    text = "Me: Bonjour.  Them: Je signe demain. Bruno : tu viens ?  Marie Lefèvre: Oui."
    assert said(text) == [
        ("Me", "Bonjour."),
        ("Them", "Je signe demain. Bruno : tu viens ?"),
        ("Marie Lefèvre", "Oui."),
    ]


def test_a_transcript_may_be_a_table_folded_in_html():
    rows = "".join(f"| 00:01 | {speaker} | {text} |\n" for speaker, text in EXCHANGE)
    assert said(f"<details><summary>Transcript</summary>\n\n{rows}</details>") == EXCHANGE


def test_a_time_that_is_said_is_no_label():
    assert said("Marie   0:03\nI will be there at 10:30\nBruno   0:09\nGood.") == [
        ("Marie", "I will be there at 10:30"),
        ("Bruno", "Good."),
    ]


def test_a_sentence_cut_across_cues_keeps_its_lines():
    first, second = split(FORMATS["Teams vtt"], is_person).turns
    assert (first.line, first.line + first.text.count("\n"), second.line) == (5, 10, 13)


def test_webvtt_markup_is_not_speech():
    text = (
        "<v.loud R&amp;D>A <c.red>b</c> <00:01.500>&lt;c&gt; <lang en>d</lang> <ruby>e<rt>f</rt></ruby>.</v>"
    )
    assert said(cue(text)) == [("R&D", "A b <c> d e.")]


def test_a_voice_ends_with_its_cue():
    text = cue("<v Marie>Oui.\n\nNOTE\nMarie: rien\n\n00:02.000 --> 00:03.000\nJe le fais.")
    assert said(text) == [("Marie", "Oui."), (None, "Je le fais.")]


def test_a_timing_line_starts_a_cue_even_without_a_blank_line():
    text = cue("<v Marie>Oui.\n00:02.000-->00:03.000\n<v Bruno>Non.")
    assert said(text) == [("Marie", "Oui."), ("Bruno", "Non.")]


@pytest.mark.parametrize(
    "text",
    [
        "Budget : en hausse\nToiture : à refaire",
        "Marie : devis jeudi\nBruno : relire le bail",
        "- Marie : je relis le bail\n- Bruno : je signe",
        "Marie:\n- relire le bail\n\nBruno:\n- signer",
        "10:00 - Marie\n10:30 - Bruno\n11:00 - Pause",
        "## Marie\nJe dois lui répondre.\n## Bruno\nJe signe.",
    ],
)
def test_typed_notes_are_not_speech(text):
    assert split(text, is_person) == (text, [])


@pytest.mark.parametrize("opening", ["- transcription", "Marie 14:00"])
def test_a_long_day_is_not_a_transcript(opening):
    text = opening + "".join(f"\nLot {n} : je le relis." for n in range(30))
    assert split(text, is_person, "note") == (text, [])


def test_a_long_conversation_in_a_daily_note_is_one():
    assert said(FORMATS["Zoom text"] + "\n", "note") == []
    assert said((FORMATS["Zoom text"] + "\n") * 7, "note") == EXCHANGE * 7


def test_the_notes_around_a_conversation_keep_their_lines():
    talk = "Marie: Je relis le bail.\nACTION: payer le loyer\nBruno: Merci."
    typed, turns = split(f"# Point\n{talk}\n\nPenser au plan.\n## Suite\n- signer", is_person)
    assert typed == "# Point\n\nACTION: payer le loyer\n\n\nPenser au plan.\n## Suite\n- signer"
    assert [turn.line for turn in turns] == [2, 4]


def test_all_that_stands_under_a_transcript_heading_is_speech():
    assert said("## Transcription\nJe le fais.\n## Notes\nJe signe.") == [(None, "Je le fais.")]


@pytest.mark.parametrize("seed", range(5))
def test_scrambled_transcripts_lose_no_line_and_invent_no_word(seed):
    chance = random.Random(seed)
    pieces = [piece for text in FORMATS.values() for piece in re.findall(r"\w+|\W", text)]
    lines = [line for text in FORMATS.values() for line in text.split("\n")]
    for _ in range(100):
        scraps = ("".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(8))
        text = "\n".join(chance.sample([*scraps, *chance.choices(lines, k=12)], 20)) + "\nfin"
        typed, turns = split(text, is_person, chance.choice(["transcript", "meeting", "note"]))
        source = text.split("\n")
        assert all(kept in ("", line) for kept, line in zip(typed.split("\n"), source, strict=True))
        for turn in turns:
            for number, said_there in enumerate(turn.text.split("\n"), turn.line):
                assert set(said_there) <= {*source[number - 1], " "}


def test_word_transcript():
    document, content = docx.Document(), io.BytesIO()
    for line in ("Point-20261012_090000-Meeting Recording", "October 12, 2026, 9:00AM", "1h 2m 10s"):
        document.add_paragraph(line)
    for speaker, speech in EXCHANGE:
        document.add_paragraph(f"\n{speaker}   0:03\n{speech}")
    document.save(content)
    assert said(transcript_text("t.docx", content.getvalue())) == EXCHANGE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_as_windows_saves_it(encoding):
    assert said(transcript_text("t.txt", FORMATS["typed turns"].encode(encoding))) == EXCHANGE


def inflated():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(21_000_000))
    return content.getvalue()


@pytest.mark.parametrize(
    ("path", "content", "code"),
    [
        ("t.docx", lambda: b"PK not a document", "transcript_damaged"),
        ("t.docx", inflated, "transcript_too_large"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(path, content, code):
    with pytest.raises(Problem, match=path) as raised:
        transcript_text(path, content())
    assert raised.value.code == code


@needs_shared_data
@pytest.mark.parametrize(
    ("number", "speakers", "turn"),
    [
        (1, {"Roger Bingham", "Neil deGrasse Tyson"}, ("Roger Bingham", "Thank you for walking down here.")),
        (2, {"Esme", "Mary"}, ("Mary", "That’s awesome!")),
        (
            3,
            {"Speaker A", "Speaker B", None},
            ("Speaker A", "OK, I think now we should be recording properly."),
        ),
        (4, {"John", None}, (None, "It will perforate your stomach.")),
    ],
)
def test_public_transcripts(number, speakers, turn):
    path = DATA / "transcripts" / f"docling_webvtt_example_0{number}.vtt"
    turns = said(transcript_text(path.name, path.read_bytes()), "transcript")
    assert {speaker for speaker, _ in turns} == speakers
    assert turn in turns
    assert not [
        text for _, text in turns if any(mark in text for mark in ("-->", "<", "NOTE", "::cue", "40%"))
    ]
