//! Dates and times of day as numbers.

use chrono::{DateTime, Timelike};

const SECONDS_PER_DAY: f64 = 86_400.0;

/// What the numbers of a column of dates or times count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Dates, with or without a time of day. One with a time zone is moved to UTC.
    Days,
    /// Times of day and durations, such as `12:30:05`.
    Seconds,
}

impl TimeUnit {
    /// The unit in words: "days since 1970-01-01".
    pub fn description(self) -> &'static str {
        match self {
            Self::Days => "days since 1970-01-01",
            Self::Seconds => "seconds since 00:00:00",
        }
    }

    /// `value` in ISO 8601 form, if it is within the calendar.
    pub fn format(self, value: f64) -> Option<String> {
        let seconds = if self == Self::Days { value * SECONDS_PER_DAY } else { value };
        let microseconds = (seconds.abs() < 2.5e11).then(|| (seconds * 1e6).round() as i64)?;
        let moment = DateTime::from_timestamp_micros(microseconds)?.naive_utc();
        Some(match self {
            Self::Days if value.fract() == 0.0 => moment.date().to_string(),
            Self::Days => moment.to_string(),
            Self::Seconds => {
                let hours = moment.hour() + 24 * (value / SECONDS_PER_DAY) as u32;
                format!("{hours:02}{}", &moment.time().to_string()[2..])
            }
        })
    }
}
