"""What calls cost, by the user's own prices. A price that is not there is unknown, never zero."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from obsigate.base.errors import Problem
from obsigate.base.i18n import Catalogue
from obsigate.base.settings import Price
from obsigate.core.workspace import Workspace
from obsigate.features.models import history
from obsigate.features.models.history import Journal
from obsigate.providers.endpoint import Exchange, Temporary, Usage
from obsigate.vault.escape import inert

SHOWN = 5  # runs, in the control center
FREE = Price(input=0, audio_input=0, output=0, minute=0)
_CHARACTERS_A_TOKEN = 3


def cost_of(usage: Usage, price: Price | None) -> float | None:
    """By the token where each kind reported has a rate, else by the minute."""
    if price is None:
        return None
    rates = {kind: rate for kind, rate in price if rate is not None}
    if not any(rates.values()) and rates:
        return 0
    if "input" in rates:
        rates.setdefault("cached_input", rates["input"])
    tokens = {kind: count for kind, count in usage.items() if kind != "seconds"}
    if tokens and tokens.keys() <= rates.keys():
        return float(sum(count * rates[kind] for kind, count in tokens.items()) / 1_000_000)
    if "seconds" in usage and price.minute is not None:
        return usage["seconds"] / 60 * price.minute
    return None


def money(t: Catalogue, amount: float | None, currency: str) -> str:
    if amount is None:
        return t("runs.unknown_cost")
    figure = f"{max(amount, 0.0001):.4f}" if 0 < amount < 0.1 else f"{amount:.2f}"
    return t("runs.money", amount=figure.replace(".", t("runs.decimal_mark")), currency=currency)


@dataclass
class Meter:
    """Journals and prices the calls to one model, and holds them to the monthly cap."""

    journal: Journal
    model: str
    price: Price | None
    spent: float  # this month

    def refusal(self, estimate: float | None = None) -> Problem | None:
        """Why the next call must not be made."""
        settings = self.journal.ws.settings
        costs = settings.costs
        if costs.monthly_cap is None or cost_of({}, self.price) == 0:
            return None
        if cost_of({"input": 1, "output": 1, "seconds": 1}, self.price) is None:
            return Temporary("runs.no_price", model=self.model)
        if self.spent < costs.monthly_cap and self.spent + (estimate or 0) <= costs.monthly_cap:
            return None
        t = Catalogue(settings.language)
        cap, spent = (money(t, amount, costs.currency) for amount in (costs.monthly_cap, self.spent))
        return Temporary("runs.cap_reached", cap=cap, spent=spent)

    @contextmanager
    def reporting_timeouts(self, sent: str) -> Iterator[None]:
        """A call that timed out may well be billed."""
        try:
            yield
        except Problem as problem:
            if problem.code == "timeout":
                self.report(Exchange(self.model, sent, "", {}))
            raise

    def report(self, exchange: Exchange) -> None:
        cost = cost_of(exchange.usage, self.price)
        charged = self._guess(exchange) if cost is None else cost
        self.spent += charged
        self.journal.write("call", **vars(exchange), cost=cost, charged=charged)

    def _guess(self, exchange: Exchange) -> float:
        """A cost from the length of the text, so that the cap still works if the server reports no usage."""
        lengths = {"input": len(exchange.sent), "output": len(exchange.received)}
        return cost_of({kind: n / _CHARACTERS_A_TOKEN for kind, n in lengths.items()}, self.price) or 0


# In words


def this_month(ws: Workspace) -> str:
    month, costs = history.month(ws), ws.settings.costs
    all_unknown = month.unknown and not month.cost
    cost = money(ws.t, None if all_unknown else month.cost, costs.currency)
    parts = [ws.t("runs.month", count=month.runs, cost=cost)]
    if month.unknown and not all_unknown:
        parts.append(ws.t("runs.some_unknown", count=month.unknown))
    if costs.monthly_cap is not None:
        parts.append(ws.t("runs.cap", cap=money(ws.t, costs.monthly_cap, costs.currency)))
    return " ".join(parts)


def section(ws: Workspace, path: str) -> list[str]:
    """For the control center."""
    return [
        this_month(ws),
        *([""] if (runs := history.recent(ws, SHOWN)) else []),
        *(_line(ws, r) for r in runs),
    ]


def _line(ws: Workspace, run: history.Run) -> str:
    kind = ws.t.entry("runs.kinds").get(run.kind, run.kind)
    parts = [f"{ws.day_of(run.started_at)} {kind}", ws.t(f"runs.status.{run.status}")]
    if run.cost != 0:
        parts.append(money(ws.t, run.cost, ws.settings.costs.currency))
    if dropped := sum(count for name, count in run.counts.items() if name.startswith("dropped")):
        parts.append(ws.t("runs.dropped", count=dropped))
    return f"- {', '.join(parts)} (`{run.id}`)" + (f" — {inert(run.error)}" if run.error else "")
