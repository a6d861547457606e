//! Dates and times of day as numbers.

use chrono::{Datelike, Month, NaiveDate};
use rayon::prelude::*;

use super::cell::Clues;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// What the numbers of a column of dates or times count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Dates, with or without a time of day. One with a time zone is moved to UTC.
    Days,
    /// Times of day and durations, such as `12:30:05`.
    Seconds,
}

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 1 February.
    DayFirst,
    /// 2 January.
    MonthFirst,
}

impl TimeUnit {
    /// The unit in words: "days since 1970-01-01".
    pub fn description(self) -> &'static str {
        match self {
            Self::Days => "days since 1970-01-01",
            Self::Seconds => "seconds since 00:00:00",
        }
    }

    /// The number for a date or a time in this unit, written as in a file.
    ///
    /// ```
    /// use orthofit::data::TimeUnit;
    ///
    /// assert_eq!(TimeUnit::Days.parse("1970-01-03 12:00"), Some(2.5));
    /// ```
    pub fn parse(self, text: &str) -> Option<f64> {
        let mut clues = Clues::default();
        let (value, unit) = read(text, None, &mut clues)?;
        (unit == self && !clues.doubtful_date).then_some(value)
    }

    /// The shortest ISO 8601 text that reads back as `value`, if there is one.
    pub fn format(self, value: f64) -> Option<String> {
        let (date, seconds) = match self {
            Self::Seconds => (String::new(), value),
            Self::Days => {
                let date = NaiveDate::from_epoch_days(value.floor() as i32)?;
                if value.fract() == 0.0 && (0..10_000).contains(&date.year()) {
                    return Some(date.to_string());
                }
                (format!("{date} "), (value - value.floor()) * SECONDS_PER_DAY)
            }
        };
        let with_decimals = |decimals: usize| {
            let rounded: f64 = format!("{seconds:.decimals$}").parse().ok()?;
            let (minutes, width) = ((rounded / 60.0).floor(), decimals + 2 + decimals.min(1));
            let (hours, minutes, rest) = ((minutes / 60.0).floor(), minutes % 60.0, rounded % 60.0);
            let text = format!("{date}{hours:02}:{minutes:02}:{rest:0width$.decimals$}");
            (self.parse(&text) == Some(value)).then_some(text)
        };
        [0, 3, 6, 9, 15].into_iter().find_map(with_decimals)
    }

    /// Like [`Self::format`], but with zeros added so that all of `values` have one format, which
    /// R and pandas take from the first cell of a column.
    pub(super) fn formatter(self, values: &[f64]) -> impl Fn(f64) -> Option<String> + use<> {
        const MIDNIGHT: &str = " 00:00:00.000000000000000";
        // How much of that pattern a text has. The hours may have more digits.
        let reach = |text: &str| text.find(':').map_or(0, |colon| text.len() - colon + " 00".len());
        let texts = values.par_iter().filter_map(|&value| self.format(value));
        let longest = texts.map(|text| reach(&text)).max().unwrap_or(0);
        move |value| {
            let text = self.format(value)?;
            Some(format!("{text}{}", MIDNIGHT.get(reach(&text)..longest)?))
        }
    }
}

/// The date or time that `text` spells. One that has two readings follows `order`.
pub(super) fn read(
    text: &str,
    order: Option<DateOrder>,
    clues: &mut Clues,
) -> Option<(f64, TimeUnit)> {
    let Some(colon) = text.find(':') else {
        return Some((days(text, order, clues)?, TimeUnit::Days));
    };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let (seconds, offset) = clock(&text[date.len()..])?;
    if date.is_empty() {
        return (offset == 0.0).then_some((seconds, TimeUnit::Seconds));
    }
    let date = date.strip_suffix([' ', 'T'])?.trim_end_matches([' ', ',']);
    let days = (seconds <= SECONDS_PER_DAY).then(|| days(date, order, clues))??;
    let seconds = seconds - offset;
    let days = days + seconds.div_euclid(SECONDS_PER_DAY);
    Some((days + seconds.rem_euclid(SECONDS_PER_DAY) / SECONDS_PER_DAY, TimeUnit::Days))
}

/// Days since 1970 of a date with no time.
fn days(text: &str, order: Option<DateOrder>, clues: &mut Clues) -> Option<f64> {
    let mut parts = text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (a, b, c, None) = (parts.next()?, parts.next()?, parts.next(), parts.next()) else {
        return None;
    };
    let mark = text.strip_prefix(a)?.chars().next()?;
    let named = |name: &str| Some(name.parse::<Month>().ok()?.number_from_month());
    let date = match c {
        None if mark == '-' && (a.len(), b.len()) == (4, 2) => calendar(a, whole(b)?, "1")?,
        None if b.len() == 4 => calendar(b, named(a)?, "1")?,
        None => return None,
        Some(c) if whole(a).is_none() => calendar(c, named(a)?, b)?,
        Some(c) if whole(b).is_none() && a.len() == 4 => calendar(a, named(b)?, c)?,
        Some(c) if whole(b).is_none() => calendar(c, named(b)?, a)?,
        Some(_) if text.matches(mark).count() != 2 || mark == ' ' || mark == ',' => return None,
        Some(c) if a.len() == 4 => calendar(a, whole(b)?, c)?,
        // `1.2.10` is more often a version, and `24-01-02` may begin with its year.
        Some(c) if mark == '.' && (c.len() == 4 || text.len() == 8) => match order {
            Some(DateOrder::MonthFirst) => calendar(c, whole(a)?, b)?,
            _ => calendar(c, whole(b)?, a)?,
        },
        Some(c) if mark == '/' || c.len() == 4 => either_order(a, b, c, order, clues)?,
        Some(_) => return None,
    };
    Some(date.to_epoch_days().into())
}

fn either_order(
    a: &str,
    b: &str,
    year: &str,
    order: Option<DateOrder>,
    clues: &mut Clues,
) -> Option<NaiveDate> {
    let (day_first, month_first) = (calendar(year, whole(b)?, a), calendar(year, whole(a)?, b));
    clues.day_first |= day_first.is_some() && month_first.is_none();
    clues.month_first |= month_first.is_some() && day_first.is_none();
    clues.doubtful_date |= day_first.zip(month_first).is_some_and(|(one, other)| one != other);
    match order {
        Some(DateOrder::DayFirst) => day_first,
        Some(DateOrder::MonthFirst) => month_first,
        None => day_first.or(month_first),
    }
}

/// A year of two digits is one from 1969 to 2068, as in POSIX.
fn calendar(year: &str, month: u32, day: &str) -> Option<NaiveDate> {
    let year = match (year.len(), whole(year)? as i32) {
        (4, year) => year,
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month, whole(day).filter(|_| day.len() <= 2)?)
}

/// The seconds in `h:mm[:ss[.fff]] [AM|PM] [zone]`, and those by which the zone is ahead of UTC.
fn clock(text: &str) -> Option<(f64, f64)> {
    let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '.');
    let mut parts = text[..text.len() - suffix.len()].splitn(3, ':');
    let mut hours = whole(parts.next()?)?;
    let minutes = whole(parts.next().filter(|minutes| minutes.len() == 2)?)?;
    let seconds: f64 = parts.next().map_or(Some(0.0), |seconds| seconds.parse().ok())?;
    let mut offset = 0.0;
    match suffix.trim_start() {
        "" | "Z" | "UTC" | "GMT" => {}
        "AM" | "am" if hours <= 12 => hours %= 12,
        "PM" | "pm" if hours <= 12 => hours = hours % 12 + 12,
        zone => offset = zone_offset(zone)?,
    }
    let total = f64::from(hours) * 3600.0 + f64::from(minutes) * 60.0 + seconds;
    (minutes < 60 && seconds < 61.0).then_some((total, offset))
}

/// The seconds in `+02`, `+0200` or `+02:00`.
fn zone_offset(zone: &str) -> Option<f64> {
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let minutes = if minutes.is_empty() { 0 } else { whole(minutes.trim_start_matches(':'))? };
    let seconds = f64::from(whole(hours)?) * 3600.0 + f64::from(minutes) * 60.0;
    (minutes < 60).then_some(if zone.starts_with('-') { -seconds } else { seconds })
}

fn whole(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}
