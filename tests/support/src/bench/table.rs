//! Markdown tables that print a row at a time and line up in a terminal.

const FIGURE_WIDTH: usize = 8;

/// A column of names, then columns of figures.
pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    /// Prints the headings. `names` are those of the rows to come.
    pub fn start<'a>(headings: &[&'a str], names: impl IntoIterator<Item = &'a str>) -> Self {
        let first = names.into_iter().chain([headings[0]]).map(str::len).max();
        let rest = headings[1..].iter().map(|heading| heading.len().max(FIGURE_WIDTH));
        let table = Self { widths: first.into_iter().chain(rest).collect() };
        println!();
        table.row(headings[0], &headings[1..]);
        let rules: Vec<_> =
            table.widths[1..].iter().map(|width| "-".repeat(width - 1) + ":").collect();
        table.row(&"-".repeat(table.widths[0]), &rules);
        table
    }

    pub fn row(&self, name: &str, cells: &[impl AsRef<str>]) {
        print!("| {name:0$} |", self.widths[0]);
        for (cell, width) in cells.iter().zip(&self.widths[1..]) {
            print!(" {:>width$} |", cell.as_ref());
        }
        println!();
    }
}

/// A measurement with three significant digits, or more if they come before the point.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
