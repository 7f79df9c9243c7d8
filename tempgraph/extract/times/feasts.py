"""The days on which holidays fall."""

from datetime import date
from functools import lru_cache

from tempgraph import calendar

_SAMPLE_YEARS = (2023, 2024)


@lru_cache(maxsize=1024)
def holiday_day(holiday: str, year: int) -> int | None:
    """The day of a holiday such as `US/Thanksgiving Day`, or `PT/Easter Sunday/-2` days from it."""
    country, name, *days = holiday.split("/")
    shift = int(days[0]) if days else 0
    first, second = (_look_up(country, name, sample) for sample in _SAMPLE_YEARS)
    # A fixed feast is older than the law that the library follows.
    if first and second and (first.month, first.day) == (second.month, second.day):
        return calendar.day_number(year, first.month, first.day) + shift
    found = _look_up(country, name, year)
    return found.toordinal() + shift if found else None


def _look_up(country: str, name: str, year: int) -> date | None:
    # Loading the library takes longer than reading an article, and few texts need it.
    import holidays

    if not date.min.year <= year <= date.max.year:
        return None
    categories = holidays.country_holidays(country).supported_categories
    days = holidays.country_holidays(
        country, years=year, observed=False, language="en_US", categories=categories
    )
    return min(days.get_named(name, lookup="exact"), default=None)
