//! PNG, SVG and PDF.

use orthofit::numerics::{Error, Interval, monitor::Monitor};
use orthofit::output::{Figure, Panel, Series};

use super::{alone, curve};

const BLUE: [u8; 3] = [0x00, 0x72, 0xb2];

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn of(figure: &Figure) -> Self {
        let png = figure.to_png().unwrap();
        let mut reader = png::Decoder::new(&png[..]).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgb);
        Self { width: info.width as usize, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// The column and row of each pixel in the colour of the first series.
    fn blue(&self) -> Vec<[usize; 2]> {
        let indices = (0..self.pixels.len()).filter(|&index| self.pixels[index] == BLUE);
        indices.map(|index| [index % self.width, index / self.width]).collect()
    }
}

#[test]
fn a_png_is_opaque_and_twice_its_display_size() {
    let figure = Figure { size: Some([300.0, 200.0]), ..alone(curve(f64::sin, 0.0, 3.0)) };
    let picture = Picture::of(&figure);
    assert_eq!(
        (picture.width, picture.pixels.len(), picture.pixels[0]),
        (600, 600 * 400, [255; 3])
    );
    let bundle = figure.mime_bundle().unwrap();
    assert_eq!(bundle.metadata["image/png"], serde_json::json!({ "width": 300, "height": 200 }));
    assert!(bundle.data.contains_key("text/plain"));
    assert!(figure.to_evcxr().contains("EVCXR_BEGIN_CONTENT text/html\n<img width=\"300\""));
}

#[test]
fn a_million_points_keep_their_one_outlier_in_a_small_file() {
    let x: Vec<_> = (0..1_000_000).map(f64::from).collect();
    let mut y: Vec<_> = x.iter().map(|x| (x * x).sin()).collect();
    y[500_000] = 100.0;
    for series in [Series::line(&x[..], &y[..]), Series::scatter(&x[..], &y[..])] {
        let figure = alone(series);
        let highest = Picture::of(&figure).blue()[0];
        assert!(highest[1] < 80 && highest[0].abs_diff(660) < 30, "{highest:?}");
        assert!(figure.to_svg().unwrap().len() < 300_000);
    }
}

#[test]
fn what_lies_beyond_the_limits_is_not_drawn() {
    let series = Series::marked([0.0, 1.0, 2.0], [5.0, 1e300, 7.0]);
    let mut panel = Panel::default().with(series);
    panel.y.limits = Interval::new(0.0, 1.0).ok();
    assert_eq!(Picture::of(&panel.into()).blue().len(), 0);
}

#[test]
fn a_point_between_gaps_shows_and_the_gaps_stay_empty() {
    let blue = Picture::of(&alone(Series::line([0.0, 1.0, 2.0], [0.0, f64::NAN, 1.0]))).blue();
    assert!(blue.iter().any(|at| at[0] < 200) && blue.iter().any(|at| at[0] > 1100));
    assert!(!blue.iter().any(|at| (200..1100).contains(&at[0])));
}

#[test]
fn the_legend_covers_no_data() {
    // A wave that fills the axes leaves it no room, so the wave ends to the left of its sample.
    let blue = Picture::of(&alone(curve(f64::sin, 0.0, 150.0).label("wave"))).blue();
    let low_right = blue.iter().filter(|at| at[1] > 400).map(|at| at[0]).max().unwrap();
    let high_right = blue.iter().filter(|at| at[1] < 100).map(|at| at[0]).max().unwrap();
    assert!(high_right > low_right + 80, "{high_right} {low_right}");
    // A rising line leaves the top left free.
    let blue = Picture::of(&alone(curve(|x| x, 0.0, 1.0).label("line"))).blue();
    assert!(blue.iter().any(|at| at[0] < 250 && at[1] < 100));
}

#[test]
fn files_go_by_their_ending_and_need_no_font() {
    let folder = tempfile::tempdir().unwrap();
    let figure = Figure::from(Panel::new("x", "y").title("</title><script>"));
    for (name, start) in [("a b.PNG", &b"\x89PNG"[..]), ("é.pdf", b"%PDF"), ("c.svg", b"<svg")] {
        figure.save(&folder.path().join(name)).unwrap();
        assert!(std::fs::read(folder.path().join(name)).unwrap().starts_with(start));
    }
    let svg = figure.to_svg().unwrap();
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script") && !svg.contains("<text"));
    assert!(
        figure
            .save(&folder.path().join("d.jpg"))
            .unwrap_err()
            .to_string()
            .contains(".png, .svg or .pdf")
    );
}

#[test]
fn an_interrupted_drawing_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.png");
    std::fs::write(&path, "old").unwrap();
    let (figure, monitor) = (alone(curve(f64::sin, 0.0, 1.0)), Monitor::default());
    monitor.cancel();
    assert!(matches!(monitor.watch(|| figure.to_png()), Err(Error::Interrupted)));
    assert!(monitor.watch(|| figure.save(&path)).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
}
