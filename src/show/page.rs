//! Sets Graphviz's pictures on a page, two to a function.

use super::picture::Picture;

const MARGIN: f64 = 20.0;
/// The heights of a function's heading, of a card's, and of the key.
const HEADING: f64 = 34.0;
const CARD_HEADING: f64 = 42.0;
const KEY: f64 = 18.0;
/// The band at the top of a picture, where the title was that the card's heading replaces.
const TITLE_BAND: f64 = 40.0;
const NARROWEST_CARD: f64 = 340.0;
/// From points, which Graphviz measures in, to pixels.
const ZOOM: f64 = 4.0 / 3.0;

const STYLE: &str = "<style>\
    .page{font-family:Helvetica,Arial,sans-serif;font-size:10px}\
    .name{font-size:17px;font-weight:bold;fill:#1f2937}\
    .note{font-size:11px;fill:#6b7280}\
    .count{font-size:15px;font-weight:bold;fill:#1f2937;text-anchor:end}\
    .count.fewer{fill:#15803d}\
    .card{fill:#fff;stroke:#e5e7eb}\
    .clock{stroke:#d1d5db;stroke-dasharray:3 3}\
    </style>";

/// The key: what gives a mark away in a picture, a sample 24 wide, and what it means.
const MARKS: [(&str, &str, &str); 5] = [
    ("#dc2626", r##"<path d="M0 0h24" stroke="#dc2626" stroke-width="1.6"/>"##, "critical path"),
    (
        "bit register",
        r##"<path d="M6 0h18" stroke="#1f2937" stroke-width="10"/>"##,
        "register (bits)",
    ),
    (r#"class="clock""#, r#"<path d="M0 0h24" class="clock"/>"#, "clock edge"),
    (
        r#"dasharray="5,2""#,
        r##"<path d="M0 0h24" stroke="#7c3aed" stroke-dasharray="5,2"/>"##,
        "loop-carried",
    ),
    (
        r#"dasharray="1,5""#,
        r##"<path d="M0 0h24" stroke="#6b7280" stroke-dasharray="1,5"/>"##,
        "memory order",
    ),
];

pub struct Comparison {
    pub function: String,
    /// Before and after.
    pub sides: [Side; 2],
}

pub struct Side {
    /// The sum over the blocks.
    pub cycles: u64,
    pub blocks: usize,
    pub is_proved: bool,
    /// None if the function is too large.
    pub picture: Option<Picture>,
}

pub fn svg(comparisons: &[Comparison], hardware: &str) -> String {
    let hardware = if hardware.is_empty() { "unlimited units" } else { hardware };
    let hardware = escape(&hardware.replace(';', ", "));
    let (mut body, mut width, mut top) = (String::new(), 0.0, MARGIN);
    for Comparison { function, sides } in comparisons {
        body += &format!(
            r#"<text x="{MARGIN}" y="{}"><tspan class="name">{}</tspan><tspan class="note" dx="10">{hardware}</tspan></text>"#,
            top + 18.0,
            escape(function)
        );
        top += HEADING;
        let pictures = sides.iter().flat_map(|side| &side.picture);
        let tallest = pictures.map(|picture| picture.height).fold(0.0, f64::max);
        let height = CARD_HEADING + (tallest - TITLE_BAND).max(40.0);
        let mut left = MARGIN;
        for (title, side) in ["As written", "Rebalanced"].iter().zip(sides) {
            let needed = side.picture.as_ref().map_or(0.0, |picture| picture.width);
            let size = [needed.max(NARROWEST_CARD), height];
            let card = card(title, side, side.cycles < sides[0].cycles, size);
            body += &format!("\n<g transform=\"translate({left} {top})\">{card}</g>\n");
            left += size[0] + MARGIN;
        }
        width = left.max(width);
        top += height + MARGIN;
    }
    let used: Vec<_> = MARKS.iter().filter(|(sign, ..)| body.contains(sign)).collect();
    for (place, (_, mark, meaning)) in (0..).zip(used) {
        let left = MARGIN + 125.0 * f64::from(place);
        body += &format!(
            r#"<g transform="translate({left} {top})">{mark}<text x="31" y="4" class="note">{meaning}</text></g>"#
        );
    }
    let height = top + KEY;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" class="page" width="{:.0}" height="{:.0}" viewBox="0 0 {width} {height}">
{STYLE}<rect width="100%" height="100%" rx="10" fill="#f8fafc"/>
{body}
</svg>
"##,
        width * ZOOM,
        height * ZOOM
    )
}

pub fn html(title: &str, svg: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{}</title>\n\
         <body style=\"margin:0;background:#f8fafc\">\n{svg}</body>\n</html>\n",
        escape(title)
    )
}

fn card(title: &str, side: &Side, is_fewer: bool, [width, height]: [f64; 2]) -> String {
    let Side { cycles, blocks, .. } = side;
    let count = format!("{cycles} cycle{}", if *cycles == 1 { "" } else { "s" });
    let count = if *blocks > 1 { format!("{count} in {blocks} blocks") } else { count };
    let doubt = if side.is_proved { "" } else { " (not proved shortest)" };
    let (class, right) = (if is_fewer { "count fewer" } else { "count" }, width - 16.0);
    let mut markup = format!(
        r#"<rect class="card" width="{width}" height="{height}" rx="8"/><text class="note" x="16" y="25">{title}{doubt}</text><text class="{class}" x="{right}" y="26">{count}</text>"#
    );
    let Some(picture) = &side.picture else {
        return markup
            + r#"<text class="note" x="16" y="58">Too large to draw here; dot-dfg writes its graph.</text>"#;
    };
    let top = CARD_HEADING - TITLE_BAND;
    for clock in &picture.clocks {
        markup += &format!(r#"<path class="clock" d="M16 {:.1}H{right}"/>"#, top + clock);
    }
    markup + &format!(r#"<g transform="translate(0 {top})">{}</g>"#, picture.markup)
}

/// `text` as character data. XML cannot hold control characters, even as references.
fn escape(text: &str) -> String {
    let is_unprintable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_unprintable, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
