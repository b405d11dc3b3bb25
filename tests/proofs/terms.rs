//! LLVM's scalar operations, poison included, as terms for Z3. Those on known integers fold, so
//! that counters and addresses stay numbers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use crate::parse::{Instruction, Scalar};

/// One lane.
#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Scalar,
    pub term: String,
    pub known: Option<u64>,
    pub poison: String,
}

/// The declarations and definitions that terms refer to.
#[derive(Default)]
pub struct Script {
    pub text: String,
    /// Equal terms get one name, so that the solver need not find that they are equal.
    names: HashMap<String, String>,
    /// The conditions that each disjunction lists.
    lists: HashMap<String, Vec<String>>,
    unknowns: usize,
    unfrozen: HashSet<String>,
}

impl Value {
    pub fn int(bits: u32, number: u64) -> Self {
        let number = number & u64::MAX >> (64 - bits);
        let (term, poison) = (format!("(_ bv{number} {bits})"), "false".to_owned());
        Self { ty: Scalar::Int(bits), term, known: Some(number), poison }
    }

    pub fn constant(ty: Scalar, word: &str) -> Self {
        match (ty, word) {
            (_, "poison" | "undef") => {
                Self { poison: "true".to_owned(), ..Self::constant(ty, "0") }
            }
            (_, "zeroinitializer" | "false") => Self::constant(ty, "0"),
            (_, "true") => Self::int(1, 1),
            (Scalar::Int(bits), _) => Self::int(bits, word.parse::<i64>().expect(word) as u64),
            (Scalar::Float(_), _) => {
                let bits =
                    word.strip_prefix("0x").map(|it| u64::from_str_radix(it, 16).expect(word));
                let number = bits.map_or_else(|| word.parse().expect(word), f64::from_bits);
                // Enough places to be exact.
                let size = format!("{:.1074}", number.abs());
                let term = format!(
                    "({} 0.0 {}0)",
                    if number < 0.0 { '-' } else { '+' },
                    size.trim_end_matches('0')
                );
                Self { ty, term, known: None, poison: "false".to_owned() }
            }
        }
    }

    pub fn signed(&self) -> Option<i64> {
        let unused = 64 - self.ty.bits();
        self.known.map(|number| (number << unused) as i64 >> unused)
    }

    fn is_true(&self) -> String {
        format!("(= {} #b1)", self.term)
    }
}

impl Script {
    /// Any value, or poison.
    pub fn unknown(&mut self, ty: Scalar) -> Value {
        self.unknowns += 1;
        let (term, poison) = (format!("u{}", self.unknowns), format!("p{}", self.unknowns));
        let sort = sort(ty);
        self.unfrozen.insert(term.clone());
        writeln!(self.text, "(declare-const {term} {sort}) (declare-const {poison} Bool)").unwrap();
        Value { ty, term, known: None, poison }
    }

    /// Whether any of `conditions` holds. The solver would flatten nested lists with every repeat.
    pub fn any<'a>(&mut self, conditions: impl IntoIterator<Item = &'a String>) -> String {
        let mut atoms = BTreeSet::new();
        for condition in conditions.into_iter().filter(|it| *it != "false") {
            atoms.extend(self.lists.get(condition).cloned().unwrap_or(vec![condition.clone()]));
        }
        if atoms.is_empty() {
            return "false".to_owned();
        }
        let atoms = Vec::from_iter(atoms);
        let name = self.name("Bool", format!("(or {})", atoms.join(" ")));
        self.lists.insert(name.clone(), atoms);
        name
    }

    pub fn apply(&mut self, instruction: &Instruction, operands: &[Value]) -> Value {
        let (opcode, first) = (instruction.opcode.as_str(), &operands[0]);
        let ty = match opcode {
            "icmp" | "fcmp" => Scalar::Int(1),
            "select" => operands[1].ty,
            _ => instruction.ty.map_or(first.ty, |ty| ty.scalar),
        };
        match (opcode, operands) {
            ("asm" | "arithmetic.fence" | "ptrtoint" | "fpext" | "fptrunc", _) => {
                return Value { ty, ..first.clone() };
            }
            // A real number has no bits, so a test of them may go either way.
            ("bitcast", _) => return Value { poison: first.poison.clone(), ..self.unknown(ty) },
            ("freeze", _) if first.poison == "false" => return first.clone(),
            // The bits of a poison input are arbitrary already, so one freeze may just keep them.
            ("freeze", _) if self.unfrozen.remove(&first.term) => {
                return Value { poison: "false".to_owned(), ..first.clone() };
            }
            ("freeze", _) => {
                let other = Value { poison: "false".to_owned(), ..self.unknown(ty) };
                let term = format!("(ite {} {} {})", first.poison, other.term, first.term);
                return Value { term: self.name(&sort(ty), term), ..other };
            }
            ("select", [test, a, b]) if let Some(truth) = test.known => {
                let chosen = if truth == 1 { a } else { b };
                return Value {
                    poison: self.any([&test.poison, &chosen.poison]),
                    ..chosen.clone()
                };
            }
            ("select", [test, a, b]) => {
                let choose = |a, b| format!("(ite {} {a} {b})", test.is_true());
                let poison = self.any([&test.poison, &choose(&a.poison, &b.poison)]);
                let term = self.name(&sort(ty), choose(&a.term, &b.term));
                return Value { ty, term, known: None, poison };
            }
            _ => {}
        }
        let mut poisons: Vec<_> = operands.iter().map(|it| it.poison.clone()).collect();
        poisons.extend(broken_promises(instruction, operands, ty));
        let poison = self.any(&poisons);
        match fold(instruction, operands) {
            Some(number) => Value { poison, ..Value::int(ty.bits(), number) },
            None => {
                let term = self.name(&sort(ty), term(instruction, operands, ty));
                Value { ty, term, known: None, poison }
            }
        }
    }

    fn name(&mut self, sort: &str, term: String) -> String {
        let name = format!("t{}", self.names.len());
        let define = |term: &String| {
            writeln!(self.text, "(define-const {name} {sort} {term})").unwrap();
            name
        };
        self.names.entry(term).or_insert_with_key(define).clone()
    }
}

fn sort(ty: Scalar) -> String {
    match ty {
        Scalar::Int(bits) => format!("(_ BitVec {bits})"),
        Scalar::Float(_) => "Real".to_owned(),
    }
}

fn term(instruction: &Instruction, operands: &[Value], ty: Scalar) -> String {
    let [a, b, c] = [0, 1, 2].map(|place| operands.get(place).map_or("", |it| &it.term));
    let added = ty.bits().saturating_sub(operands[0].ty.bits());
    let least = |order: &str| format!("(ite ({order} {a} {b}) {a} {b})");
    match instruction.opcode.as_str() {
        // As a product, the solver's normal form for polynomials applies to it.
        "shl" if let Some(amount @ ..64) = operands[1].known => {
            format!("(bvmul {a} {})", Value::int(ty.bits(), 1 << amount).term)
        }
        opcode @ ("add" | "sub" | "mul" | "and" | "or" | "xor" | "shl" | "lshr" | "ashr"
        | "udiv" | "urem") => {
            format!("(bv{opcode} {a} {b})")
        }
        "smin" => least("bvslt"),
        "smax" => least("bvsgt"),
        "umin" => least("bvult"),
        "umax" => least("bvugt"),
        "minnum" | "minimum" => least("<"),
        "maxnum" | "maximum" => least(">"),
        "fadd" => format!("(+ {a} {b})"),
        "fsub" => format!("(- {a} {b})"),
        "fmul" => format!("(* {a} {b})"),
        "fneg" => format!("(- {a})"),
        "fabs" => format!("(ite (< {a} 0.0) (- {a}) {a})"),
        "fmuladd" => format!("(+ (* {a} {b}) {c})"),
        "uitofp" if operands[0].ty.bits() == 1 => format!("(ite (= {a} #b1) 1.0 0.0)"),
        "zext" => format!("((_ zero_extend {added}) {a})"),
        "sext" => format!("((_ sign_extend {added}) {a})"),
        "trunc" => format!("((_ extract {} 0) {a})", ty.bits() - 1),
        "icmp" | "fcmp" => match predicate(instruction) {
            "eq" | "oeq" => format!("(ite (= {a} {b}) #b1 #b0)"),
            "ne" => format!("(ite (= {a} {b}) #b0 #b1)"),
            "oge" => format!("(ite (>= {a} {b}) #b1 #b0)"),
            order => format!("(ite (bv{order} {a} {b}) #b1 #b0)"),
        },
        _ => panic!("no meaning is given to {instruction:?}"),
    }
}

/// The conditions under which the instruction makes poison.
fn broken_promises(instruction: &Instruction, operands: &[Value], ty: Scalar) -> Vec<String> {
    let (opcode, bits) = (instruction.opcode.as_str(), ty.bits());
    let [a, b] = [0, 1].map(|place| operands.get(place).map_or("", |it| &it.term));
    let wraps = |extension: &str| {
        let wide = |term: &str| format!("((_ {extension}_extend {bits}) {term})");
        let amount =
            if opcode == "shl" { format!("((_ zero_extend {bits}) {b})") } else { wide(b) };
        format!(
            "(distinct (bv{opcode} {} {amount}) {})",
            wide(a),
            wide(&format!("(bv{opcode} {a} {b})"))
        )
    };
    let mut conditions = Vec::new();
    for flag in &instruction.flags {
        conditions.push(match flag.as_str() {
            "nuw" => wraps("zero"),
            "nsw" => wraps("sign"),
            "disjoint" => format!("(distinct (bvand {a} {b}) (_ bv0 {bits}))"),
            "exact" | "nneg" | "samesign" => panic!("no meaning is given to {flag}"),
            _ => continue,
        });
    }
    if ["shl", "lshr", "ashr"].contains(&opcode)
        && operands[1].known.is_none_or(|it| it >= bits.into())
    {
        conditions.push(format!("(bvuge {b} (_ bv{bits} {bits}))"));
    }
    conditions
}

fn fold(instruction: &Instruction, operands: &[Value]) -> Option<u64> {
    let (first, last) = (&operands[0], &operands[operands.len() - 1]);
    let (a, b) = (first.known?, last.known?);
    Some(match (instruction.opcode.as_str(), predicate(instruction)) {
        ("add", _) => a.wrapping_add(b),
        ("sub", _) => a.wrapping_sub(b),
        ("mul", _) => a.wrapping_mul(b),
        ("udiv", _) => a / b,
        ("and", _) => a & b,
        ("or", _) => a | b,
        ("xor", _) => a ^ b,
        ("shl", _) => a << b,
        ("lshr", _) => a >> b,
        ("umin", _) => a.min(b),
        ("umax", _) => a.max(b),
        ("smin", _) => first.signed()?.min(last.signed()?) as u64,
        ("smax", _) => first.signed()?.max(last.signed()?) as u64,
        ("zext" | "trunc", _) => a,
        ("sext", _) => first.signed()? as u64,
        ("icmp", "eq") => (a == b).into(),
        ("icmp", "ne") => (a != b).into(),
        ("icmp", "ult") => (a < b).into(),
        ("icmp", "uge") => (a >= b).into(),
        _ => return None,
    })
}

fn predicate(instruction: &Instruction) -> &str {
    instruction.flags.last().map_or("", String::as_str)
}
