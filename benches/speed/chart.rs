//! Draws how much faster the judge is than each baseline, on a logarithmic scale.

pub struct Bar {
    pub work: &'static str,
    pub baseline: &'static str,
    pub times_faster: f64,
}

const ROW_HEIGHT: usize = 36;
const TOP: usize = 48;

fn x(ratio: f64) -> f64 {
    (340.0 + 200.0 * ratio.log10()).round()
}

pub fn draw(bars: &[Bar]) -> String {
    let height = TOP + ROW_HEIGHT * bars.len() + 8;
    let mut lines = vec![
        format!(r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {height}" font-family="sans-serif" font-size="13" fill="#222">"##),
        r#"<title>How many times faster judge is than each baseline</title>"#.into(),
        r##"<rect width="100%" height="100%" fill="#fff"/>"##.into(),
        r#"<text x="10" y="20" font-weight="bold">Times faster than the baseline, with the sandbox on</text>"#.into(),
    ];
    for tick in [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0] {
        let x = x(tick);
        lines.push(format!(
            r##"<path d="M{x} {TOP}V{height}" stroke="#ddd"/><text x="{x}" y="42" text-anchor="middle" fill="#666">{tick}</text>"##
        ));
    }
    for (
        row,
        Bar {
            work,
            baseline,
            times_faster,
        },
    ) in bars.iter().enumerate()
    {
        let (y, start, end) = (TOP + row * ROW_HEIGHT, x(1.0), x(*times_faster));
        let (left, width, label) = (start.min(end), (end - start).abs(), start.max(end) + 6.0);
        let colour = if *times_faster < 1.0 {
            "#c77700"
        } else {
            "#2a6fb0"
        };
        lines.push(format!(
            r##"<g transform="translate(0 {y})"><text x="10" y="15">{work}</text><text x="10" y="29" font-size="11" fill="#666">against {baseline}</text><rect x="{left}" y="8" width="{width}" height="18" fill="{colour}"/><text x="{label}" y="22">{times_faster:.1}</text></g>"##
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}
