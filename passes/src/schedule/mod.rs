//! The hardware view: what each basic block would take on a datapath that the user describes.
//!
//! `read` takes the blocks out of the rebalancer's dependence graph, `order` adds what memory
//! demands, [`crate::plan::schedule`] finds the schedules, and `print` and `dot` show them.

pub mod dot;
mod options;
mod order;
mod picture;
pub mod print;
mod read;
mod shape;

pub use options::{DATAPATH, Options};
pub use shape::plan_trees;

use crate::ir::{self, Function, Instruction, Names, Numbering, Opcode};
use crate::plan::schedule::{self, Analysis, Kind, Problem, Schedule, Unserved};
use crate::plan::{Element, Id, Op};
use crate::read::region::Code;
use read::Body;

/// A block with its schedule.
struct Scheduled<'a, 'f> {
    function: &'f Function,
    code: &'a Code<'f>,
    body: &'a Body<'f>,
    problem: Problem<'a>,
    schedule: Schedule,
    analysis: Analysis,
}

impl<'a, 'f> Scheduled<'a, 'f> {
    fn new(
        function: &'f Function,
        code: &'a Code<'f>,
        body: &'a Body<'f>,
        options: &'a Options,
    ) -> Self {
        let problem = body.problem(function, code, options);
        let schedule = schedule::shortest(&problem, options.budget);
        let is_live_out = |task: usize| {
            let instruction = code.values.instruction(problem.tasks[task].node);
            let is_later =
                |user: Instruction| user.block() != body.block || user.opcode() == Opcode::LLVMPHI;
            let is_wanted =
                instruction == body.block.terminator() || instruction.users().any(is_later);
            is_wanted && !problem.is_partial(task)
        };
        let analysis = Analysis::new(&problem, &schedule, is_live_out);
        Self { function, code, body, problem, schedule, analysis }
    }

    /// Whether the task takes time or a unit.
    fn is_working(&self, task: usize) -> bool {
        self.problem.tasks[task].kind != Kind::Free
    }

    fn instruction(&self, task: usize) -> Instruction<'f> {
        self.code.values.instruction(self.problem.tasks[task].node)
    }

    fn operands(&self, task: usize) -> &'a [Id] {
        let node = &self.code.graph[self.problem.tasks[task].node];
        match node.op {
            Op::MulAdd if self.problem.is_partial(task) => &node.operands[..2],
            Op::MulAdd => &node.operands[2..],
            _ => &node.operands,
        }
    }

    /// The name of the task's result; for a store, where it goes.
    fn name(&self, task: usize, names: &Names) -> String {
        let instruction = self.instruction(task);
        match instruction.opcode() {
            Opcode::LLVMStore => format!("*{}", names.value(instruction.operand(1))),
            _ if self.bits(task) == 0 => self.opcode(task),
            _ if self.problem.is_partial(task) => format!("{}(*)", names.value(*instruction)),
            _ => names.value(*instruction),
        }
    }

    /// What the task does, in IR's words.
    fn opcode(&self, task: usize) -> String {
        let instruction = self.instruction(task);
        match self.code.graph[self.problem.tasks[task].node].op {
            Op::MulAdd => if self.problem.is_partial(task) { "fmul" } else { "fadd" }.to_owned(),
            _ => instruction.intrinsic().unwrap_or_else(|| instruction.opcode_name().to_owned()),
        }
    }

    /// Such as `adder 1`.
    fn unit(&self, task: usize) -> Option<String> {
        let resource = self.problem.tasks[task].kind.resource()?;
        Some(resource.unit(self.schedule.units[task]?))
    }

    /// The width of the task's result.
    fn bits(&self, task: usize) -> u64 {
        let ty = self.instruction(task).ty();
        let described = ty.describe();
        match described.element {
            Element::Int(_) | Element::Float(_) => {
                u64::from(described.bits()) * u64::from(described.lane_count())
            }
            _ if ty.is_sized() => 8 * self.function.size_of(ty),
            _ => 0,
        }
    }
}

impl Body<'_> {
    /// The block as it stands. It is an error if the datapath cannot run it.
    fn problem<'a>(&self, function: &Function, code: &Code, options: &'a Options) -> Problem<'a> {
        let operations = self.listing.operations.iter().copied();
        Problem::new(&options.datapath, &code.graph, operations, &self.listing.hidden)
            .unwrap_or_else(|Unserved { node, resource }| {
                let instruction = code.values.instruction(node);
                let opcode = instruction.opcode_name();
                let subject = match instruction.ty().is_sized() {
                    true => format!(
                        "'{} = {opcode}'",
                        Numbering::default().names(function).value(*instruction)
                    ),
                    false => format!("a {opcode}"),
                };
                ir::fail(&format!(
                    "{}=0, but {subject} in function '{}' needs one",
                    options::count_of(resource).name,
                    function.name().escape_debug(),
                ))
            })
    }
}

/// Such as `1 bit` or `2 bits`.
fn counted((count, noun): (u64, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
