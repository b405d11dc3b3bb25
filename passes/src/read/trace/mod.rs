//! Reads a nest into a trace.

mod accesses;
mod formulas;
mod inner;
mod route;
mod walk;

use rustc_hash::FxHashSet;

use self::formulas::{Formulas, may_trap};
use self::route::Stop;
pub use self::walk::JointLoop;
use self::walk::{Role, Walk};
use super::classify;
use super::nest::{Nest, is_passed};
use super::region::{Region, Values};
use crate::ir::{BasicBlock, Effect, Function, Instruction, Opcode, Scev, Value};
use crate::plan::problem::trace::{Ending, HeadStep, Trace, Variation};
use crate::plan::{Id, Node, Op, Refusal};

/// The longest chain of operations after the trace that may lead to an outer phi's next value.
const DEEPEST_FEED: u32 = 8;

/// The IR that a trace stands for.
pub struct Sources<'f> {
    pub values: Values<'f>,
    /// The inputs that have yet to be computed.
    pub expressions: Vec<(Id, Scev<'f>)>,
    /// The outer phi that each of these inputs is the present value of.
    pub carried: Vec<(Id, Instruction<'f>)>,
    pub loops: Vec<JointLoop<'f>>,
    /// What the serial copy takes from the buffer.
    pub results: Vec<(Instruction<'f>, Id)>,
    /// What it need not do at all: the work on data, and the stores that the lanes make.
    pub joint: FxHashSet<Instruction<'f>>,
    /// One for each of the trace's accesses.
    pub accesses: Vec<Instruction<'f>>,
}

impl<'f> Sources<'f> {
    /// The instructions that the serial copy still needs.
    pub fn serial(&self, nest: &Nest<'f>) -> FxHashSet<Instruction<'f>> {
        let acts = |it: &Instruction| {
            it.effect().contains(Effect::WRITES) || *it == it.block().terminator()
        };
        let (mut found, mut pending) =
            (FxHashSet::default(), Vec::from_iter(nest.instructions().filter(acts)));
        pending.extend(nest.outputs().into_iter().chain(nest.l.header().phis()));
        while let Some(it) = pending.pop() {
            if nest.defines(*it) && !self.joint.contains(&it) && found.insert(it) {
                pending.extend(it.operands().filter_map(Value::as_instruction));
            }
        }
        found
    }

    /// The inputs that another function would have to be given.
    pub fn inputs(&self, trace: &Trace) -> Vec<Id> {
        let inputs = trace.graph().nodes().filter(|it| it.1.op == Op::Input).map(|it| it.0);
        inputs.filter(|&id| self.values.try_get(id).is_none_or(is_passed)).collect()
    }
}

/// What one attempt takes as given, and a later one learns to be false.
#[derive(Default)]
struct Lessons<'f> {
    is_speculative: bool,
    /// The outer phis whose next values wait for an inner loop or for the serial code.
    serial_phis: Vec<Instruction<'f>>,
}

/// Reads the route through the first `count` inner loops.
pub fn read<'f>(
    function: &'f Function,
    nest: &Nest<'f>,
    count: usize,
) -> Result<(Trace, Sources<'f>), Refusal> {
    let stops = route::route(function, nest, count).ok_or(Refusal::Branches)?;
    let mut lessons = Lessons::default();
    loop {
        let mut formulas = Formulas::new(function, nest);
        formulas.trace.is_speculative = lessons.is_speculative;
        let counted = read_limits(&mut formulas, &stops)?;
        let carried = open_phis(&mut formulas, &lessons);
        let mut walk = Walk::new(formulas);
        walk.outer(&stops, &counted)?;

        let serial = close_phis(&mut walk.formulas, &carried);
        let is_speculative = lessons.is_speculative || may_stop(&walk, &counted);
        if serial.is_empty() && is_speculative == lessons.is_speculative {
            return finish(walk, carried);
        }
        lessons.serial_phis.extend(serial);
        lessons.is_speculative = is_speculative;
    }
}

/// Returns the blocks whose exits have counts.
fn read_limits<'f>(
    formulas: &mut Formulas<'_, 'f>,
    stops: &[Stop<'f>],
) -> Result<Vec<BasicBlock<'f>>, Refusal> {
    let (nest, mut counted) = (formulas.nest, Vec::new());
    let last = stops.iter().rposition(|it| matches!(it, Stop::Loop(..))).unwrap_or(0);
    let early = route::exits(nest.l, &stops[..last]);
    for from in nest.exits().into_iter().map(|it| it.from).filter(|it| nest.own.blocks.contains(it))
    {
        if let Some(count) = formulas.count(nest.l, from) {
            let limit = formulas.trace.program.plus(count, !early.iter().any(|it| it[0] == from));
            let limit = formulas.trace.decision(limit);
            formulas.trace.limits.push(limit);
            counted.push(from);
        }
    }
    formulas.trace.usual_trips =
        formulas.function.profiled_trips(nest.l).or(formulas.evolution.most_trips(nest.l));
    if counted.is_empty() { Err(Refusal::Uncounted) } else { Ok(counted) }
}

/// Gives nodes to the outer loop's phis. Returns those that are not formulas.
fn open_phis<'f>(
    formulas: &mut Formulas<'_, 'f>,
    lessons: &Lessons<'f>,
) -> Vec<(Id, Instruction<'f>)> {
    let (l, mut carried) = (formulas.nest.l, Vec::new());
    for phi in l.header().phis().filter(|phi| !lessons.serial_phis.contains(phi)) {
        let Some(ty) = formulas.plain_type(*phi) else { continue };
        let scev = formulas.evolution.of(*phi).filter(|it| it.of_loop() == Some(l));
        let id = scev.and_then(|it| formulas.formula(it)).unwrap_or_else(|| {
            let first = formulas.input(ty);
            let id = formulas.trace.place(Node::new(Op::Phi, ty, &[first]), Variation::LANES);
            formulas.trace.carried.push(id);
            carried.push((id, phi));
            id
        });
        formulas.known.insert(*phi, id);
    }
    carried
}

/// Feeds the carried phis. Returns those whose next values the head cannot compute.
fn close_phis<'f>(
    formulas: &mut Formulas<'_, 'f>,
    carried: &[(Id, Instruction<'f>)],
) -> Vec<Instruction<'f>> {
    let latch = formulas.nest.l.latch().expect("it has a route");
    let is_serial = |&&(id, phi): &&(Id, Instruction<'f>)| {
        let next = phi.incoming_from(latch).and_then(|it| late_value(formulas, it, DEEPEST_FEED));
        let next = next.filter(|&it| formulas.trace.variation(it).is_head());
        formulas.trace.program.feed(&[id], next);
        next.is_none()
    };
    carried.iter().filter(is_serial).map(|it| it.1).collect()
}

/// The node of a value that may lie beyond the trace.
fn late_value<'f>(formulas: &mut Formulas<'_, 'f>, value: Value<'f>, depth: u32) -> Option<Id> {
    formulas.value(value).or_else(|| {
        let instruction = value.as_instruction().filter(|it| it.opcode() != Opcode::LLVMPHI)?;
        let depth = depth.checked_sub(1)?;
        instruction.operands().try_for_each(|it| late_value(formulas, it, depth).map(drop))?;
        formulas.compute(instruction).or_else(|| late_division(formulas, instruction))
    })
}

/// Moves a division to the head, if every iteration is sure to do it.
fn late_division<'f>(formulas: &mut Formulas<'_, 'f>, division: Instruction<'f>) -> Option<Id> {
    let Formulas { function, nest, .. } = *formulas;
    let exits =
        nest.exits().into_iter().map(|it| it.from).filter(|it| nest.own.blocks.contains(it));
    let is_sure = exits.chain(nest.l.latch()).all(|it| function.dominates(division.block(), it));
    (may_trap(division) && is_sure && !formulas.trace.is_speculative).then_some(())?;
    let node = formulas.describe(division)?;
    node.operands.iter().all(|&it| formulas.trace.variation(it).is_head()).then_some(())?;
    let id = formulas.place(division, node, Variation::empty());
    formulas.trace.head.push(HeadStep::Do(id));
    formulas.known.insert(*division, id);
    Some(id)
}

/// Whether the nest may end at an iteration that neither its limits nor its head can foresee.
fn may_stop<'f>(walk: &Walk<'_, 'f>, counted: &[BasicBlock<'f>]) -> bool {
    let nest = walk.formulas.nest;
    let is_possible = |to: BasicBlock| {
        let mut body =
            to.instructions().filter(|it| it.opcode() != Opcode::LLVMPHI && !it.is_debug_info());
        body.next().is_none_or(|it| it.opcode() != Opcode::LLVMUnreachable)
    };
    let is_foreseen = |from| counted.contains(&from) || walk.passed.contains(&from);
    let is_endless = |region: &Region<'f>| {
        let (Formulas { function, evolution, .. }, l) =
            (&walk.formulas, region.of_loop.expect("it is a loop"));
        let must_end =
            l.option("llvm.loop.mustprogress").is_some() || function.has_attribute("mustprogress");
        !must_end
            && region.blocks.iter().all(|&block| {
                block.successors().all(|it| l.contains(it))
                    || evolution.exit_count(l, block).is_none()
            })
    };
    nest.inner.iter().any(is_endless)
        || nest.exits().into_iter().any(|edge| is_possible(edge.to()) && !is_foreseen(edge.from))
        || nest.instructions().any(|it| it.effect().contains(Effect::MAY_NOT_RETURN))
}

fn finish<'f>(
    mut walk: Walk<'_, 'f>,
    mut carried: Vec<(Id, Instruction<'f>)>,
) -> Result<(Trace, Sources<'f>), Refusal> {
    let joint = joint_instructions(&walk);
    let needs = |it: &Instruction<'f>| {
        joint.contains(it) && it.users().any(|user| is_serial_use(&walk, &joint, *it, user))
    };
    let results = walk.formulas.nest.instructions().filter(needs);
    let results = Vec::from_iter(results.map(|it| (it, walk.formulas.known[&*it])));
    let mut seen = FxHashSet::default();
    walk.formulas.trace.results =
        results.iter().map(|it| it.1).filter(|&it| seen.insert(it)).collect();
    walk.read_accesses()?;

    let Walk { formulas: Formulas { mut trace, values, expressions, .. }, visits, loops, .. } =
        walk;
    if let Some(JointLoop { l, cells, .. }) = trace.unfinished().map(|place| &loops[place]) {
        // The serial copy must put each cell's value in memory before it goes on.
        let is_ready = |store: Instruction| {
            store.pointer().as_instruction().is_none_or(|it| !l.contains(it.block()))
        };
        cells.iter().all(|it| is_ready(it.0)).then_some(()).ok_or(Refusal::EffectsBeforeExit)?;
        trace.may_pass = trace.ending == Ending::Resumed && loops.len() == 1 && cells.is_empty();
    }
    carried.retain(|it| trace.carried.contains(&it.0));
    carried.iter_mut().for_each(|it| it.0 = trace.graph()[it.0].operands[0]);
    let accesses = visits.iter().map(|it| it.instruction).collect();
    Ok((trace, Sources { values, expressions, carried, loops, results, joint, accesses }))
}

fn joint_instructions<'f>(walk: &Walk<'_, 'f>) -> FxHashSet<Instruction<'f>> {
    let Formulas { trace, known, nest, .. } = &walk.formulas;
    let has_data = |it: &Instruction| {
        known.get(it).is_some_and(|&id| trace.variation(id).contains(Variation::DATA))
    };
    let stores = walk.visits.iter().filter(|it| it.role == Role::Item).map(|it| it.instruction);
    let unfinished = trace.unfinished().map(|place| walk.loops[place].l);
    let is_finished = |it: &Instruction| unfinished.is_none_or(|l| !l.contains(it.block()));
    let mut joint = FxHashSet::from_iter(
        nest.instructions().filter(has_data).chain(stores).filter(is_finished),
    );
    // A truth value does not lie in a vector as it does in an array.
    let is_test = |it: &Instruction<'f>| {
        nest.own.blocks.contains(&it.block()) && it.ty().describe().bits() == 1
    };
    for test in nest.instructions().filter(is_test).collect::<Vec<_>>().into_iter().rev() {
        if test.users().any(|user| !joint.contains(&user)) {
            joint.remove(&test);
        }
    }
    joint
}

/// Whether `user` still needs `value` in the serial copy.
fn is_serial_use<'f>(
    walk: &Walk<'_, 'f>,
    joint: &FxHashSet<Instruction<'f>>,
    value: Instruction<'f>,
    user: Instruction<'f>,
) -> bool {
    let (function, trace) = (walk.formulas.function, &walk.formulas.trace);
    let unfinished = trace.unfinished().map(|place| &walk.loops[place]);
    let is_resumed = unfinished.is_some_and(|it| it.state.iter().any(|state| state.0 == user));
    // The copy has no hints in a finished loop, and takes none of its branches.
    let is_finished = |block| {
        let mut finished =
            walk.loops.iter().filter(|it| unfinished.is_none_or(|last| last.l != it.l));
        finished.any(|it| function.loop_of(block) == Some(it.l))
    };
    let is_dropped =
        is_finished(user.block()) && (classify::is_hint(user) || user == user.block().terminator());
    let is_from_check = |from| is_finished(from) && !walk.formulas.nest.l.contains(user.block());
    let is_unreached = user.opcode() == Opcode::LLVMPHI
        && user.incoming().all(|it| it.0 != *value || is_from_check(it.1));
    !(joint.contains(&user) || is_resumed || is_dropped || is_unreached)
}
