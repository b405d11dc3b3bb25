//! `print<adds>`: each add, and how much taller each tree of them is than it need be.
//!
//! ```text
//! %ab = add i32 %a, %b            site 1: %ab = add i32 %a, %b
//! %abc = add i32 %ab, %c     =>   site 2: %abc = add i32 %ab, %c
//! %sum = sub i32 %abc, %d         tree %sum: 4 terms, height 3, least height 2
//!                                   %a + %b + %c - %d
//! ```

use std::fmt::{self, Display};

use serde::Serialize;

use crate::ir::{Function, Location, Names, Opcode};
use crate::parameters::Parameters;
use crate::pass::{FunctionPass, Placement};
use crate::plan::{Graph, Machine, Op, Operator, Work, tree};
use crate::read::region::{self, Code};
use crate::report::{At, Report};
use crate::sites::Sites;

pub const NAME: &str = "print<adds>";

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(PrintAdds { report: Report::new(NAME, parameters), sites: Sites::default() })
}

struct PrintAdds {
    report: Report,
    sites: Sites,
}

#[derive(Serialize)]
#[serde(tag = "record", rename_all = "lowercase")]
enum Record {
    Add(Add),
    Tree(Tree),
}

#[derive(Serialize)]
struct Add {
    /// None for floats, which `add-to-sub` leaves alone.
    site: Option<usize>,
    name: String,
    opcode: &'static str,
    r#type: String,
    operands: [String; 2],
    location: Option<Location>,
}

#[derive(Serialize)]
struct Tree {
    root: String,
    terms: Vec<Term>,
    height: u32,
    least_height: u32,
    may_regroup: bool,
    location: Option<Location>,
}

#[derive(Serialize)]
struct Term {
    value: String,
    negative: bool,
}

impl FunctionPass for PrintAdds {
    fn run(&self, function: &mut Function) {
        let names = self.report.names(function);
        let mut sites = self.sites.of(function).into_iter().peekable();
        let adds = function.instructions().filter_map(|instruction| {
            let site = sites.next_if(|&(_, add)| add == instruction).map(|(site, _)| site);
            (site.is_some() || instruction.opcode() == Opcode::LLVMFAdd).then(|| Add {
                site,
                name: names.value(*instruction),
                opcode: instruction.opcode_name(),
                r#type: names.ty(instruction.ty()),
                operands: [0, 1].map(|index| names.value(instruction.operand(index))),
                location: instruction.source_location(),
            })
        });
        let regions = region::regions(function);
        let trees = regions.iter().flat_map(|it| trees(function, &names, it.read(function)));
        self.report.print(function, adds.map(Record::Add).chain(trees.map(Record::Tree)));
    }
}

fn trees(function: &Function, names: &Names, Code { mut graph, values }: Code) -> Vec<Tree> {
    hide_products(&mut graph);
    let found = tree::find(&graph, Machine { hardware: None, lowering: &function.target() });
    let mut heights = vec![0; graph.len()];
    let describe = |tree: tree::Tree| {
        for &id in &tree.interior {
            let below = graph[id].operands.iter().map(|operand| heights[operand.index()]);
            // A negation only flips the signs of terms.
            heights[id.index()] = below.fold(0, u32::max) + u32::from(graph[id].op != Op::Neg);
        }
        let terms = tree.terms().map(|term| Term {
            value: names.value(values.get(term.value)),
            negative: term.negative,
        });
        let root = values.instruction(tree.root);
        Tree {
            root: names.value(*root),
            terms: terms.collect(),
            // To a later tree, this one is a term.
            height: std::mem::take(&mut heights[tree.root.index()]),
            least_height: tree.term_count().next_power_of_two().ilog2(),
            may_regroup: graph[tree.root].may_regroup(),
            location: root.source_location(),
        }
    };
    found.into_iter().filter(|tree| tree.operator == Operator::Add).map(describe).collect()
}

/// Makes each product one term, where the rebalancer would look inside for a polynomial.
fn hide_products(graph: &mut Graph) {
    for place in 0..graph.order.len() {
        let id = graph.order[place];
        if matches!(graph[id].op, Op::Join(Operator::Mul) | Op::ShiftLeft | Op::MulAdd) {
            graph[id].op = Op::Other(Work::Simple);
        }
    }
}

impl Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Add(add) => add.fmt(formatter),
            Self::Tree(tree) => tree.fmt(formatter),
        }
    }
}

impl Display for Add {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { site, name, opcode, r#type: ty, operands: [left, right], location } = self;
        if let Some(site) = site {
            write!(formatter, "site {site}: ")?;
        }
        write!(formatter, "{name} = {opcode} {ty} {left}, {right}{}", At(location))
    }
}

impl Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { root, terms, height, least_height, may_regroup, location } = self;
        let condition = if *may_regroup { "" } else { " given reassoc and nsz" };
        write!(formatter, "tree {root}{}: {} terms, ", At(location), terms.len())?;
        writeln!(formatter, "height {height}, least height {least_height}{condition}")?;
        for (place, Term { value, negative }) in terms.iter().enumerate() {
            let sign = match (place, negative) {
                (0, false) => "  ",
                (0, true) => "  - ",
                (_, false) => " + ",
                (_, true) => " - ",
            };
            write!(formatter, "{sign}{value}")?;
        }
        Ok(())
    }
}
