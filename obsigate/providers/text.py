"""From the bytes and the HTML of mails and calendars to plain text."""

import re

MAX_HTML = 500_000
# A picture pasted into a page can be far longer than its text.
_EMBEDDED = re.compile(r"data:[\w/+.-]{1,50};base64,[\w+/=\r\n]*")
_SIGNATURES = ".gmail_signature, .moz-signature, #Signature"
_QUOTATIONS = ".yahoo_quoted, .zmail_extra, #mail-editor-reference-message-container"


def decoded(data: bytes, declared: str = "utf-8") -> str:
    """Programs often declare ASCII or Latin-1, or nothing, for what is UTF-8 or Windows-1252."""
    from bs4 import UnicodeDammit

    if not data:
        return ""
    declared = "cp1252" if declared == "iso-8859-1" else declared
    likeliest = [declared, "utf-8"] if data.isascii() else ["utf-8", declared, "cp1252"]
    return UnicodeDammit(data, user_encodings=likeliest).unicode_markup or ""


def html_to_text(html: str) -> str:
    """Plain text in which quotations start with `>`, as they do in a plain-text mail."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(_EMBEDDED.sub("", html)[:MAX_HTML], "lxml")
    for hidden in page.select(f"head, style, script, {_SIGNATURES}"):
        hidden.extract()
    for quotation in page.select(_QUOTATIONS):
        quotation.name = "blockquote"
    return MarkdownConverter(
        convert=["blockquote", "br", "div", "p", "li", "ol", "ul", "pre", "tr", "td", "hr", "h1", "h2", "h3"],
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        heading_style="atx",
        wrap=True,  # With no width, this only turns the line breaks of the source into spaces.
        wrap_width=None,
    ).convert_soup(page)
