//! Code with loops in it, and the means to compose it.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Id, Node};
use super::op::{Op, Operator};
use super::program::{Program, Section};
use super::ty::Type;

/// Steps that end in returning a number.
#[derive(Clone)]
pub struct Routine {
    pub graph: Graph,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Do(Id),
    /// Returns `otherwise` unless the condition holds.
    Require {
        holds: Id,
        otherwise: Id,
        purpose: Purpose,
    },
    /// Runs its body at least once. Later steps see the values of the last time round.
    Repeat {
        over: Over,
        phis: Vec<Id>,
        body: Vec<Step>,
        again: Id,
    },
    /// Its body returns.
    If {
        holds: Id,
        body: Vec<Step>,
    },
    Return(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Safety,
    /// Going on would be right, but slow.
    Profit,
}

/// What each time round a loop stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Over {
    Lanes,
    /// So many iterations of an inner loop.
    Iterations(u32),
    /// One of the few iterations that those leave over.
    Rest,
}

/// Builds a routine. A pure operation is computed only if a step needs it, and then outside as many
/// loops as its operands allow.
pub struct Composer {
    pub program: Program,
    /// The steps so far of the routine, and of each loop or `if` that is open in it.
    scopes: Vec<Scope>,
    /// The scope of each operation that later steps may use.
    depths: FxHashMap<Id, usize>,
}

#[derive(Default)]
struct Scope {
    steps: Vec<Step>,
    /// Only a loop has any.
    phis: Vec<Id>,
}

impl Routine {
    /// The inputs that it reads, ascending.
    pub fn inputs(&self) -> Vec<Id> {
        let (mut read, mut pending) = (Vec::new(), Vec::from_iter(&self.steps));
        while let Some(step) = pending.pop() {
            match step {
                Step::Do(id) => read.extend(&self.graph[*id].operands),
                Step::Require { holds, otherwise, .. } => read.extend([holds, otherwise]),
                Step::Repeat { phis, body, again, .. } => {
                    let sources =
                        |phi: &Id| [self.graph[*phi].operands[0], self.graph.feeds[phi].from];
                    read.extend(phis.iter().flat_map(sources).chain([*again]));
                    pending.extend(body);
                }
                Step::If { holds, body } => {
                    read.push(*holds);
                    pending.extend(body);
                }
                Step::Return(id) => read.push(*id),
            }
        }
        read.retain(|&id| self.graph[id].op == Op::Input);
        read.sort();
        read.dedup();
        read
    }
}

impl Step {
    /// The operations of `steps`, at any depth.
    pub fn operations(steps: &[Self]) -> Vec<Id> {
        let of = |step: &Self| match step {
            Self::Do(id) => vec![*id],
            Self::Repeat { body, .. } | Self::If { body, .. } => Self::operations(body),
            Self::Require { .. } | Self::Return(_) => Vec::new(),
        };
        steps.iter().flat_map(of).collect()
    }
}

impl Composer {
    pub fn new(program: Program) -> Self {
        Self { program, scopes: vec![Scope::default()], depths: FxHashMap::default() }
    }

    /// Adds an operation that must run here.
    pub fn act(&mut self, node: Node) -> Id {
        self.act_in(node, self.scopes.len() - 1)
    }

    /// Adds one ahead of the loops that are open, on which its operands must not depend.
    pub fn act_ahead(&mut self, node: Node) -> Id {
        self.act_in(node, self.floor())
    }

    pub fn require(&mut self, holds: Id, otherwise: Id, purpose: Purpose) {
        self.need(holds);
        self.need(otherwise);
        self.add_step(Step::Require { holds, otherwise, purpose });
    }

    /// Starts a loop, and returns its phis.
    pub fn open_loop(&mut self, initial: &[Id]) -> Vec<Id> {
        initial.iter().for_each(|&id| _ = self.need(id));
        let phis = Vec::from_iter(initial.iter().map(|&id| self.program.phi(id)));
        self.depths.extend(phis.iter().map(|&phi| (phi, self.scopes.len())));
        self.scopes.push(Scope { steps: Vec::new(), phis: phis.clone() });
        phis
    }

    pub fn close_loop(&mut self, over: Over, next: &[Id], again: Id) {
        next.iter().chain([&again]).for_each(|&id| _ = self.need(id));
        let Scope { steps: body, phis } = self.scopes.pop().expect("a loop is open");
        self.program.feed(&phis, next.iter().copied());
        let outer = self.scopes.len() - 1;
        self.depths.values_mut().for_each(|depth| *depth = outer.min(*depth));
        self.add_step(Step::Repeat { over, phis, body, again });
    }

    /// The steps from here on run if the condition holds.
    pub fn open_if(&mut self, holds: Id) {
        self.need(holds);
        self.scopes.push(Scope::default());
    }

    /// Ends those steps by returning `result`.
    pub fn close_if(&mut self, holds: Id, result: Id) {
        self.need(result);
        self.add_step(Step::Return(result));
        let body = self.scopes.pop().expect("an `if` is open").steps;
        self.depths.retain(|_, depth| *depth < self.scopes.len());
        self.add_step(Step::If { holds, body });
    }

    pub fn finish(mut self, result: Id) -> Routine {
        self.need(result);
        self.add_step(Step::Return(result));
        Routine { graph: self.program.graph, steps: self.scopes.remove(0).steps }
    }

    fn act_in(&mut self, node: Node, depth: usize) -> Id {
        node.operands.iter().for_each(|&id| _ = self.need(id));
        let id = self.program.place(node, Section::Body);
        self.put(id, depth);
        id
    }

    fn add_step(&mut self, step: Step) {
        self.scopes.last_mut().expect("the routine is open").steps.push(step);
    }

    fn put(&mut self, id: Id, depth: usize) {
        self.scopes[depth].steps.push(Step::Do(id));
        self.depths.insert(id, depth);
    }

    /// The innermost scope that is not a loop.
    fn floor(&self) -> usize {
        self.scopes.iter().rposition(|it| it.phis.is_empty()).expect("the routine is no loop")
    }

    /// Sees that `id` is computed, and says in which scope.
    fn need(&mut self, id: Id) -> usize {
        let node = &self.program.graph[id];
        if let Some(depth) = self.depths.get(&id).copied().or(node.is_given().then_some(0)) {
            return depth;
        }
        // A shuffle's choices are part of the instruction.
        let count = if node.op == Op::Shuffle { 2 } else { node.operands.len() };
        let (operands, floor) = (node.operands.clone(), self.floor());
        let depth = operands[..count].iter().map(|&id| self.need(id)).fold(floor, usize::max);
        self.put(id, depth);
        depth
    }
}

/// Arithmetic on counts and addresses, which wraps. Comparisons are unsigned.
impl Program {
    pub fn index(&mut self, value: impl Into<i64>) -> Id {
        self.number(Type::INDEX, value.into())
    }

    pub fn join(&mut self, operator: Operator, a: Id, b: Id) -> Id {
        self.binary(Op::Join(operator), a, b)
    }

    pub fn plus(&mut self, a: Id, constant: impl Into<i64>) -> Id {
        let constant = self.number(self.ty(a), constant.into());
        self.join(Operator::Add, a, constant)
    }

    pub fn is_at_least(&mut self, a: Id, constant: impl Into<i64>) -> Id {
        let constant = self.number(self.ty(a), constant.into());
        self.binary(Op::AT_LEAST, a, constant)
    }

    pub fn is_below(&mut self, a: Id, b: Id) -> Id {
        let is_not = self.binary(Op::AT_LEAST, a, b);
        self.not(is_not)
    }

    pub fn not(&mut self, truth: Id) -> Id {
        let all = self.number(self.ty(truth), -1);
        self.join(Operator::Xor, truth, all)
    }

    pub fn select(&mut self, test: Id, a: Id, b: Id) -> Id {
        self.op(Op::Select, self.ty(a), &[test, a, b])
    }

    /// An integer plus another, or a pointer plus so many bytes.
    pub fn displace(&mut self, start: Id, distance: Id) -> Id {
        let op = if self.ty(start).is_int() { Op::Join(Operator::Add) } else { Op::Offset };
        self.binary(op, start, distance)
    }
}
