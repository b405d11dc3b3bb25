//! Draws the results as SVG, for the docs.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use test_support::kernels::Kernel;

use crate::entrants::Lap;
use crate::report::Standing;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 880;
const HEADER: u32 = 76;
const MARGIN: i32 = 24;

const INK: RGBColor = RGBColor(0x1f, 0x29, 0x37);
const FAINT: RGBColor = RGBColor(0x6b, 0x72, 0x80);
const GRID: RGBColor = RGBColor(0xe5, 0xe7, 0xeb);
const PLUGIN: RGBColor = RGBColor(0x0f, 0x8b, 0x6d);
const CLANG: RGBColor = RGBColor(0x47, 0x55, 0x69);
const GCC: RGBColor = RGBColor(0xe6, 0x9f, 0x00);

/// One bar a kernel, from clang's speed to the plugin's, with GCC's as a dot.
pub fn speedups(path: &Path, setting: &str, standings: &[Standing]) -> Result<()> {
    const ROW: u32 = 20;
    // A blank row parts the classes.
    let mut rows = Vec::new();
    for class in standings.chunk_by(|a, b| a.kernel.class() == b.kernel.class()) {
        let mut class: Vec<_> = class.iter().collect();
        class.sort_by(|a, b| b.long.over_clang.total_cmp(&a.long.over_clang));
        rows.extend(class.into_iter().map(Some).chain([None]));
    }

    let height = ROW * rows.len() as u32 + 40;
    let legend = [("Espalier", PLUGIN), ("GCC", GCC)];
    let canvas = page(path, height, "Speed relative to clang -O3", setting, &legend)?;
    let gcc_speed = |lap: Lap| lap.clang / lap.gcc;
    let speeds = standings.iter().flat_map(|row| [row.long.over_clang, gcc_speed(row.long), 1.0]);
    let Range { start, end } = span(speeds);
    let (left, right, bottom) = (start.log2() - 0.15, end.log2() + 0.15, rows.len() as f64 - 1.0);
    let chart = ChartBuilder::on(&canvas)
        .margin_left(230)
        .margin_right(90)
        .margin_bottom(40)
        .build_cartesian_2d(left..right, bottom..-1.0)?;
    let plot = chart.plotting_area();
    let label = |text: String, at, offset, style| {
        plot.draw(&(EmptyElement::at(at) + Text::new(text, offset, style)))
    };

    for doublings in left.ceil() as i32..=right.floor() as i32 {
        let (x, colour) = (f64::from(doublings), if doublings == 0 { CLANG } else { GRID });
        plot.draw(&PathElement::new([(x, -1.0), (x, bottom)], colour))?;
        label(format!("{}×", x.exp2()), (x, bottom), (0, 16), font(15, FAINT, HPos::Center))?;
    }
    for (y, row) in rows.iter().enumerate().filter_map(|(y, row)| Some((y as f64, (*row)?))) {
        let speed = row.long.over_clang;
        let bar = [(0.0, y - 0.33), (speed.log2(), y + 0.33)];
        plot.draw(&Rectangle::new(bar, PLUGIN.filled()))?;
        let dot = (gcc_speed(row.long).log2(), y);
        plot.draw(&Circle::new(dot, 5, WHITE.filled()))?;
        plot.draw(&Circle::new(dot, 4, GCC.filled()))?;
        label(row.kernel.name.clone(), (left, y), (-10, 0), font(16, INK, HPos::Right))?;
        label(format!("{speed:.2}×"), (right, y), (64, 0), font(16, PLUGIN, HPos::Right))?;
    }
    Ok(canvas.present()?)
}

/// One panel a kernel, of time an element against length.
pub fn sweeps(path: &Path, setting: &str, sweeps: &[(&Kernel, Vec<Lap>)]) -> Result<()> {
    let columns = sweeps.len().min(3);
    let rows = sweeps.len().div_ceil(columns);
    let legend = [("Espalier", PLUGIN), ("clang", CLANG), ("GCC", GCC)];
    let title = "Nanoseconds an element, by number of elements";
    let canvas = page(path, 240 * rows as u32, title, setting, &legend)?;
    let panels = canvas.margin(0, 8, 8, 8).split_evenly((rows, columns));

    for (panel, (kernel, laps)) in panels.iter().zip(sweeps) {
        let curve = |time: fn(&Lap) -> f64| -> Vec<_> {
            laps.iter().map(|lap| (lap.n as f64, time(lap) / lap.n as f64)).collect()
        };
        let curves = [
            (curve(|lap| lap.gcc), GCC),
            (curve(|lap| lap.clang), CLANG),
            (curve(|lap| lap.plugin), PLUGIN),
        ];
        let points = || curves.iter().flat_map(|(points, _)| points);
        let (lengths, times) = (span(points().map(|p| p.0)), span(points().map(|p| p.1)));
        let ticks = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0];
        let times = times.start / 1.5..times.end * 1.5;
        let ticks = ticks.into_iter().filter(|tick| times.contains(tick)).collect();
        let mut chart = ChartBuilder::on(panel)
            .caption(&kernel.name, font(17, INK, HPos::Left))
            .margin(10)
            .margin_right(18)
            .x_label_area_size(22)
            .y_label_area_size(36)
            .build_cartesian_2d(lengths.log_scale(), times.log_scale().with_key_points(ticks))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(TRANSPARENT)
            .label_style(font(14, FAINT, HPos::Left))
            .x_label_formatter(&|&n| abbreviate(n))
            .y_label_formatter(&f64::to_string)
            .draw()?;
        for (points, colour) in curves {
            chart.draw_series([PathElement::new(points, colour.stroke_width(2))])?;
        }
    }
    Ok(canvas.present()?)
}

/// Starts a picture with its title and legend, and returns the `height` below them.
fn page<'a>(
    path: &'a Path,
    height: u32,
    title: &str,
    setting: &str,
    legend: &[(&str, RGBColor)],
) -> Result<Canvas<'a>> {
    let canvas = SVGBackend::new(path, (WIDTH, HEADER + height)).into_drawing_area();
    canvas.fill(&WHITE)?;
    canvas.draw_text(title, &font(23, INK, HPos::Left), (MARGIN, 28))?;
    canvas.draw_text(setting, &font(15, FAINT, HPos::Left), (MARGIN, 52))?;
    for (place, &(name, colour)) in (1..).zip(legend.iter().rev()) {
        let x = WIDTH as i32 - 84 * place;
        canvas.draw(&Circle::new((x, 28), 5, colour.filled()))?;
        canvas.draw_text(name, &font(16, INK, HPos::Left), (x + 11, 28))?;
    }
    Ok(canvas.split_vertically(HEADER).1)
}

fn font(size: u32, colour: RGBColor, anchor: HPos) -> TextStyle<'static> {
    let family = "Helvetica, Arial, sans-serif";
    TextStyle { color: colour.to_backend_color(), ..(family, size).into_font().into() }
        .pos(Pos::new(anchor, VPos::Center))
}

fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    values.fold(f64::INFINITY..0.0, |span, value| span.start.min(value)..span.end.max(value))
}

fn abbreviate(count: f64) -> String {
    match count.round() {
        count @ 1e6.. => format!("{}M", count / 1e6),
        count @ 1e3.. => format!("{}k", count / 1e3),
        count => count.to_string(),
    }
}
