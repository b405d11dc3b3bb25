//! A block with its schedule, and what to call its tasks.

use super::Options;
use super::read::{self, Body};
use crate::ir::{Function, Instruction, Names, Opcode};
use crate::plan::schedule::{self, Analysis, Kind, Problem, Schedule};
use crate::plan::{Id, Op};
use crate::read::region::Code;

pub struct Scheduled<'a, 'f> {
    pub function: &'f Function,
    pub code: &'a Code<'f>,
    pub body: &'a Body<'f>,
    pub problem: Problem<'a>,
    pub schedule: Schedule,
    pub analysis: Analysis,
}

impl<'a, 'f> Scheduled<'a, 'f> {
    /// Schedules each block of `code` in turn.
    pub fn each_block(
        function: &'f Function,
        code: &Code<'f>,
        options: &Options,
        mut visit: impl FnMut(&Scheduled<'_, 'f>),
    ) {
        for ids in read::blocks(code) {
            visit(&Scheduled::new(function, code, &Body::read(function, code, ids), options));
        }
    }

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
    pub fn is_working(&self, task: usize) -> bool {
        self.problem.tasks[task].kind != Kind::Free
    }

    pub fn instruction(&self, task: usize) -> Instruction<'f> {
        self.code.values.instruction(self.problem.tasks[task].node)
    }

    pub fn operands(&self, task: usize) -> &'a [Id] {
        let node = &self.code.graph[self.problem.tasks[task].node];
        match node.op {
            Op::MulAdd if self.problem.is_partial(task) => &node.operands[..2],
            Op::MulAdd => &node.operands[2..],
            _ => &node.operands,
        }
    }

    /// The name of the task's result; for a store, where it goes.
    pub fn name(&self, task: usize, names: &Names) -> String {
        let instruction = self.instruction(task);
        match instruction.opcode() {
            Opcode::LLVMStore => format!("*{}", names.value(instruction.operand(1))),
            _ if self.bits(task) == 0 => self.opcode(task),
            _ if self.problem.is_partial(task) => format!("{}(*)", names.value(*instruction)),
            _ => names.value(*instruction),
        }
    }

    /// What the task does, in IR's words.
    pub fn opcode(&self, task: usize) -> String {
        let instruction = self.instruction(task);
        match self.code.graph[self.problem.tasks[task].node].op {
            Op::MulAdd => if self.problem.is_partial(task) { "fmul" } else { "fadd" }.to_owned(),
            _ => instruction.intrinsic().unwrap_or_else(|| instruction.opcode_name().to_owned()),
        }
    }

    /// Such as `adder 1`.
    pub fn unit(&self, task: usize) -> Option<String> {
        let resource = self.problem.tasks[task].kind.resource()?;
        Some(resource.unit(self.schedule.units[task]?))
    }

    /// The width of the task's result.
    pub fn bits(&self, task: usize) -> u64 {
        let ty = self.instruction(task).ty();
        let described = ty.describe();
        if described.is_number() {
            u64::from(described.bits()) * u64::from(described.lane_count())
        } else if ty.is_sized() {
            8 * self.function.size_of(ty)
        } else {
            0
        }
    }
}
