"""What an inbox line asks for. A vague thought asks for nothing.

`lines` cuts a line into `clause`s and tries each as a `delegation`, a promise, one of the user's `tasks`
or a question; `verbs` tells an order from a remark, with the `french` and `english` lexicons.
"""

from obsigate.language.triage.intent import Intent
from obsigate.language.triage.lines import triage

__all__ = ["Intent", "triage"]
