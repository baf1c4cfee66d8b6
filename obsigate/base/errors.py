"""What went wrong, as a catalogue key and its fields, so that it can be worded in the user's language."""

from obsigate.base.i18n import Catalogue, Language
from obsigate.base.invocation import install_command


class Problem(Exception):
    """A failure that the user can act on. Its text gives the cause and the next step."""

    def __init__(self, key: str, /, *, path: str | None = None, **fields: object) -> None:
        super().__init__(key)
        self.key = key
        self.path = path
        self.fields = fields

    @property
    def code(self) -> str:
        return self.key.rpartition(".")[2]

    def message(self, language: Language) -> str:
        """The text of a problem with an `extra` field may use `{install}`, the command that adds it."""
        fields = self.fields
        if "extra" in fields:
            fields = {**fields, "install": install_command(str(fields["extra"]))}
        return Catalogue(language)(self.key, path=self.path, **fields)

    def __str__(self) -> str:
        return self.message("en")


class NotFound(Problem):
    """The id, name or path names nothing."""


class BadUsage(Problem):
    """A wrong argument or setting."""


def system_problem(error: OSError) -> Problem:
    return Problem("state.system", path=error.filename or "ObsiGate", cause=error.strerror)
