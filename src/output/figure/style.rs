//! Telling series apart: their colours and markers, and which of them the legend names.

use super::Panel;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness, with
/// olive for their yellow, which is faint on white.
const PALETTE: [Colour; 8] = [
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x55, 0x55, 0x55],
    [0x99, 0x99, 0x33],
];

/// Stops along viridis, short of its yellow end, for more series than the palette has colours.
const RAMP: [Colour; 5] = [
    [0x44, 0x01, 0x54],
    [0x3e, 0x4a, 0x89],
    [0x26, 0x82, 0x8e],
    [0x35, 0xb7, 0x79],
    [0xb5, 0xde, 0x2b],
];

/// A legend leaves nothing out up to this many entries, however little room there is.
const ALWAYS_NAMED: usize = 10;

/// How one series is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub colour: Colour,
    /// Which marker it takes: 0 for the first series with markers, and so on.
    pub marker: usize,
    /// Which colour it takes: 0 for the first, and so on.
    pub rank: usize,
}

impl Panel {
    /// The style of each series.
    pub(super) fn styles(&self) -> Vec<Style> {
        let colours = 1 + self.series.iter().skip(1).filter(|series| !series.same_colour).count();
        let (mut rank, mut marked) = (0, 0);
        let style = |(index, series): (usize, &super::Series)| {
            rank += usize::from(index > 0 && !series.same_colour);
            let marker = marked;
            marked += usize::from(series.shape.has_markers());
            Style { colour: colour(rank, colours), marker, rank }
        };
        self.series.iter().enumerate().map(style).collect()
    }

    /// The indices of the series that a legend with room for `most` entries names, evenly spread, and
    /// a remark if that is not all that have a label.
    pub(super) fn legend(&self, most: usize) -> (Vec<usize>, Option<String>) {
        let named: Vec<_> =
            (0..self.series.len()).filter(|&i| !self.series[i].label.is_empty()).collect();
        let most = most.max(ALWAYS_NAMED);
        if named.len() <= most {
            return (named, None);
        }
        let stride = (named.len() - 1).div_ceil(most - 2);
        let mut shown: Vec<_> = named.iter().copied().step_by(stride).collect();
        shown.extend(named.last());
        shown.dedup();
        let remark = format!("{} of {} named", shown.len(), named.len());
        (shown, Some(remark))
    }
}

fn colour(rank: usize, count: usize) -> Colour {
    if count <= PALETTE.len() {
        return PALETTE[rank];
    }
    let along = (rank * (RAMP.len() - 1)) as f64 / (count - 1) as f64;
    let stop = (along as usize).min(RAMP.len() - 2);
    mix(RAMP[stop], RAMP[stop + 1], along - stop as f64)
}

/// The colour a share `t` of the way from `a` to `b`.
pub fn mix(a: Colour, b: Colour, t: f64) -> Colour {
    [0, 1, 2].map(|k| (f64::from(a[k]) * (1.0 - t) + f64::from(b[k]) * t).round() as u8)
}
