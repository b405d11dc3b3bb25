//! Composes the tests that a group's lanes are independent.
//!
//! Each is about one group, so it needs no count of the outer loop. Distances are taken modulo 2^64,
//! and all lengths are small.

use super::buffer::Slot;
use super::group::Group;
use crate::plan::assumptions::affine::{Affine, Range, SMALL};
use crate::plan::assumptions::independence::{Footprint, Pair};
use crate::plan::operations::routine::Purpose;
use crate::plan::{Id, Op, Operator, Program, Refusal, Type};

/// Some bytes in a row.
#[derive(Clone, Copy)]
struct Span {
    start: Id,
    length: Id,
}

/// Composes the tests that must come before the survey.
pub fn early(group: &mut Group) -> Result<(), Refusal> {
    let facts = group.facts;
    let pairs = Vec::from_iter(facts.pairs.iter().filter(|it| it.steers_head));
    let starts = pairs.iter().flat_map(|it| &it.sides).map(|it| &it.start);
    let ranges = Vec::from_iter(starts.clone().flat_map(|it| &it.ranges));
    let is_ready = |it: &Affine| {
        let counts = loops_of(group, it).all(|place| group.counts.contains_key(&place));
        let mut parts = it.steps.iter().map(|it| it.1).chain([it.base]);
        counts && parts.all(|id| !group.trace.differs_by_lane(id) && group.is_ready(id))
    };
    starts
        .chain(ranges.iter().map(|it| &it.value))
        .all(is_ready)
        .then_some(())
        .ok_or(Refusal::MayOverlap)?;
    test(group, &ranges, &pairs);
    Ok(())
}

/// Composes the other tests, and tells the serial copy what to watch.
pub fn late(group: &mut Group) {
    let facts = group.facts;
    let pairs = Vec::from_iter(facts.pairs.iter().filter(|it| !it.steers_head));
    test(group, &Vec::from_iter(&facts.ranges), &pairs);
    for (place, (store, read)) in facts.watches.iter().enumerate() {
        let mut conditions = Vec::new();
        let Span { start, length } = Guard { group, conditions: &mut conditions }.whole(read);
        require(group, conditions);
        let overhang = group.trace.accesses[*store].size - 1;
        let program = &mut group.code.program;
        let [start, length] = [program.plus(start, -overhang), program.plus(length, overhang)];
        group.keep_word(Slot::WatchStart(place), start);
        group.keep_word(Slot::WatchLength(place), length);
    }
}

/// The places of the loops whose counts the guards need.
pub fn counted_loops(group: &Group) -> Vec<usize> {
    let facts = group.facts;
    let footprints =
        facts.pairs.iter().flat_map(|it| &it.sides).chain(facts.watches.iter().map(|it| &it.1));
    let values = footprints.map(|it| &it.start).chain(facts.ranges.iter().map(|it| &it.value));
    values.flat_map(|it| loops_of(group, it)).collect()
}

fn loops_of<'a>(group: &'a Group, value: &'a Affine) -> impl Iterator<Item = usize> + 'a {
    (0..group.trace.loops.len())
        .filter(|&place| value.step(group.trace.loops[place].counter).is_some())
}

fn test(group: &mut Group, ranges: &[&Range], pairs: &[&Pair]) {
    let mut conditions = Vec::new();
    let mut guard = Guard { group, conditions: &mut conditions };
    ranges.iter().for_each(|range| guard.in_range(range));
    pairs.iter().for_each(|pair| guard.independent(pair));
    require(group, conditions);
}

fn require(group: &mut Group, mut conditions: Vec<Id>) {
    conditions.sort();
    conditions.dedup();
    if let Some(holds) = group.code.program.all(conditions) {
        group.require(holds, Purpose::Safety);
    }
}

struct Guard<'g, 'a> {
    group: &'g mut Group<'a>,
    /// What must hold for the whole group. Tests of single lanes are composed at once.
    conditions: &'g mut Vec<Id>,
}

impl Guard<'_, '_> {
    fn program(&mut self) -> &mut Program {
        &mut self.group.code.program
    }

    fn in_range(&mut self, Range { value, bits, signed }: &Range) {
        self.for_each_row(&Footprint { start: value.clone(), width: 1 }, |guard, span, _| {
            let program = guard.program();
            let from_lowest = program.plus(span.start, i64::from(*signed) << (bits - 1));
            let end = program.join(Operator::Add, from_lowest, span.length);
            let all = program.index(1i64 << bits);
            let holds = [from_lowest, end].map(|it| program.binary(Op::AT_LEAST, all, it));
            program.all(holds)
        });
    }

    fn independent(&mut self, pair @ Pair { sides: [a, b], is_ordered, .. }: &Pair) {
        let (trace, has_rows) = (self.group.trace, [a, b].map(|it| self.has_rows(it)));
        match has_rows {
            [false, false] => {
                let spans = [a, b].map(|it| self.whole(it));
                let mut holds = self.apart(spans);
                if let Some(stride) = a
                    .start
                    .step(trace.iteration)
                    .filter(|&it| b.start.step(trace.iteration) == Some(it))
                {
                    let in_turn = self.take_turns(pair, stride);
                    holds = self.program().join(Operator::Or, holds, in_turn);
                }
                self.conditions.push(holds);
            }
            [true, true] => self.for_each_row(a, |guard, first, lane| {
                guard.for_each_row(b, |guard, second, other| {
                    let holds = guard.apart([first, second]);
                    let is_own = guard.program().binary(Op::EQUAL, lane?, other?);
                    Some(if *is_ordered {
                        guard.program().join(Operator::Or, holds, is_own)
                    } else {
                        holds
                    })
                });
                None
            }),
            [first, _] => {
                let (rows, rest) = if first { (a, b) } else { (b, a) };
                let whole = self.whole(rest);
                self.for_each_row(rows, |guard, span, _| Some(guard.apart([span, whole])));
            }
        }
    }

    /// Whether two footprints that the lanes move alike give each lane bytes of its own: one stretch,
    /// or one place in each stretch of an inner loop.
    fn take_turns(&mut self, Pair { sides, is_ordered, .. }: &Pair, stride: Id) -> Id {
        let stride = self.magnitude(stride);
        let elements = [0, 1].map(|it| self.element(&sides[it], None));
        let spans = [0, 1].map(|it| self.through_loops(&sides[it], elements[it]));
        let stretch = self.hull(spans);
        let mut holds = self.program().binary(Op::AT_LEAST, stride, stretch);

        let iteration = self.group.trace.iteration;
        let inner = |it: &Footprint| {
            Vec::from_iter(it.start.steps.iter().filter(|it| it.0 != iteration).map(|it| it.1))
        };
        if let ([step], [other]) = (&inner(&sides[0])[..], &inner(&sides[1])[..])
            && step == other
        {
            let (step, width, lanes) =
                (self.magnitude(*step), self.hull(elements), self.group.lanes);
            let program = self.program();
            let others = program.plus(lanes, -1);
            let others = program.join(Operator::Mul, others, stride);
            let frame = program.join(Operator::Add, others, width);
            let fits = [(stride, width), (step, frame)]
                .map(|(room, need)| program.binary(Op::AT_LEAST, room, need));
            let fits = program.join(Operator::And, fits[0], fits[1]);
            holds = program.join(Operator::Or, holds, fits);
        }
        if *is_ordered {
            return holds;
        }
        let apart = self.apart(spans);
        self.program().join(Operator::And, holds, apart)
    }

    fn has_rows(&self, footprint: &Footprint) -> bool {
        self.group.trace.differs_by_lane(footprint.start.base)
    }

    /// Requires what `test` says of each lane's span and number, or of one span for them all.
    fn for_each_row(
        &mut self,
        footprint: &Footprint,
        test: impl FnOnce(&mut Guard, Span, Option<Id>) -> Option<Id>,
    ) {
        if !self.has_rows(footprint) {
            let span = self.whole(footprint);
            let holds = test(self, span, None);
            return self.conditions.extend(holds);
        }
        let conditions = &mut *self.conditions;
        self.group.each_lane(&[], |group, lane, _| {
            let mut guard = Guard { group, conditions };
            let element = guard.element(footprint, Some(lane));
            let span = guard.through_loops(footprint, element);
            if let Some(holds) = test(&mut guard, span, Some(lane)) {
                group.require(holds, Purpose::Safety);
            }
            Vec::new()
        });
    }

    /// What one lane, or else the first, touches before any inner loop has moved on.
    fn element(&mut self, Footprint { start, width }: &Footprint, lane: Option<Id>) -> Span {
        let (done, group) = (self.group.given.done, &mut *self.group);
        let base = match lane {
            None => group.copy(start.base),
            Some(lane) => {
                let fetch = group.fetching(start.base, lane, 1);
                group.code.act(fetch)
            }
        };
        let stride = start.step(group.trace.iteration).map(|it| group.copy(it));
        let program = self.program();
        let base = if program.ty(base).is_int() {
            base
        } else {
            program.op(Op::PointerBits, Type::INDEX, &[base])
        };
        let iteration = lane.map_or(done, |lane| program.join(Operator::Add, done, lane));
        let distance = stride.map(|it| program.join(Operator::Mul, iteration, it));
        let base = distance.map_or(base, |it| program.join(Operator::Add, base, it));
        Span { start: program.plus(base, start.offset), length: program.index(*width) }
    }

    fn through_loops(&mut self, footprint: &Footprint, element: Span) -> Span {
        let places = Vec::from_iter(loops_of(self.group, &footprint.start));
        places.into_iter().fold(element, |span, place| {
            let step =
                footprint.start.step(self.group.trace.loops[place].counter).expect("it moves");
            let most = self.group.counts[&place][1];
            self.keep_small(most);
            self.swept(span, step, most)
        })
    }

    /// What all lanes touch.
    fn whole(&mut self, footprint: &Footprint) -> Span {
        let element = self.element(footprint, None);
        let (span, lanes) = (self.through_loops(footprint, element), self.group.lanes);
        let others = self.program().plus(lanes, -1);
        footprint
            .start
            .step(self.group.trace.iteration)
            .map_or(span, |stride| self.swept(span, stride, others))
    }

    /// What a span covers as it takes so many steps.
    fn swept(&mut self, span: Span, step: Id, count: Id) -> Span {
        let (size, step) = (self.magnitude(step), self.group.copy(step));
        let program = self.program();
        let back = match program.graph[step].int_value() {
            Some(step) => program.index(step.min(0)),
            None => {
                let zero = program.index(0);
                program.join(Operator::SMin, step, zero)
            }
        };
        let [back, extent] = [back, size].map(|it| program.join(Operator::Mul, count, it));
        Span {
            start: program.join(Operator::Add, span.start, back),
            length: program.join(Operator::Add, extent, span.length),
        }
    }

    /// A step of the trace, without its sign.
    fn magnitude(&mut self, step: Id) -> Id {
        let step = self.group.copy(step);
        let program = self.program();
        if let Some(step) = program.graph[step].int_value() {
            return program.index(step.abs());
        }
        let negated = program.op(Op::Neg, Type::INDEX, &[step]);
        let size = program.join(Operator::SMax, step, negated);
        self.keep_small(size);
        size
    }

    /// With at most three loops, the extents then add up to less than 2^62.
    fn keep_small(&mut self, value: Id) {
        let limit = self.program().index(SMALL);
        let holds = self.program().is_below(value, limit);
        self.conditions.push(holds);
    }

    fn apart(&mut self, [a, b]: [Span; 2]) -> Id {
        let program = self.program();
        let [ahead, behind] = [(a, b), (b, a)].map(|(first, second)| {
            let distance = program.binary(Op::Sub, second.start, first.start);
            program.binary(Op::AT_LEAST, distance, first.length)
        });
        program.join(Operator::And, ahead, behind)
    }

    /// The length of the shortest span that holds both.
    fn hull(&mut self, [a, b]: [Span; 2]) -> Id {
        let program = self.program();
        let (distance, zero) = (program.binary(Op::Sub, b.start, a.start), program.index(0));
        let end = program.join(Operator::Add, distance, b.length);
        let [start, end] = [
            program.join(Operator::SMin, distance, zero),
            program.join(Operator::SMax, end, a.length),
        ];
        program.binary(Op::Sub, end, start)
    }
}
