"""What bears on a topic, and answers to questions that rest on nothing else."""

from obsigate.core.parts import Holds, Step
from obsigate.core.workspace import Feature
from obsigate.features.answers import answers, meaning, second_reader
from obsigate.features.inbox import Remarks

FEATURE = Feature(
    Step("meaning", meaning.follow_notes),
    Step("questions", answers.answer_questions),
    Step("quotes of the assistant", second_reader.follow_quotes),
    Remarks(answers.inbox_lines),
    Holds(
        answers.Answer,
        "answers",
        "question text sources",
        erasure="row",
        source="sources",
        quotes_signals="sources",
    ),
)
