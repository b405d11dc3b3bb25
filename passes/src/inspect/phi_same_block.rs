//! `print<phi-same-block>`: the phis of each block that branches to itself, and what they cost.
//!
//! ```text
//! body:
//!   %s = phi i32 [ 0, %entry ], [ %t, %body ]    =>   phi %s in %body: takes %t
//!   %t = add i32 %s, %x                                 add reduction, 1 cycle an iteration
//! ```
//!
//! A block's phis are assigned all at once, so one that takes another gets its old value. Those
//! are marked, since copies made in order would get them wrong.

use std::cell::LazyCell;
use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::phi_kinds::{self, Kind, Summary};

use crate::ir::{BasicBlock, Function, Instruction, Location, Loop, Opcode, Value};
use crate::parameters::Parameters;
use crate::pass::{FunctionPass, Placement};
use crate::plan::choice::admission::LARGEST_BODY;
use crate::plan::{Hardware, Machine, Operator};
use crate::read::depth::Depths;
use crate::read::problem::ProblemReader;
use crate::read::simple_loop::SimpleLoop;
use crate::read::{hardware, region};
use crate::report::{At, Report, counted};

pub const NAME: &str = "print<phi-same-block>";

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    let report = Report::new(NAME, parameters);
    Box::new(PrintPhis { report, hardware: hardware::Cache::default() })
}

struct PrintPhis {
    report: Report,
    hardware: hardware::Cache,
}

#[derive(Serialize)]
struct Record {
    name: String,
    block: String,
    value: String,
    reads_phi: bool,
    /// This and the next two are none in unreachable code.
    kind: Option<&'static str>,
    operator: Option<&'static str>,
    cycles: Option<f64>,
    location: Option<Location>,
}

impl FunctionPass for PrintPhis {
    fn run(&self, function: &mut Function) {
        let names = self.report.names(function);
        let summaries = self.summarize(function);
        let describe = |phi: Instruction| {
            let value = phi.incoming_from(phi.block())?;
            let source = value.as_instruction();
            let is_sibling =
                |it: Instruction| it.opcode() == Opcode::LLVMPHI && it.block() == phi.block();
            let summary = summaries.get(&*phi);
            Some(Record {
                name: names.value(*phi),
                block: names.block(phi.block()),
                value: names.value(value),
                reads_phi: value != *phi && source.is_some_and(is_sibling),
                kind: summary.map(|it| it.kind.name()),
                operator: summary.and_then(|it| match it.kind {
                    Kind::Reduction(operator) => operator.map(Operator::name),
                    _ => None,
                }),
                cycles: summary.map(|it| (it.cycles * 100.0).round() / 100.0),
                // mem2reg gives a phi no location.
                location: phi.source_location().or_else(|| source?.source_location()),
            })
        };
        self.report
            .print(function, function.blocks().flat_map(BasicBlock::phis).filter_map(describe));
    }
}

impl PrintPhis {
    /// The phis of each reachable block that branches to itself, which makes it a loop's header.
    fn summarize<'f>(&self, function: &'f Function) -> FxHashMap<Value<'f>, Summary> {
        let mut summaries = FxHashMap::default();
        let depths = Depths::new(function);
        let hardware =
            LazyCell::new(|| self.hardware.of(function).unwrap_or_else(Hardware::typical));
        for region in region::regions(function) {
            let repeats = |l: &Loop| l.header().successors().any(|next| next == l.header());
            if region.of_loop.filter(repeats).is_none() {
                continue;
            }
            let machine = Machine { hardware: Some(&hardware), lowering: &function.target() };
            let code = region.read(function);
            let mut phis = phi_kinds::summarize(&code.graph, machine);
            let values: Vec<_> = phis.iter().map(|&(id, _)| code.values.get(id)).collect();
            if phis.iter().any(|(_, it)| it.kind == Kind::Recurrence)
                && code.graph.order.len() <= LARGEST_BODY
                && let Ok(simple) = SimpleLoop::new(&region)
                && let Ok(reader) = ProblemReader::new(function, simple, machine, &depths, code)
            {
                phi_kinds::refine(&mut phis, &reader.read_to_end(simple).problem, machine);
            }
            summaries.extend(values.into_iter().zip(phis.into_iter().map(|(_, it)| it)));
        }
        summaries
    }
}

impl Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, block, value, location, .. } = self;
        let mark = if self.reads_phi { ", another phi of the block" } else { "" };
        writeln!(formatter, "phi {name} in {block}{}: takes {value}{mark}", At(location))?;
        let Some((kind, cycles)) = self.kind.zip(self.cycles) else {
            return write!(formatter, "  unreachable");
        };
        let operator = self.operator.map(|name| format!("{name} ")).unwrap_or_default();
        write!(formatter, "  {operator}{kind}, {} an iteration", counted(cycles, "cycle"))
    }
}
