//! Runs a function on unknown data, down every path that it can take.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::parse::{Function, Instruction, Operand, Scalar};
use crate::terms::{Script, Value};

/// A path that runs more blocks than this is taken to be endless.
const LONGEST_PATH: usize = 5000;

/// Where a function's own buffers start. No caller sees what is there.
const STACK: u64 = 1 << 40;

type Lanes = Vec<Value>;

/// What is shared by the runs of the old function and the new.
#[derive(Default)]
pub struct World {
    pub script: Script,
    /// What memory holds at first. Every access to an address has the same type.
    initial: HashMap<u64, Value>,
}

/// One way through a function.
#[derive(Clone, Default)]
pub struct Path {
    /// The unknown conditions that it branched on, and their values.
    pub tests: BTreeMap<String, u64>,
    /// The conditions under which it branches on poison, or follows a pointer that is poison.
    pub undefined: Vec<String>,
    pub reads: BTreeSet<u64>,
    pub writes: BTreeMap<u64, Value>,
    pub blocks: BTreeSet<String>,
    pub result: Lanes,
    values: HashMap<String, Lanes>,
    length: usize,
    /// The bytes that it has taken from the stack.
    allocated: u64,
}

impl World {
    pub fn paths(&mut self, function: &Function, arguments: &[Lanes]) -> Vec<Path> {
        let names = function.parameters.iter().map(|it| it.words[0].clone());
        let start =
            Path { values: names.zip(arguments.iter().cloned()).collect(), ..Path::default() };
        let mut pending = vec![(start, "", function.blocks[0].0.as_str())];
        let mut finished = Vec::new();
        while let Some((mut path, from, label)) = pending.pop() {
            let (_, block) = function.blocks.iter().find(|it| it.0 == label).expect(label);
            let last = self.enter(&mut path, block, from);
            path.blocks.insert(label.to_owned());
            let operand = last.operands.first().map(|it| path.value(it));
            if last.opcode == "ret" {
                let is_own = |address: &u64| (STACK..STACK + path.allocated).contains(address);
                path.reads.retain(|address| !is_own(address));
                path.writes.retain(|address, _| !is_own(address));
                finished.push(Path { result: operand.unwrap_or_default(), ..path });
                continue;
            }
            let Some(operand) = operand else {
                pending.push((path, label, &last.labels[0]));
                continue;
            };
            let test = &operand[0];
            path.undefined.push(test.poison.clone());
            for (truth, next) in [1, 0].into_iter().zip(&last.labels) {
                if test.known.or(path.tests.get(&test.term).copied()).is_none_or(|it| it == truth) {
                    let mut path = path.clone();
                    path.tests.extend(test.known.is_none().then(|| (test.term.clone(), truth)));
                    pending.push((path, label, next));
                }
            }
        }
        finished
    }

    /// What a path leaves at an address.
    pub fn contents(&mut self, path: &Path, address: u64, ty: Scalar) -> Value {
        let unknown = || self.script.unknown(ty);
        let value = path.writes.get(&address);
        let value = value.unwrap_or_else(|| self.initial.entry(address).or_insert_with(unknown));
        assert_eq!(value.ty, ty, "at {address}");
        value.clone()
    }

    /// Runs a block up to its terminator, which it returns.
    fn enter<'f>(
        &mut self,
        path: &mut Path,
        block: &'f [Instruction],
        from: &str,
    ) -> &'f Instruction {
        path.length += 1;
        assert!(path.length < LONGEST_PATH, "a loop does not end");
        let (last, block) = block.split_last().expect("a terminator");
        let (phis, others) = block.split_at(block.partition_point(|it| it.opcode == "phi"));
        let incoming = |phi: &Instruction| {
            let place = phi.labels.iter().position(|it| it == from).expect(from);
            (phi.name.clone(), path.value(&phi.operands[place]))
        };
        let incoming: Vec<_> = phis.iter().map(incoming).collect();
        path.values.extend(incoming);
        for instruction in others {
            let value = self.execute(path, instruction);
            path.values.insert(instruction.name.clone(), value);
        }
        last
    }

    fn execute(&mut self, path: &mut Path, instruction: &Instruction) -> Lanes {
        let operands: Vec<_> = instruction.operands.iter().map(|it| path.value(it)).collect();
        let number = |lanes: &Lanes| lanes[0].known.expect("addresses and lane numbers are known");
        match (instruction.opcode.as_str(), &operands[..]) {
            ("alloca", [count]) => {
                let start = STACK + path.allocated;
                let size = instruction.ty.expect("an element").scalar.bits() / 8;
                path.allocated += number(count) * u64::from(size);
                vec![Value::int(64, start)]
            }
            ("getelementptr", [pointer, index]) => {
                let size = instruction.ty.expect("an element").scalar.bits() / 8;
                let bytes = index[0].signed().expect("a known index") * i64::from(size);
                let poison = self.script.any([&pointer[0].poison, &index[0].poison]);
                vec![Value { poison, ..Value::int(64, number(pointer).wrapping_add_signed(bytes)) }]
            }
            ("load", [pointer]) => {
                let ty = instruction.ty.expect("a loaded type");
                let addresses = addresses(number(pointer), ty.scalar).take(ty.lanes);
                path.undefined.push(pointer[0].poison.clone());
                path.reads.extend(addresses.clone());
                addresses.map(|address| self.contents(path, address, ty.scalar)).collect()
            }
            ("store", [value, pointer]) => {
                path.undefined.push(pointer[0].poison.clone());
                path.writes.extend(addresses(number(pointer), value[0].ty).zip(value.clone()));
                Vec::new()
            }
            ("extractelement", [vector, lane]) => vec![vector[number(lane) as usize].clone()],
            ("vector.reduce.and", [vector]) => {
                let and = Instruction { opcode: "and".to_owned(), ..Instruction::default() };
                let both = |a, b| self.script.apply(&and, &[a, b]);
                Vec::from_iter(vector.iter().cloned().reduce(both))
            }
            ("insertelement", [vector, value, lane]) => {
                let mut vector = vector.clone();
                vector[number(lane) as usize] = value[0].clone();
                vector
            }
            ("shufflevector", [a, b, choices]) => {
                let choose = |choice: &Value| match choice.poison.as_str() {
                    "false" => {
                        a.iter().chain(b).nth(choice.known.unwrap() as usize).unwrap().clone()
                    }
                    _ => Value::constant(a[0].ty, "poison"),
                };
                choices.iter().map(choose).collect()
            }
            _ => {
                let lane = |lane: usize| Vec::from_iter(operands.iter().map(|it| it[lane].clone()));
                (0..operands[0].len()).map(|it| self.script.apply(instruction, &lane(it))).collect()
            }
        }
    }
}

impl Path {
    fn value(&self, Operand { ty, words }: &Operand) -> Lanes {
        if words[0].starts_with('%') {
            return self.values[&words[0]].clone();
        }
        words.iter().cycle().take(ty.lanes).map(|word| Value::constant(ty.scalar, word)).collect()
    }
}

fn addresses(start: u64, ty: Scalar) -> impl Iterator<Item = u64> + Clone {
    (start..).step_by(ty.bits() as usize / 8)
}
