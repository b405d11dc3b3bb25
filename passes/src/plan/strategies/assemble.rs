//! Puts together a whole fast path from its stages.

use super::candidate::Candidate;
use super::fast_path::{FastPath, Finish, Stage, Test};
use super::layout::Layout;
use super::liveness::Liveness;
use super::stage::{self, Draft};
use crate::plan::assumptions::template::Template;
use crate::plan::assumptions::{count, guard};
use crate::plan::{Id, Node, Op, Operator, Program, Refusal, Section, Type, Work};

/// A stage that is wanted, for when at least `least_trips` iterations are left: a block or more.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub layout: Layout,
    pub least_trips: u32,
}

/// A draft, with its place among the others.
struct Linked {
    request: Request,
    draft: Draft,
    entry: Option<Id>,
    results: Vec<Id>,
}

/// The fast path that runs `requests` in turn. Only a counted loop may have several.
pub fn assemble(candidate: &Candidate, requests: &[Request]) -> Result<FastPath, Refusal> {
    let template = &mut candidate.template.clone();
    let problem = template.problem;
    let passing = count::passing(template);
    let last = template.may_finish().into();
    let program = &mut template.program;
    let [zero, last] = [0, last].map(|value| program.number(Type::INDEX, value));
    let available = passing.map(|it| program.binary(Op::Join(Operator::Add), it, last));

    let first = state(program);
    let (mut done, mut stages) = (zero, Vec::new());
    for &request in requests {
        let is_optional = requests.len() > 1;
        stages.push(link(template, candidate, request, available, &mut done, is_optional)?);
    }
    let after = state(&template.program);
    let after = |phi: Id| after.iter().find(|it| it.0 == phi).expect("it is a phi").1;
    // Guards look at the loop as it starts.
    first.iter().for_each(|&(phi, start)| template.program.graph[phi].operands[0] = start);
    let least = requests.iter().map(|it| it.least_trips).min().unwrap_or(0);
    let assumptions = Vec::from_iter(stages.iter().flat_map(|it| &it.draft.assumptions).copied());
    let guards = [
        guard::for_running(template, available, least.max(template.least_trips)),
        guard::for_memory(template, &assumptions, passing)?,
        guard::for_values(template, &assumptions),
    ];
    let write_backs = template.write_backs.clone().into_iter();
    let mut ending =
        Vec::from_iter(write_backs.map(|(it, phi)| write_back(template, it, after(phi))));
    let resume = |&phi: &Id| match problem.steps.get(&phi) {
        Some(&step) => template.advance(after(phi), done, step),
        None => after(phi),
    };
    let resume = Vec::from_iter(problem.graph.phis().iter().map(resume));
    let finish = finish(template, &stages, available, done);
    ending.extend(resume.iter().chain(if let Finish::If(id) = &finish { Some(id) } else { None }));

    let program = &mut template.program;
    let effects = || stages.iter().flat_map(|it| &it.draft.effects).copied();
    let gives_up = effects().any(|id| matches!(program.graph[id].op, Op::GiveUpUnless(_)));
    let one = program.number(Type::INDEX, 1);
    let has_begun = gives_up.then(|| program.binary(Op::AT_LEAST, done, one));

    let tests = guards.into_iter().chain(stages.iter().map(|it| it.entry)).chain([has_begun]);
    let roots = tests.flatten().chain(effects()).chain(ending.iter().copied());
    let live = &mut Liveness::new(&program.graph, roots);
    let guards = guards.into_iter().flatten().map(|it| test(live, it)).collect();
    let skipped = stages[0].results.iter().filter(|&&id| live.is_live(id));
    let skipped =
        Vec::from_iter(skipped.filter_map(|&id| program.graph[id].operands.get(1)).copied());
    let prologue = live.take(skipped);
    let stages = stages.into_iter().map(|it| sort(program, live, it)).collect();
    let has_begun = has_begun.map(|it| test(live, it));
    let epilogue = live.take(ending);
    let starts = problem.graph.phis().iter().map(|&phi| program.graph[phi].operands[0]).collect();
    let is_folded = program.graph.nodes().map(|(id, _)| program.section(id) == Section::Constant);
    let is_folded = is_folded.collect();
    let (graph, elapsed) = (std::mem::take(&mut program.graph), template.elapsed);
    Ok(FastPath {
        graph,
        is_folded,
        starts,
        elapsed,
        guards,
        prologue,
        stages,
        has_begun,
        epilogue,
        finish,
        resume,
    })
}

/// Each phi of the template, with the value that it now starts from.
fn state(program: &Program) -> Vec<(Id, Id)> {
    program.graph.phis().iter().map(|&phi| (phi, program.graph[phi].operands[0])).collect()
}

/// Builds a stage for what is left after `done` iterations. The template's state then starts where
/// that ends.
fn link(
    template: &mut Template,
    candidate: &Candidate,
    request @ Request { layout, least_trips }: Request,
    available: Option<Id>,
    done: &mut Id,
    is_optional: bool,
) -> Result<Linked, Refusal> {
    let program = &mut template.program;
    let left = available.map(|count| program.binary(Op::Sub, count, *done));
    let least = program.number(Type::INDEX, least_trips.into());
    let entry = left.filter(|_| is_optional).map(|it| program.binary(Op::AT_LEAST, it, least));
    let draft = stage::build(template, candidate, layout, *done, left)?;

    let (program, mut results) = (&mut template.program, Vec::new());
    let mut result = |program: &mut Program, ran: Id, skipped: Id| {
        let operands = &[ran, skipped][..1 + usize::from(is_optional)];
        let node = Node::new(Op::Other(Work::Merge), program.ty(skipped), operands);
        results.push(program.place(node, Section::Given));
        results[results.len() - 1]
    };
    for &(phi, ran) in &draft.resume {
        program.graph[phi].operands[0] = result(program, ran, program.graph[phi].operands[0]);
    }
    program.floor = Section::Join;
    let total = program.binary(Op::Join(Operator::Add), *done, draft.done);
    program.floor = Section::Setup;
    *done = result(program, total, *done);
    Ok(Linked { request, draft, entry, results })
}

fn write_back(template: &mut Template, store: Id, value: Id) -> Id {
    let address = template.first_value(template.address_of(store));
    let store = Node { operands: [value, address][..].into(), ..template.copy_of(store) };
    template.program.place(store, Section::Join)
}

fn finish(template: &mut Template, stages: &[Linked], available: Option<Id>, done: Id) -> Finish {
    let Some(available) = available.filter(|_| template.may_finish()) else { return Finish::Never };
    let trips = template.problem.fixed_trips().filter(|_| template.elapsed.is_none());
    let runs_all = |Linked { request: Request { layout, .. }, draft, entry, .. }: &Linked| {
        entry.is_none()
            && !draft.may_stop_early
            && trips.unwrap_or(1).is_multiple_of(layout.iterations)
    };
    if stages.iter().any(runs_all) {
        return Finish::Always;
    }
    Finish::If(template.program.binary(Op::EQUAL, done, available))
}

fn test(live: &mut Liveness, holds: Id) -> Test {
    Test { operations: live.take([holds]), holds }
}

/// Sorts the operations that a stage needs into its sections.
fn sort(program: &Program, live: &mut Liveness, linked: Linked) -> Stage {
    let Linked {
        request: Request { layout, least_trips },
        draft: Draft { effects, is_counted, .. },
        entry,
        mut results,
    } = linked;
    let entry = entry.map(|it| test(live, it));
    results.retain(|&id| live.is_live(id));
    let (mut setup, mut body, mut join) = (Vec::new(), Vec::new(), Vec::new());
    let ran = results.iter().map(|&id| program.graph[id].operands[0]);
    for id in live.borrow(effects.into_iter().chain(ran)) {
        match program.section(id) {
            Section::Constant | Section::Given | Section::Setup => setup.push(id),
            Section::Body => body.push(id),
            Section::Join => join.push(id),
            Section::Template => {
                unreachable!("a stage reads {:?} of its template", program.graph[id])
            }
        }
    }
    body.sort_by_key(|&id| program.graph[id].op != Op::Phi);
    Stage { layout, least_trips, entry, setup, body, is_counted, join, results }
}
