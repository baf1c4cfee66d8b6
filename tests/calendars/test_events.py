import gzip
import threading
import zipfile
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zoneinfo import ZoneInfo

import pytest

from obsigate.base.errors import Problem
from obsigate.base.settings import IcsSource
from obsigate.providers.accounts import Address
from obsigate.providers.calendar import feed
from obsigate.providers.calendar.events import Days, read_events
from tests.calendars.ics import calendar, event
from tests.shared_data import DATA, needs_shared_data

OCTOBER = Days(date(2026, 10, 12), date(2026, 10, 31), ZoneInfo("Europe/Paris"))


def starts(agenda):
    return [f"{one.start:%m-%d}" + ("" if one.all_day else f" {one.start:%H:%M}") for one in agenda.events]


def download(**place):
    return feed.download(IcsSource(name="agenda", type="ics", **place), OCTOBER)


# Worked out from each file's own rules.
PUBLIC = {
    "each_week_but_one_deleted": (
        "Europe/Berlin",
        "2019-03-01",
        "2019-04-01",
        "03-04 00:30,03-18 00:30,03-25 00:30,04-01 00:30",
    ),
    "issue_18_cancel_status": ("Europe/Berlin", "2020-01-01", "2020-02-28", "01-28 22:00,01-30 22:00"),
    "issue_223_thunderbird": (
        "Europe/London",
        "2025-04-24",
        "2025-04-30",
        "04-24 11:00,04-25 09:00,04-26 09:00,04-27 09:00",
    ),
    "issue_48_dst": ("America/Chicago", "2020-10-30", "2020-11-02", "10-30 10:15,10-30 14:15,11-02 10:15"),
    "issue_62_moved_event": (
        "Europe/Berlin",
        "2021-11-01",
        "2022-01-31",
        "11-26 21:30,12-17 21:30,01-28 21:30",
    ),
    "one_day_event": ("America/Los_Angeles", "2019-03-04", "2019-03-04", "03-04"),
    "x_wr_timezone_simple_events_issue_59": (
        "America/New_York",
        "2021-12-22",
        "2021-12-22",
        "12-22 12:00,12-22 21:00",
    ),
}


@needs_shared_data
@pytest.mark.parametrize("name", PUBLIC)
def test_public_calendars(name):
    zone, first, last, expected = PUBLIC[name]
    days = Days(date.fromisoformat(first), date.fromisoformat(last), ZoneInfo(zone))
    agenda = read_events(download(path=DATA / f"calendars/rie_{name}.ics"), days)
    assert (starts(agenda), agenda.malformed) == (expected.split(","), [])


def test_times_are_shown_in_the_users_zone():
    text = calendar(
        event("weekly", ";TZID=America/New_York:20261019T090000", "RRULE:FREQ=WEEKLY"),
        event("floating", ":20261012T080000"),
        event("outlook", ";TZID=Eastern Standard Time:20261013T090000"),
        event("day", ";VALUE=DATE:20261014"),
        event("day before", ";VALUE=DATE:20261011", "DTEND;VALUE=DATE:20261012"),
    )
    expected = ["10-12 08:00", "10-13 15:00", "10-14", "10-19 15:00", "10-26 14:00"]
    assert starts(read_events([text], OCTOBER)) == expected


def test_a_moved_event_keeps_its_id():
    weekly = event("w", ":20261012T080000Z", "RRULE:FREQ=WEEKLY;COUNT=2")
    moved = event("w", ":20261020T100000Z", "RECURRENCE-ID:20261019T080000Z")
    before = read_events([calendar(weekly, event("once", ":20261013T080000Z"))], OCTOBER)
    after = read_events([calendar(weekly, moved, event("once", ":20261014T080000Z"))], OCTOBER)
    assert starts(after) == ["10-12 10:00", "10-14 10:00", "10-20 12:00"]
    assert [one.id for one in before.events] == [one.id for one in after.events]


def test_attendees_are_people_who_may_come():
    lines = (
        "ORGANIZER;CN=Marie:MAILTO:Marie@example.com",
        "ATTENDEE;CN=Marie:mailto:marie@example.com",
        "ATTENDEE;CN=tom@example.com:mailto:tom@example.com",
        "ATTENDEE;CN=Paul;PARTSTAT=DECLINED:mailto:paul@example.com",
        "ATTENDEE;CN=Salle 2;CUTYPE=ROOM:mailto:room@example.com",
    )
    [found] = read_events([calendar(event("x", ":20261012T080000Z", *lines))], OCTOBER).events
    assert found.attendees == (Address("Marie", "marie@example.com"), Address("", "tom@example.com"))
    assert found.declined == ("paul@example.com",)


@pytest.mark.parametrize(
    "bad",
    [
        event("bad", ":tomorrow"),
        event("bad", ":20261012T080000Z", "RRULE:FREQ=SOMETIMES"),
        event("bad", ":19991012T080000Z", "RRULE:FREQ=SECONDLY"),
        event("bad").replace("END:VEVENT\r\n", ""),
    ],
)
def test_a_malformed_event_costs_only_itself(bad):
    agenda = read_events([calendar(bad, event("good"))], OCTOBER)
    assert ([one.title for one in agenda.events], agenda.malformed) == (["good"], ["bad"])


@pytest.mark.parametrize("text", ["", "<html>Sign in</html>", calendar(event())[:-20]])
def test_what_is_not_a_whole_calendar_is_refused(text):
    with pytest.raises(ValueError, match="calendar"):
        read_events([text], OCTOBER)


class LikeOutlook(SimpleHTTPRequestHandler):
    def do_GET(self):
        super().do_GET() if "Chrome/" in self.headers["User-Agent"] else self.send_error(500)


def test_a_feed_with_a_bom_and_a_fold_inside_a_character(tmp_path, monkeypatch):
    data = calendar(event("Réunion")).encode("utf-8-sig").replace(b"\xc3\xa9", b"\xc3\r\n \xa9")
    (tmp_path / "a.ics").write_bytes(data)
    with HTTPServer(("127.0.0.1", 0), partial(LikeOutlook, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("FEED", f"{url}/a.ics")
        assert [one.title for one in read_events(download(url_env="FEED"), OCTOBER).events] == ["Réunion"]
        (tmp_path / "mon équipe.ics").write_text(calendar(event("Point")), "utf-8")
        assert [one.title for one in read_events(download(url=f"{url}/mon équipe.ics"), OCTOBER).events] == [
            "Point"
        ]
        with pytest.raises(Problem, match="404") as refused:
            download(url=f"{url}/private-token.ics")
        server.shutdown()
    assert "private-token" not in str(refused.value)


@pytest.mark.parametrize("form", ["cp1252", "utf-16", "gzip", "zip", "folder", "returns", "spaces", "title"])
def test_a_file_in_another_encoding_or_wrapping(tmp_path, form):
    text, path = calendar(event("Réunion d’été")), tmp_path / "a.ics"
    if form == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("me@example.org.ics", text)
            archive.writestr("readme.txt", "Exported")
    else:
        other = {
            "gzip": gzip.compress(text.encode()),
            "folder": text.encode(),
            "spaces": text.replace("\r", "  \r").encode(),
            "returns": text.replace("\n", "").encode(),
            "title": f"My calendar\n\n{text}\n\x1a".encode(),
        }
        path.write_bytes(other.get(form) or text.encode(form))
    agenda = read_events(download(path=tmp_path if form == "folder" else path), OCTOBER)
    assert ([one.title for one in agenda.events], agenda.malformed) == (["Réunion d’été"], [])


@pytest.mark.parametrize(
    ("zone", "hour"),
    [
        ('"tzone://Microsoft/Utc"', "11:00"),
        ("Eastern Standard Time 1", "15:00"),
        ('"(UTC-05:00) Eastern Time (US & Canada)"', "15:00"),
        ('"(UTC+00:00) Dublin, Edinburgh, Lisbon, London"', "10:00"),
        ("(GMT+01.00) Bruxelles / Copenhague / Madrid / Paris", "09:00"),
        ("(UTC+09:00) Osaka, Sapporo, Tokyo", "02:00"),
        ("GMT-0400", "15:00"),
    ],
)
def test_a_zone_that_the_calendar_names_without_defining_it(zone, hour):
    agenda = read_events([calendar(event("x", f";TZID={zone}:20261013T090000"))], OCTOBER)
    assert (starts(agenda), agenda.unplaced) == ([f"10-13 {hour}"], [])


def test_a_custom_zone_is_that_of_its_own_calendar_and_is_never_guessed():
    def defined(offset):
        rule = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
        rule = f"BEGIN:STANDARD\n{rule}\nEND:STANDARD"
        return f"BEGIN:VTIMEZONE\nTZID:Customized Time Zone\n{rule}\nEND:VTIMEZONE\n"

    meeting = event("x", ";TZID=Customized Time Zone:20261013T090000")
    agenda = read_events(
        [calendar(zone, meeting) for zone in (defined("+0100"), defined("-0300"), "")], OCTOBER
    )
    assert (starts(agenda), agenda.unplaced) == (["10-13", "10-13 10:00", "10-13 14:00"], ["x"])


@pytest.mark.parametrize(
    "until", ["20261014", "20261014T200000", "20261015T000000Z", "20261014;", "20261014T235959;WKST=MO"]
)
def test_a_series_includes_its_last_day_however_that_is_written(until):
    series = event("x", ";TZID=America/New_York:20261012T200000", f"RRULE:FREQ=DAILY;UNTIL={until}")
    assert starts(read_events([calendar(series)], OCTOBER)) == [f"10-{day} 02:00" for day in (13, 14, 15)]


@pytest.mark.parametrize(
    "value",
    [
        "MailTo:Zoe@example.com",
        "zoe@example.com",
        "mailto:zoe%40example.com",
        "mailto:<zoe@example.com>",
        "mailto:zoe@example.com?subject=x",
        "mailto: zoe@example.com",
        "SMTP:zoe@example.com",
    ],
)
def test_an_attendees_address_however_it_is_written(value):
    [found] = read_events([calendar(event("x", ":20261012T080000Z", f"ATTENDEE:{value}"))], OCTOBER).events
    assert found.attendees == (Address("", "zoe@example.com"),)


def test_outlook_says_in_the_title_that_a_meeting_is_off():
    titles = ["Canceled: Point", "Annulé\xa0: Point", "Abgesagt: Point", "Cancelled orders: review"]
    assert [one.title for one in read_events([calendar(*map(event, titles))], OCTOBER).events] == titles[3:]


@pytest.mark.parametrize(
    "description",
    [
        r"- Budget\n- Planning\n\n__________\nRéunion Teams\nID de réunion : 1\nAide\n__________",
        r"<ul><li>Budget</li><li>Planning</li></ul>",
        r"Join Zoom Meeting\nhttps://example.zoom.us/j/1?pwd=x\nPasscode: 1234\n\n- Budget\n- Planning",
    ],
)
def test_the_agenda_is_the_description_without_how_to_join(description):
    text = calendar(event("x", ":20261012T080000Z", f"DESCRIPTION:{description}"))
    assert read_events([text], OCTOBER).events[0].agenda == "- Budget\n- Planning"
