//! Draws scheduled blocks in Graphviz's language.
//!
//! Each block is a stack of rows: its inputs, then cycles with clock edges between them, then its
//! terminator. A spine of labels down the left holds the rows in order. Free operations are only
//! wires, so lines pass through them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::read;
use super::scheduled::Scheduled;
use crate::ir::Names;
use crate::plan::schedule::{Kind, Link};
use crate::plan::{Id, Op, Work};
use crate::report::counted;

const FONT: &str = "Helvetica,Arial,sans-serif";
const INK: &str = "#1f2937";
const MUTED: &str = "#6b7280";
const LINE: &str = "#9ca3af";
const CRITICAL: &str = "#dc2626";
const CARRIED: &str = "#7c3aed";
/// In a block of more cycles, each input is drawn just above its first reader and not at the top,
/// as so many long lines would hide the rest.
const SHORT_BLOCK: u32 = 6;
/// Names are cut to this many characters, so that one cannot stretch the picture.
const LONGEST_LABEL: usize = 48;

/// One block's part of a graph.
pub struct Panel {
    /// The prefix of the nodes of its spine.
    spine: String,
    last_row: u32,
    cycles: u32,
    text: String,
}

/// The graph of a function's panels, one below the other.
pub fn graph(function: &str, panels: &[Panel]) -> String {
    let cycles = counted(panels.iter().map(|panel| u64::from(panel.cycles)).sum::<u64>(), "cycle");
    let blocks = if panels.len() > 1 { format!(" in {} blocks", panels.len()) } else { "".into() };
    let mut text = format!(
        r#"digraph dfg {{
  graph [label=<<b>{}</b>: {cycles}{blocks}>, labelloc=t, fontname="{FONT}", fontsize=15,
         fontcolor="{INK}", ranksep=0.2, nodesep=0.25, pad=0.2];
  node [shape=box, style="rounded,filled", fontname="{FONT}", fontsize=11, fontcolor="{INK}",
        color="{LINE}", width=0, height=0, margin="0.1,0.05"];
  edge [color="{LINE}", arrowsize=0.6, penwidth=1.1, fontname="{FONT}", fontsize=9];
"#,
        escape(function)
    );
    text.extend(panels.iter().map(|panel| panel.text.as_str()));
    for (above, below) in panels.iter().zip(panels.iter().skip(1)) {
        let (from, row, to) = (&above.spine, above.last_row, &below.spine);
        text += &format!("  {from}{row} -> {to}0 [style=invis, minlen=2, weight=100];\n");
    }
    text + "}\n"
}

impl Panel {
    /// `region` is a number that the blocks of one dependence graph share.
    pub fn draw(scheduled: &Scheduled, region: usize, names: &Names) -> Self {
        let first = scheduled.body.listing.operations[0].0;
        let spine = format!("row{region}_{}_", first.index());
        let path = scheduled.analysis.critical_path.iter().copied();
        let path: Vec<_> = path.filter(|&task| scheduled.is_working(task)).collect();
        let mut painter = Painter {
            scheduled,
            names,
            region,
            spine,
            critical_links: path.iter().copied().zip(path.iter().copied().skip(1)).collect(),
            critical: path.into_iter().collect(),
            rows: BTreeMap::new(),
            inputs: BTreeMap::new(),
            text: String::new(),
        };
        let last_row = painter.paint();
        Self {
            spine: painter.spine,
            last_row,
            cycles: scheduled.schedule.cycles,
            text: painter.text,
        }
    }
}

struct Painter<'a> {
    scheduled: &'a Scheduled<'a, 'a>,
    names: &'a Names<'a>,
    region: usize,
    spine: String,
    critical: FxHashSet<usize>,
    critical_links: FxHashSet<(usize, usize)>,
    /// The nodes of each row. Row 0 has the inputs, and cycle `c`, from 0, is row `2c + 1`.
    rows: BTreeMap<u32, Vec<String>>,
    /// The values from elsewhere that are read, each with the first cycle that reads it.
    inputs: BTreeMap<Id, u32>,
    text: String,
}

impl Painter<'_> {
    /// Returns the last row.
    fn paint(&mut self) -> u32 {
        let Scheduled { problem, schedule, code, .. } = self.scheduled;
        let terminator = problem.tasks.len() - 1;
        let mut last_row = (2 * schedule.cycles).saturating_sub(1);
        for (task, it) in problem.tasks.iter().enumerate() {
            if self.scheduled.is_working(task) {
                self.operation(task);
                self.operands(task, schedule.starts[task].cycle);
            } else if is_phi(code.graph[it.node].op) {
                let label = escape(&self.scheduled.name(task, self.names));
                let look =
                    format!(r##"label=<φ {label}>, fillcolor="#f5f3ff", color="{CARRIED}""##);
                self.node(0, self.node_of(task), &look);
            } else if task == terminator && !code.graph[it.node].operands.is_empty() {
                last_row += 1;
                let look = format!(
                    "label=<{}>, style=solid, shape=plaintext",
                    self.scheduled.opcode(task)
                );
                self.node(last_row, self.node_of(task), &look);
                self.operands(task, schedule.cycles.saturating_sub(1));
            }
            self.carried(task);
        }
        for (id, cycle) in std::mem::take(&mut self.inputs) {
            self.input(id, cycle);
        }
        (0..=last_row).for_each(|row| self.row(row, last_row));
        last_row
    }

    fn operation(&mut self, task: usize) {
        let Scheduled { problem, schedule, analysis, code, .. } = self.scheduled;
        let (start, end) = (schedule.starts[task].cycle, analysis.ends[task]);
        let (name, fill) = (self.node_of(task), fill(problem.tasks[task].kind));
        let border = match self.critical.contains(&task) {
            true => format!(r#"fillcolor="{fill}", color="{CRITICAL}", penwidth=1.6"#),
            false => format!(r#"fillcolor="{fill}""#),
        };
        let mut title = self.scheduled.opcode(task);
        for id in self.scheduled.operands(task).iter().filter(|&&id| code.graph[id].is_constant()) {
            let number = code.graph[*id].float_value().map(|value| format!("{:?}", value as f32));
            title += &format!(" {}", number.unwrap_or_else(|| self.spelling(*id)));
        }
        let result = escape(&self.scheduled.name(task, self.names));
        let unit = self.scheduled.unit(task).map(|unit| format!("<br/>{}", small(&unit)));
        let assigned =
            if self.scheduled.bits(task) > 0 { format!("{result} = ") } else { "".into() };
        let label = format!("<b>{assigned}{}</b>{}", escape(&title), unit.unwrap_or_default());
        self.node(2 * start + 1, name.clone(), &format!("label=<{label}>, {border}"));

        // A long operation is a bar down to its last cycle.
        let last = self.result_of(task);
        if end > start {
            self.node(2 * end + 1, last.clone(), &format!("label=<{}>, {border}", small(&result)));
            self.edge(&name, &last, &format!(r#"color="{fill}", penwidth=9, dir=none, weight=50"#));
        }
        if analysis.held_until[task].is_some() {
            let bits = self.scheduled.bits(task);
            let look = format!(
                r#"label="{bits}", tooltip="a {bits}-bit register", style=filled, fillcolor="{INK}",
    color="{INK}", fontcolor=white, fontsize=7, margin="0.09,0.015""#
            );
            self.node(2 * end + 2, format!("{name}_held"), &look);
            let look = line(self.critical.contains(&task));
            self.edge(&last, &format!("{name}_held"), &format!("{look}, dir=none, weight=20"));
        }
    }

    /// Draws the lines into `task`, which reads its operands in `cycle`.
    fn operands(&mut self, task: usize, cycle: u32) {
        let Scheduled { problem, analysis, code, .. } = self.scheduled;
        let to = self.node_of(task);
        let mut seen = FxHashSet::default();
        let mut pending = vec![task];
        while let Some(user) = pending.pop() {
            for &id in self.scheduled.operands(user) {
                let is_here = problem.tasks.binary_search_by_key(&id, |it| it.node).is_ok();
                let is_blank = || ["poison", "undef"].contains(&self.spelling(id).as_str());
                if !is_here && !code.graph[id].is_constant() && !is_blank() {
                    let first = self.inputs.entry(id).or_insert(cycle);
                    *first = cycle.min(*first);
                    self.edge(&self.input_named(id), &to, &line(false));
                }
            }
            for &(from, link) in &problem.tasks[user].after {
                if !seen.insert(from) {
                    continue;
                }
                let look = line(self.critical_links.contains(&(from, task)));
                if link == Link::Order {
                    self.edge(&self.result_of(from), &to, &format!("{look}, style=dotted"));
                } else if analysis.held_until[from].is_some() && analysis.ends[from] < cycle {
                    self.edge(&format!("{}_held", self.node_of(from)), &to, &look);
                } else if self.scheduled.is_working(from)
                    || is_phi(code.graph[problem.tasks[from].node].op)
                {
                    self.edge(&self.result_of(from), &to, &look);
                } else {
                    pending.push(from);
                }
            }
        }
    }

    fn input(&mut self, id: Id, cycle: u32) {
        let row = if self.scheduled.schedule.cycles > SHORT_BLOCK { 2 * cycle } else { 0 };
        let label = escape(&self.spelling(id));
        let look = format!(r##"label=<{label}>, fillcolor="#f3f4f6", color="#e5e7eb""##);
        self.node(row, self.input_named(id), &look);
    }

    /// Draws what reaches `task` from an earlier iteration, which may be in another block.
    fn carried(&mut self, task: usize) {
        let Scheduled { function, code, problem, .. } = self.scheduled;
        let feed = code.graph.feeds.get(&problem.tasks[task].node);
        let Some(feed) = feed.filter(|feed| feed.distance > 0) else { return };
        let look = format!(
            r#"color="{CARRIED}", style=dashed, constraint=false, tooltip="from {} back""#,
            counted(feed.distance, "iteration")
        );
        let mut seen = FxHashSet::default();
        let mut pending = vec![feed.from];
        while let Some(id) = pending.pop() {
            if code.graph.order.binary_search(&id).is_err() || !seen.insert(id) {
                continue;
            }
            if is_phi(code.graph[id].op) || read::kind(function, code, id) != Kind::Free {
                self.edge(&self.node_named(id), &self.node_of(task), &look);
            } else {
                pending.extend(&code.graph[id].operands);
            }
        }
    }

    /// Lines up a row behind its node of the spine.
    fn row(&mut self, row: u32, last_row: u32) {
        let name = format!("{}{row}", self.spine);
        let plain = format!(r#"shape=plaintext, style=solid, fontcolor="{MUTED}""#);
        let look = match row {
            0 => {
                let block = escape(&self.names.block(self.scheduled.body.block));
                format!("label=<<i>block {block}</i>>, {plain}")
            }
            _ if row % 2 == 1 && row < 2 * self.scheduled.schedule.cycles => {
                format!(r#"label="cycle {}", {plain}"#, row.div_ceil(2))
            }
            _ if row == last_row => "shape=point, style=invis".to_owned(),
            _ => format!(r#"class=clock, shape=point, width=0.03, color="{LINE}""#),
        };
        let nodes = self.rows.remove(&row).unwrap_or_default();
        self.text += &format!("  {{ rank=same; {name} [{look}]; {} }}\n", nodes.join("; "));
        for node in &nodes {
            self.edge(&name, node, "style=invis");
        }
        if row < last_row {
            self.edge(&name, &format!("{}{}", self.spine, row + 1), "style=invis, weight=100");
        }
    }

    fn node(&mut self, row: u32, name: String, look: &str) {
        self.text += &format!("  {name} [{look}];\n");
        self.rows.entry(row).or_default().push(name);
    }

    fn edge(&mut self, from: &str, to: &str, look: &str) {
        self.text += &format!("  {from} -> {to} [{look}];\n");
    }

    fn spelling(&self, id: Id) -> String {
        self.names.value(self.scheduled.code.values.get(id))
    }

    fn input_named(&self, id: Id) -> String {
        format!("{}in{}", self.spine, id.index())
    }

    fn node_named(&self, id: Id) -> String {
        format!("op{}_{}", self.region, id.index())
    }

    fn node_of(&self, task: usize) -> String {
        let problem = &self.scheduled.problem;
        self.node_named(problem.tasks[task].node)
            + if problem.is_partial(task) { "_mul" } else { "" }
    }

    /// The node in the row where `task` ends.
    fn result_of(&self, task: usize) -> String {
        let is_long =
            self.scheduled.analysis.ends[task] > self.scheduled.schedule.starts[task].cycle;
        self.node_of(task) + if is_long { "_end" } else { "" }
    }
}

fn is_phi(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Other(Work::Merge))
}

fn fill(kind: Kind) -> &'static str {
    match kind {
        Kind::Add => "#dbeafe",
        Kind::Multiply => "#fde68a",
        Kind::Divide => "#fbcfe8",
        Kind::Load | Kind::Store => "#d1fae5",
        Kind::Free | Kind::Logic | Kind::Call => "#e5e7eb",
    }
}

fn line(is_critical: bool) -> String {
    if is_critical {
        format!(r#"color="{CRITICAL}", penwidth=1.6"#)
    } else {
        format!(r#"color="{LINE}""#)
    }
}

fn small(markup: &str) -> String {
    format!(r#"<font point-size="8" color="{MUTED}">{markup}</font>"#)
}

/// `text` as part of an HTML-like label, where Graphviz also expands escapes such as `\N`.
fn escape(text: &str) -> String {
    let mut markup = String::new();
    for character in text.chars().take(LONGEST_LABEL) {
        match character {
            '&' => markup += "&amp;",
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '"' => markup += "&quot;",
            '\\' => markup += r"\\",
            ' '..='~' => markup.push(character),
            _ => markup.push('?'),
        }
    }
    markup + if text.chars().count() > LONGEST_LABEL { "…" } else { "" }
}
