"""The ways in which a sentence gives a date: those of `notation`, and those that count from the day of writing."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, lru_cache

from handlers.kit.notation import date_of, date_shapes
from handlers.kit.vocabulary import calendar

_WEEKDAYS = {name: number for number, names in enumerate(calendar.WEEKDAYS) for name in names.split()}
# Not \b, because Chinese puts no space around a date.
_OPEN, _CLOSE = r"(?<![a-z\d])", r"(?![a-z\d])"
_ALONE = r"(?<![a-z\d])(?<![a-z\d][-/.])(?<!\d[,:])"
_PAIR = rf"{_ALONE}(?!24/7)(\d\d?)(?:/|-(?=\d\d?-\d\d))(\d\d?)(?!\d)"
#: A date that could be read two ways is sure if only one reading is this near to the mail's own date.
_DAYS_BACK, _DAYS_AHEAD = 20, 130
#: In weeks.
_HALF_A_YEAR = 26

Reading = tuple[date, bool] | None
Reader = Callable[[re.Match[str], date], Reading]


def _year_of(month: int, today: date) -> int:
    # Business mail looks further ahead than back.
    return today.year - (month > today.month) if (today.month - month) % 12 <= 4 else today.year + (month < today.month)


def _written(match: re.Match[str], today: date) -> Reading:
    if (found := date_of(match, lambda month: _year_of(month, today))) is None:
        return None
    days = found.readings()
    if len(days) == 1:
        return days[0], not match.groupdict().get("range")
    if (order := _puts_day_first(match.string)) is not None:
        return days[0 if order else 1], True
    near = [day for day in days if -_DAYS_BACK <= (day - today).days <= _DAYS_AHEAD]
    return (near[0], len(near) == 1) if near else (days[0], False)


@lru_cache(maxsize=8)
def _puts_day_first(plain: str) -> bool | None:
    """What the text's other dates, or its language, say of the order of day and month."""
    pairs = [(int(one), int(two)) for one, two in re.findall(_PAIR, plain)]
    orders = {one > 12 for one, two in pairs if (one > 12) != (two > 12) and max(one, two) < 32}
    if len(orders) == 1:
        return orders.pop()
    return True if len(set(re.findall(rf"\b(?:{calendar.DAY_FIRST})\b", plain))) > 1 else None


def _bare_pair(match: re.Match[str], today: date) -> Reading:
    """With no year and no "on" before it, 3/4 is a date only if it is near."""
    reading = _written(match, today)
    return reading if reading and -_DAYS_BACK <= (reading[0] - today).days <= _DAYS_AHEAD else None


def _day_of_month(match: re.Match[str], today: date) -> Reading:
    day = int(match["day"])
    if day >= today.day:
        return today.replace(day=day), True
    following = (today.replace(day=1) + timedelta(days=32)).replace(day=day)
    return (today.replace(day=day), today.day - day <= 7) if _looks_back(match) else (following, today.day - day > 7)


def _weekday_and_day(match: re.Match[str], today: date) -> Reading:
    """In "Wednesday the 17th" the weekday tells the month. With no "th", a number that does not fit is no day."""
    near = (today + timedelta(days=days) for days in range(-_DAYS_BACK, 45))
    days = sorted((day for day in near if day.day == int(match["day"])), key=lambda day: (day < today, day))
    fitting = [day for day in days if day.weekday() == _WEEKDAYS[match["weekday"]]]
    if fitting:
        return min(fitting) if _looks_back(match) else fitting[0], True
    return (days[0], False) if days and match["ordinal"] else None


def _weekday(match: re.Match[str], today: date) -> Reading:
    this_week = today + timedelta(days=_WEEKDAYS[match["weekday"]] - today.weekday())
    week = timedelta(weeks=1)
    if match.string.startswith(calendar.A_WEEK_LATER, match.end()):
        return this_week + week, False
    if match["week"] or match["week_after"]:
        return this_week + week, True
    if match["next"] or match["next_after"]:
        # Said on a Monday, "next Friday" is four days off to some people and eleven to others.
        return this_week + week, this_week <= today
    if match["last"] or match["last_after"] or _looks_back(match):
        return (this_week if this_week < today else this_week - week), this_week != today
    return (this_week if this_week > today else this_week + week), this_week != today


def _weekday_of_week(match: re.Match[str], today: date) -> Reading:
    year, week = today.isocalendar()[:2]
    wanted = int(match["number"])
    year += (wanted < week - _HALF_A_YEAR) - (wanted > week + _HALF_A_YEAR)
    return date.fromisocalendar(year, wanted, _WEEKDAYS[match["weekday"]] + 1), True


def _looks_back(match: re.Match[str]) -> bool:
    clause = re.split(r"[.,;]|\bbut\b", match.string[max(0, match.start() - 40) : match.start()])[-1]
    if re.search(rf"\b(?:{calendar.FUTURE_TENSE})\b", clause):
        return False
    whole = clause + re.split(r"[.,;!?\n]", match.string[match.start() : match.end() + 40])[0]
    is_past = re.search(rf"\b(?:{calendar.PAST_TENSE})\b", clause.rpartition(" and ")[2])
    is_past = is_past or re.search(calendar.DONE_ON, clause.rpartition(" and ")[2])
    return bool(is_past or re.search(rf"\b(?:{calendar.PAST_TENSE_AROUND})\s*$", whole))


def _period(match: re.Match[str], today: date) -> Reading:
    count = calendar.COUNTS.get(match["count"]) or int(match["count"])
    # The days may be counted from something else, such as a deposit.
    return today + timedelta(days=count * (7 if match["weeks"] else 1)), False


def _end_of_month(match: re.Match[str], today: date) -> Reading:
    month = calendar.MONTH_NUMBERS.get(match["month"], today.month)
    first = date(_year_of(month, today), month, 1)
    following = first + timedelta(days=63 if match["next"] else 32)
    return following.replace(day=1) - timedelta(days=1), match[0].startswith("last day")


def _offset(days: int) -> Reader:
    return lambda _, today: (today + timedelta(days=days), True)


@cache
def forms() -> tuple[tuple[re.Pattern[str], Reader], ...]:
    short = rf"(?:{'|'.join(f'(?<={word} )|(?<={word}: )' for word in calendar.BEFORE_SHORT_DATE.split('|'))})"
    shapes = date_shapes(prose=True)
    weekday = rf"(?P<weekday>{'|'.join(sorted(_WEEKDAYS, key=len, reverse=True))})"
    numbered_week = rf"(?:calendar )?(?:{calendar.WEEK_NUMBER})\.? ?(?P<number>[0-5]?\d)(?!\d)"
    found: list[tuple[str, Reader]] = [
        (rf"{_ALONE}{shapes.year_first}(?![\d/-])", _written),
        (shapes.east_asian, _written),
        (rf"{_OPEN}{weekday},? (?:[a-z]{{2,3}} ){{0,2}}\(?{numbered_week}", _weekday_of_week),
        (rf"{_OPEN}{numbered_week},? (?:on |am )?{weekday}(?![a-z])", _weekday_of_week),
        (f"{_ALONE}{shapes.in_figures}{_CLOSE}", _written),
        (f"{_ALONE}{shapes.day_month}{_CLOSE}", _written),
        (rf"{_OPEN}{shapes.month_day}{_CLOSE}(?![,.:]\d)", _written),
        (rf"(?=\d){short}(?P<first>\d\d?)(?P<mark>/|\.(?=\d\d?\.))(?P<second>\d\d?){_CLOSE}(?!/)", _written),
        (
            rf"{_ALONE}(?!24/7|1/[234]\b|[23]/[34]\b)"
            rf"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?){_CLOSE}(?![/%\"']| of)",
            _bare_pair,
        ),
        (
            rf"{_ALONE}(?<![$€£])(?<!usd )(?<!eur )(?<!gbp )(?<![$€£] )(?<!at )(?<!um )"
            rf"(?P<first>\d\d)(?P<mark>\.)(?P<second>0\d|1[012])(?=\.?(?:[,;)]|\s*$)|\.\s| (?:is|and|instead)\b)",
            _bare_pair,
        ),
        (rf"{_ALONE}(?P<day>\d\d?) (?P<month>{calendar.MONTHS_AFTER_A_DAY}){_CLOSE}(?! 20\d\d)", _written),
        (
            rf"{_OPEN}(?P<weekday>{'|'.join(_WEEKDAYS)}),? (?:the |den |le |dia )?(?P<day>\d\d?)"
            r"(?:(?P<ordinal>st|nd|rd|th)\b(?! of)|(?=[;)!?\n]|[.,](?!\d)|$))",
            _weekday_and_day,
        ),
        (
            r"(?:(?<=the )|(?<=\bon )|(?<=\bby ))(?P<day>\d\d?)(?:st|nd|rd|th)"
            rf"(?= ?(?:[.,;:)!?\n-]|$|(?:{calendar.AFTER_A_DAY})\b))",
            _day_of_month,
        ),
        (rf"{_ALONE}(?P<day>\d\d?)(?:st|nd|rd|th)(?=[.,;)]|$)", _day_of_month),
        (r"(?:(?<=\ble )|(?<=\bel )|(?<=\bil )|(?<=\bdia ))(?P<day>\d\d?)(?=[.,;)!?](?!\d)|$)", _day_of_month),
        (
            rf"{_OPEN}(?:(?P<week>{calendar.NEXT_WEEK}),? ?(?:on |am )?|(?P<next>{calendar.NEXT}) "
            rf"|(?P<last>{calendar.LAST}) ?)?(?P<weekday>{'|'.join(sorted(_WEEKDAYS, key=len, reverse=True))})"
            rf"(?: (?:of |de la |della |da )?(?P<week_after>{calendar.NEXT_WEEK})| (?P<next_after>{calendar.NEXT})"
            rf"| (?P<last_after>{calendar.LAST}))?(?![a-z])",
            _weekday,
        ),
        (
            rf"{_OPEN}(?:{calendar.WITHIN}) (?P<count>\d{{1,3}}|{'|'.join(calendar.COUNTS)}) "
            rf"(?:{calendar.DAYS}|(?P<weeks>{calendar.WEEKS})){_CLOSE}(?: {calendar.FROM_TODAY})?",
            _period,
        ),
        (
            rf"{_OPEN}(?:{calendar.END_OF}) (?:(?P<next>next )?{calendar.THIS_MONTH}|{shapes.month})"
            rf"{_CLOSE}(?! ?\d\d?\b)",
            _end_of_month,
        ),
    ]
    found += [(rf"{_OPEN}(?:{calendar.DAYS_FROM_TODAY[days]})(?![a-z])", _offset(days)) for days in (2, 0, 1, -1)]
    return tuple((re.compile(pattern), read) for pattern, read in found)
