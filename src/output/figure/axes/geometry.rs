//! Plane geometry on lines and polygons, in the units of the page.

/// A place on the page: rightwards, then downwards.
pub type Point = [f64; 2];

pub fn distance(a: Point, b: Point) -> f64 {
    ((b[0] - a[0]).powi(2) + (b[1] - a[1]).powi(2)).sqrt()
}

/// The point a share `t` of the way from `a` to `b`.
pub fn between(a: Point, b: Point, t: f64) -> Point {
    [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]
}

/// Whether `point` is in the box from the origin to `size`, up to rounding.
#[inline]
pub fn is_inside(point: Point, size: Point) -> bool {
    (0..2).all(|axis| (-1e-6..=size[axis] + 1e-6).contains(&point[axis]))
}

/// The part of a segment in the box from the origin to `size` (Liang and Barsky's method).
pub fn clip_segment(a: Point, b: Point, size: Point) -> Option<[Point; 2]> {
    let (mut enter, mut leave) = (0.0f64, 1.0f64);
    for axis in 0..2 {
        let step = b[axis] - a[axis];
        if step != 0.0 {
            let (s, t) = (-a[axis] / step, (size[axis] - a[axis]) / step);
            (enter, leave) = (enter.max(s.min(t)), leave.min(s.max(t)));
        } else if !(0.0..=size[axis]).contains(&a[axis]) {
            return None;
        }
    }
    (enter <= leave).then(|| [between(a, b, enter), between(a, b, leave)])
}

/// The part of a polygon in the box from the origin to `size` (Sutherland and Hodgman's method).
pub fn clip_polygon(mut polygon: Vec<Point>, size: Point) -> Vec<Point> {
    for (axis, edge, inward) in
        [(0, 0.0, 1.0), (0, size[0], -1.0), (1, 0.0, 1.0), (1, size[1], -1.0)]
    {
        let depth = |point: Point| inward * (point[axis] - edge);
        let mut kept = Vec::new();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if depth(a) >= 0.0 {
                kept.push(a);
            }
            if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
                kept.push(between(a, b, depth(a) / (depth(a) - depth(b))));
            }
        }
        polygon = kept;
    }
    polygon
}

/// `line` without the vertices that move it by less than `tolerance` (Douglas and Peucker's method).
pub fn simplify(line: &[Point], tolerance: f64) -> Vec<Point> {
    // The method is quadratic at worst, so it is given a stretch at a time.
    const STRETCH: usize = 256;
    let mut kept = line[..line.len().min(1)].to_vec();
    for start in (0..line.len().saturating_sub(1)).step_by(STRETCH) {
        keep_corners(&line[start..line.len().min(start + STRETCH + 1)], tolerance, &mut kept);
    }
    kept
}

fn keep_corners(line: &[Point], tolerance: f64, kept: &mut Vec<Point>) {
    let (a, b) = (line[0], line[line.len() - 1]);
    let length_squared = distance(a, b).powi(2).max(f64::MIN_POSITIVE);
    let stray = |p: Point| {
        let along = (p[0] - a[0]) * (b[0] - a[0]) + (p[1] - a[1]) * (b[1] - a[1]);
        distance(p, between(a, b, (along / length_squared).clamp(0.0, 1.0)))
    };
    let strays = (1..line.len() - 1).map(|index| (stray(line[index]), index));
    match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((stray, corner)) if stray > tolerance => {
            keep_corners(&line[..=corner], tolerance, kept);
            keep_corners(&line[corner..], tolerance, kept);
        }
        _ => kept.push(b),
    }
}

/// `line` cut into dashes, with gaps of the same `length`.
pub fn dashes(line: &[Point], length: f64) -> Vec<Vec<Point>> {
    let mut pieces = Vec::new();
    let mut piece = line[..line.len().min(1)].to_vec();
    let mut left = length;
    for pair in line.windows(2) {
        let whole = distance(pair[0], pair[1]);
        while left < whole {
            let cut = between(pair[0], pair[1], left / whole);
            piece.push(cut);
            pieces.push(std::mem::replace(&mut piece, vec![cut]));
            left += length;
        }
        left -= whole;
        piece.push(pair[1]);
    }
    pieces.push(piece);
    pieces.into_iter().step_by(2).collect()
}
