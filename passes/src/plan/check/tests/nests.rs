//! Broken routines for nests.

use super::graphs::*;
use crate::plan::check::joint;
use crate::plan::operations::routine::{Purpose, Step};
use crate::plan::problem::trace::{Access, Ending, Inner, Item, Rivals, Trace, Variation};
use crate::plan::strategies::joint::assemble::{Candidate, Joint};
use crate::plan::strategies::joint::request::Request;
use crate::plan::strategies::layout::Layout;
use crate::plan::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// `output[i]` is a hash of `input[i + k]`.
    Windows,
    /// The same, where the outer loop may end at any iteration.
    Speculative,
    /// The same of `input[i * stride + k]`.
    Rows,
}

struct Case {
    candidate: Candidate,
    request: Request,
    plan: Joint,
}

fn case(kind: Kind) -> Case {
    let mut trace = Trace::empty();
    let types = [POINTER, POINTER, Type::INDEX, Type::INDEX, Type::INDEX, WORD];
    let [input, output, outer, inner, stride, seed] =
        types.map(|ty| trace.program.place(Node::new(Op::Input, ty, &[]), Section::Given));
    let [limit, count] = [outer, inner].map(|it| trace.decision(it));
    let (within, iteration) = (Variation::of_loop(0), trace.iteration);
    let counter = trace.place(Node::new(Op::Counter, Type::INDEX, &[]), within);

    let program = &mut trace.program;
    let size = program.index(4);
    let stride = if kind == Kind::Rows { program.join(Operator::Mul, stride, size) } else { size };
    let mut step = |start, counter, step| {
        let distance = program.join(Operator::Mul, counter, step);
        program.displace(start, distance)
    };
    let (row, to) = (step(input, iteration, stride), step(output, iteration, size));
    let from = step(row, counter, size);

    let state = trace.place(Node::new(Op::Phi, WORD, &[seed]), within | Variation::DATA);
    let mut operation = |op, operands: &[Id]| {
        let node = Node { traits: Traits::LANEWISE, ..Node::new(op, WORD, operands) };
        trace.place_original(node, within | Variation::DATA)
    };
    let load = operation(Op::Load, &[from]);
    let mixed = operation(Op::Join(Operator::Xor), &[state, load]);
    let next = operation(MUL, &[mixed, seed]);
    trace.program.feed(&[state], [next]);
    let body = vec![Item::Do(load)];
    trace.loops.push(Inner {
        counter,
        count: Some(count),
        phis: vec![state],
        body,
        usual_trips: None,
    });
    (trace.limits, trace.items) = (vec![limit], vec![Item::Loop(0)]);
    match kind {
        Kind::Speculative => (trace.is_speculative, trace.ending) = (true, Ending::Resumed),
        _ => trace.results.push(next),
    }
    let access = |id, address, is_store| Access {
        id,
        value: id,
        address: Some(address),
        size: 4,
        is_store,
        is_late: is_store,
    };
    trace.accesses = vec![access(Some(load), from, false), access(None, to, true)];
    trace.rivals.push(Rivals { places: [0, 1], is_ordered: true });
    trace.settle_phis();

    let candidate = Candidate::new(trace).unwrap();
    let request = Request::any(Layout { iterations: 8, width: 4, ..Layout::SERIAL });
    let plan = candidate.assemble(std::slice::from_ref(&request)).unwrap();
    Case { candidate, request, plan }
}

impl Case {
    fn verdict(&self, plan: &Joint) -> Result<(), Fault> {
        joint(&self.candidate, plan, std::slice::from_ref(&self.request))
    }

    /// The verdict for each operation that `change` says it has broken.
    fn verdicts(&self, change: impl Fn(&mut Graph, Id) -> bool) -> Vec<Result<(), Fault>> {
        let broken = |id| {
            let mut plan = self.plan.clone();
            change(&mut plan.routine.graph, id).then(|| self.verdict(&plan))
        };
        Step::operations(&self.plan.routine.steps).into_iter().filter_map(broken).collect()
    }
}

#[test]
fn the_planners_routines_pass() {
    for case in [Kind::Windows, Kind::Speculative, Kind::Rows].map(case) {
        assert_eq!(case.verdict(&case.plan), Ok(()));
    }
}

#[test]
fn no_lane_may_compute_otherwise() {
    let verdicts = case(Kind::Windows).verdicts(|graph, id| {
        let is_it = graph[id].op == Op::Join(Operator::Xor) && graph[id].ty.is_vector();
        is_it.then(|| graph[id].op = ADD).is_some()
    });
    assert_eq!(verdicts, [Err(Fault::Value); 2]);
}

#[test]
fn a_tile_may_not_mix_up_its_rows() {
    let verdicts = case(Kind::Rows).verdicts(|graph, id| {
        (graph[id].op == Op::Shuffle).then(|| graph[id].operands.swap(0, 1)).is_some()
    });
    assert_eq!(verdicts, [Err(Fault::Value); 16]);
}

#[test]
fn a_group_may_not_go_without_its_guard() {
    let case = case(Kind::Windows);
    let (mut plan, graph) = (case.plan.clone(), &case.plan.routine.graph);
    plan.routine.steps.retain(|step| match *step {
        Step::Require { holds, purpose: Purpose::Safety, .. } => {
            graph[holds].op != Op::Join(Operator::And)
        }
        _ => true,
    });
    assert_eq!(case.verdict(&plan), Err(Fault::Guard));
}

#[test]
fn a_lane_that_may_not_run_may_not_read_ahead() {
    let mut case = case(Kind::Speculative);
    case.candidate.facts.lag = 0;
    let plan = case.candidate.assemble(std::slice::from_ref(&case.request)).unwrap();
    assert_eq!(case.verdict(&plan), Err(Fault::Reads));
}
