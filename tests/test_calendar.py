from datetime import date, datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from tempgraph import calendar
from tempgraph.extract.times.evaluate import evaluate
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.points import Point

DAYS = st.dates(date(1100, 1, 1), date(8000, 12, 31))


def days_of(value):
    span = calendar.interval(value)
    return calendar.lower_bound(span.start), calendar.upper_bound(span.end)


@given(st.dates())
def test_days_and_weeks_agree_with_datetime(day):
    number = calendar.day_number(day.year, day.month, day.day)
    assert number == day.toordinal()
    assert calendar.civil(number) == (day.year, day.month, day.day)
    assert calendar.iso_week(number) == tuple(day.isocalendar())


@given(st.integers(-2_000_000, 2_000_000))
def test_days_round_trip_before_the_common_era(number):
    assert calendar.day_number(*calendar.civil(number)) == number


@given(DAYS, st.integers(-1000, 1000))
def test_months_agree_with_dateutil(day, months):
    expected = day + relativedelta(months=months)
    assert calendar.add_months(day.toordinal(), months) == expected.toordinal()


@given(st.integers(-(10**11), 10**11))
def test_bounds_round_trip(instant):
    assert calendar.bound_interval(calendar.lower_bound(instant)).start == instant
    assert calendar.bound_interval(calendar.upper_bound(instant)).end == instant


@given(
    st.integers(-700_000, 3_000_000),
    st.sampled_from(["day", "week", "month", "quarter", "half", "year", "decade", "century"]),
)
def test_a_value_holds_the_day_that_it_was_written_for(day, grain):
    span = calendar.interval(Point(day, grain).value())
    assert span.start <= day * calendar.DAY < span.end


@given(DAYS, st.integers(1, 900), st.sampled_from([-1, 1]))
def test_day_offsets_agree_with_datetime(day, count, sign):
    expression = Expression(length=count, length_unit="day", offset=sign)
    expected = day + timedelta(days=sign * count)
    assert evaluate(expression, Point(day.toordinal())).value == expected.isoformat()


@given(DAYS, st.integers(0, 1439), st.integers(1, 5000))
def test_minute_offsets_agree_with_datetime(day, minute, count):
    expression = Expression(length=count, length_unit="minute", offset=1)
    expected = datetime(day.year, day.month, day.day) + timedelta(minutes=minute + count)
    anchor = Point(day.toordinal(), "minute", minute * 60)
    assert evaluate(expression, anchor).value == expected.isoformat(timespec="minutes")


@given(DAYS, st.integers(1, 7), st.sampled_from([-1, 1]))
def test_last_and_next_weekday_lie_within_a_week(day, weekday, direction):
    value = evaluate(Expression(weekday=weekday, direction=direction), Point(day.toordinal()))
    found = date.fromisoformat(value.value)
    assert found.isoweekday() == weekday
    assert 1 <= (found - day).days * direction <= 7


@given(DAYS, st.integers(-60, 60))
def test_weeks_are_iso_weeks(day, shift):
    year, week, _ = (day + timedelta(weeks=shift)).isocalendar()
    value = evaluate(Expression(unit="week", shift=shift), Point(day.toordinal()))
    assert value.value == f"{year}-W{week:02d}"


@pytest.mark.parametrize(
    ("value", "first", "last"),
    [
        ("2020-02", "2020-02-01", "2020-02-29"),
        ("2020-W01", "2019-12-30", "2020-01-05"),
        ("2021-W10-WE", "2021-03-13", "2021-03-14"),
        ("2021-Q3", "2021-07-01", "2021-09-30"),
        ("196", "1960-01-01", "1969-12-31"),
        ("19XX", "1900-01-01", "1999-12-31"),
        ("BC0310", "-0309-01-01", "-0309-12-31"),
        ("2021-03-08T14:30-05:00", "2021-03-08T14:30", "2021-03-08T14:30"),
    ],
)
def test_interval(value, first, last):
    assert days_of(value) == (first, last)


@pytest.mark.parametrize(
    "value", ["XXXX-03-08", "P3D", "PAST_REF", "FY2021", "2021-02-30", "2021-W53"]
)
def test_values_with_no_place(value):
    assert calendar.interval(value) is None


@pytest.mark.parametrize("value", ["2021-SU", "2021-03-08TEV", "2021-03-XX"])
def test_values_with_no_fixed_edges(value):
    assert not calendar.interval(value).exact
