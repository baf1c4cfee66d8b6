from obsigate.blocks import Block
from obsigate.inbox import proposals
from obsigate.inbox.items import BLOCK, InboxItem
from obsigate.vault.escape import inert
from obsigate.workspace import Feature, Page, Step, View, Workspace

LONGEST_QUOTE = 120


def _render(ws: Workspace, view: View) -> Block:
    """It says little and seldom changes, as the user may be typing just below."""
    refusals = [
        "- "
        + ws.t("inbox.refused", line=inert(item.text[:LONGEST_QUOTE]), reason=ws.t(key, name=inert(name)))
        for item in ws.store[InboxItem].where("refusals != '[]' AND gone_at IS NULL ORDER BY line")
        for key, name in item.refusals
    ]
    hint = ws.t("inbox.hint", approvals=ws.page_link("cards", view.path))
    return Block([hint], outro=refusals)


FEATURE = Feature(Step("inbox", proposals.propose), Page(BLOCK, _render))
