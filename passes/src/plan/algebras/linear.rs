//! Finds `A` and `b` in `state' = A * state + b` by algebra, whatever the spelling.

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Form, Matrix, Numbers};
use super::residues;
use crate::plan::{Cast, Element, Flags, Graph, Id, Machine, Node, Op, Operator, Program, Refusal};

/// The widest integers whose recurrences are blocked.
const WIDEST: u32 = 128;

#[derive(Clone, Debug)]
pub struct Linear {
    pub algebra: Algebra,
    pub matrix: Matrix,
    /// The terms of each row of `b`: values that do not depend on the state.
    pub inputs: Vec<Form>,
    /// Whether it scales the difference between an input and a variable.
    pub settles: bool,
}

/// Reads the recurrence of `phis`, which is computed by the operations of `cone`, in order.
pub fn read(
    program: &mut Program,
    machine: Machine,
    phis: &[Id],
    cone: &[Id],
) -> Result<Linear, Refusal> {
    let graph = &program.graph;
    let operators = cone.iter().map(|&id| graph[id].op);
    let sole = operators.reduce(|a, b| if a == b { a } else { Op::Sub });
    let as_sum = read_as(program, machine, phis, cone, Operator::Add);
    match sole {
        // A product or a mask is also a sum with a coefficient, if that is invariant.
        Some(Op::Join(operator)) if as_sum.is_err() && phis.len() == 1 => {
            read_as(program, machine, phis, cone, operator)
        }
        _ => as_sum,
    }
}

/// The value that the template's `next` has, given its low bits in the algebra's type.
pub fn restore(program: &mut Program, next: Id, value: Id) -> Id {
    let node = program.graph[next].clone();
    if let Op::Cast(Cast::ZeroExtend | Cast::SignExtend) = node.op {
        let narrow = program.convert(value, program.ty(node.operands[0]).element);
        return program.op(node.op, node.ty, &[narrow]);
    }
    let value = program.convert(value, node.ty.element);
    match mask_bits(&program.graph, &node) {
        Some(_) => program.binary(node.op, value, node.operands[1]),
        None => value,
    }
}

fn read_as(
    program: &mut Program,
    machine: Machine,
    phis: &[Id],
    cone: &[Id],
    operator: Operator,
) -> Result<Linear, Refusal> {
    let algebra = algebra(&program.graph, machine, phis, cone, operator)?;
    let one = program.number(algebra.precise(), 1);
    let forms = phis.iter().map(|&phi| (phi, vec![(phi, one)])).collect();
    let mut reader = FormReader { program, algebra, forms, settles: false };
    for &id in cone {
        let form = reader.read(id).ok_or(Refusal::NotLinear)?;
        reader.forms.insert(id, form);
    }
    let graph = &reader.program.graph;
    let is_strict = |id: &Id| graph[*id].operator().is_some() && !graph[*id].may_regroup();
    let keeps_zero_signs =
        algebra.ty.is_float() && !algebra.flags().contains(Flags::NO_SIGNED_ZEROS);
    if cone.iter().any(is_strict) || operator == Operator::Add && keeps_zero_signs {
        return Err(Refusal::NeedsFastMath);
    }

    let zero = reader.program.number(algebra.precise(), 0);
    let settles = reader.settles;
    let mut linear = Linear { algebra, matrix: Vec::new(), inputs: Vec::new(), settles };
    for phi in phis {
        let form = reader.form(reader.program.graph.feeds[phi].from);
        // A float times zero, or less itself, is NaN if it is not finite.
        if algebra.ty.is_float() && form.iter().any(|it| reader.program.is_number(it.1, 0)) {
            return Err(Refusal::NotLinear);
        }
        let coefficient =
            |phi: &Id| form.iter().find(|term| term.0 == *phi).map_or(zero, |term| term.1);
        linear.matrix.push(phis.iter().map(coefficient).collect());
        linear.inputs.push(form.into_iter().filter(|term| !phis.contains(&term.0)).collect());
    }
    if !residues::fits(reader.program, algebra, &linear.inputs) {
        return Err(Refusal::NotLinear);
    }
    Ok(linear)
}

/// Chooses the types to compute in. Integers are right only in the low bits that every step
/// keeps, so each next state must be a function of those.
fn algebra(
    graph: &Graph,
    machine: Machine,
    phis: &[Id],
    cone: &[Id],
    operator: Operator,
) -> Result<Algebra, Refusal> {
    if let Some(algebra) =
        residues::algebra(graph, phis, cone).filter(|_| operator == Operator::Add)
    {
        return Ok(algebra);
    }
    let first = graph[phis[0]].ty;
    let nodes = || phis.iter().chain(cone).map(|&id| &graph[id]);
    let kept_bits = |node: &Node| match node.op {
        Op::Cast(Cast::ZeroExtend | Cast::SignExtend) => graph[node.operands[0]].ty.bits(),
        _ if operator == Operator::Add => mask_bits(graph, node).unwrap_or(node.ty.bits()),
        _ => node.ty.bits(),
    };
    let bits = nodes().map(kept_bits).fold(u32::MAX, u32::min);
    let is_alike = |node: &Node| match first.element {
        Element::Int(_) => node.ty.is_int() && bits <= WIDEST,
        // The two 16-bit formats have no conversion between them.
        _ => node.ty == first || node.ty.is_float() && node.ty.bits() > first.bits(),
    } && node.ty.lanes == first.lanes;
    let is_restorable = |phi: &Id| match first.element {
        Element::Int(_) => kept_bits(&graph[graph.feeds[phi].from]) == bits,
        _ => graph[*phi].ty == first && first.bits() == bits,
    };
    if !nodes().all(is_alike) || !phis.iter().all(is_restorable) {
        return Err(Refusal::NotLinear);
    }

    let is_sum_of_ints = first.is_int() && operator == Operator::Add;
    let ty = if is_sum_of_ints {
        first.of(Element::Int(bits.next_power_of_two().max(8)))
    } else {
        first
    };
    let mut flags = operator.surviving_flags() - Flags::NO_UNSIGNED_WRAP;
    for node in
        nodes().filter(|node| node.operator().is_some() || matches!(node.op, Op::Divide { .. }))
    {
        flags &= if node.op == Op::MulAdd { node.flags | Flags::CONTRACT } else { node.flags };
    }
    let floats = Numbers::Floats {
        precise: machine.hardware.map_or(ty, |hardware| hardware.more_precise(ty)),
        flags,
        fuses: flags.contains(Flags::CONTRACT) && machine.fuses_multiply_add(),
    };
    Ok(Algebra { operator, ty, numbers: if ty.is_float() { floats } else { Numbers::Wrapping } })
}

/// How many low bits an `and` keeps, if it keeps just those.
pub fn mask_bits(graph: &Graph, node: &Node) -> Option<u32> {
    let mask =
        (node.op == Op::Join(Operator::And)).then(|| graph[node.operands[1]].int_value())??;
    (mask > 0 && mask & mask.wrapping_add(1) == 0).then(|| mask.count_ones())
}

struct FormReader<'a> {
    program: &'a mut Program,
    algebra: Algebra,
    /// The forms of the values that depend on the state.
    forms: FxHashMap<Id, Form>,
    settles: bool,
}

impl FormReader<'_> {
    fn read(&mut self, id: Id) -> Option<Form> {
        let node = self.program.graph[id].clone();
        let precise = self.algebra.precise();
        let is_constant = |id: Id, value| self.program.is_number(id, value);
        Some(match (node.op, &node.operands[..]) {
            (Op::Join(operator), &[a, b]) if operator == self.algebra.operator => {
                // Only in a sum does a value that is joined twice count double.
                let terms: usize =
                    [a, b].iter().map(|it| self.forms.get(it).map_or(1, Vec::len)).sum();
                Some(self.add(a, b, 1))
                    .filter(|it| operator == Operator::Add || it.len() == terms)?
            }
            (Op::Join(Operator::Or), &[a, b]) if node.flags.contains(Flags::DISJOINT) => {
                self.add(a, b, 1)
            }
            (Op::Sub, &[a, b]) => self.add(a, b, -1),
            // The complement of `a` is `-1 - a`.
            (Op::Join(Operator::Xor), &[a, ones]) if is_constant(ones, -1) => self.add(ones, a, -1),
            (Op::Join(Operator::Mul), &[a, b]) => self.multiply(a, b)?,
            (Op::MulAdd, &[a, b, addend]) => {
                let is_scaled = [a, b]
                    .iter()
                    .any(|it| self.forms.contains_key(it) || self.program.is_invariant(*it));
                let product = if is_scaled {
                    self.multiply(a, b)?
                } else {
                    let flags = self.algebra.flags();
                    let product = self.program.flagged(Op::Join(Operator::Mul), &[a, b], flags);
                    self.form(product)
                };
                let addend = self.form(addend);
                self.merge(product, addend)
            }
            (Op::Divide { remainder: true, .. }, &[a, _]) => {
                self.algebra.modulus().map(|_| self.form(a))?
            }
            (Op::Divide { .. }, &[a, divisor]) if self.program.is_invariant(divisor) => {
                node.flags.contains(Flags::REASSOC | Flags::RECIPROCAL).then_some(())?;
                let (one, divisor) = (self.program.number(precise, 1), self.coefficient(divisor));
                let factor = self.program.binary(Op::QUOTIENT, one, divisor);
                self.settles |= self.is_distance(a);
                self.scale(a, factor)
            }
            (Op::Neg, &[a]) => {
                let factor = self.program.number(precise, -1);
                self.scale(a, factor)
            }
            (Op::ShiftLeft, &[a, amount]) => {
                let amount =
                    self.program.graph[amount].int_value().filter(|it| (0..63).contains(it))?;
                let factor = self.program.number(precise, 1 << amount);
                self.scale(a, factor)
            }
            (Op::Cast(_), &[a]) => self.form(a),
            (_, &[a, _]) => mask_bits(&self.program.graph, &node).map(|_| self.form(a))?,
            _ => return None,
        })
    }

    fn form(&mut self, id: Id) -> Form {
        let one = self.program.number(self.algebra.precise(), 1);
        self.forms.get(&id).cloned().unwrap_or_else(|| vec![(id, one)])
    }

    fn add(&mut self, a: Id, b: Id, sign: i64) -> Form {
        let sign = self.program.number(self.algebra.precise(), sign);
        let (a, b) = (self.form(a), self.scale(b, sign));
        self.merge(a, b)
    }

    fn merge(&mut self, mut sum: Form, addend: Form) -> Form {
        for (value, coefficient) in addend {
            match sum.iter_mut().find(|term| term.0 == value) {
                Some(term) => {
                    let sum = self.program.binary(Op::Join(Operator::Add), term.1, coefficient);
                    term.1 = self.algebra.reduce(self.program, sum)
                }
                None => sum.push((value, coefficient)),
            }
        }
        sum
    }

    fn multiply(&mut self, a: Id, b: Id) -> Option<Form> {
        let (value, factor) = if self.program.is_invariant(b) { (a, b) } else { (b, a) };
        self.program.is_invariant(factor).then_some(())?;
        let factor = self.coefficient(factor);
        self.settles |= self.is_distance(value);
        Some(self.scale(value, factor))
    }

    /// Whether `value` is an input plus or minus a variable, and perhaps more.
    fn is_distance(&self, value: Id) -> bool {
        let terms = self.forms.get(&value).into_iter().flatten();
        let is_plain =
            |term: &&(Id, Id)| [1, -1].iter().any(|&it| self.program.is_number(term.1, it));
        let (variables, inputs): (Vec<&(Id, Id)>, Vec<_>) =
            terms.filter(is_plain).partition(|term| self.forms.contains_key(&term.0));
        // A product is rounded, and so meets no variable exactly.
        let is_raw = |term: &&(Id, Id)| self.program.graph[term.0].op != Op::Join(Operator::Mul);
        !variables.is_empty() && inputs.iter().any(is_raw)
    }

    fn coefficient(&mut self, invariant: Id) -> Id {
        let value = self.program.freeze(invariant);
        self.algebra.adopt(self.program, value, self.algebra.precise())
    }

    fn scale(&mut self, value: Id, factor: Id) -> Form {
        let factor = self.algebra.reduce(self.program, factor);
        let mut form = self.form(value);
        for (_, coefficient) in &mut form {
            let product = self.program.binary(Op::Join(Operator::Mul), *coefficient, factor);
            *coefficient = self.algebra.reduce(self.program, product);
        }
        form
    }
}
