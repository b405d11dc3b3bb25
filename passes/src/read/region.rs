//! Reads a loop's own blocks, or those of no loop, into a graph.

use rustc_hash::FxHashMap;

use super::classify;
use crate::ir::{BasicBlock, Function, Instruction, Loop, Opcode, Value};
use crate::plan::{Feed, Graph, Id, Node, Op, Scope, Traits, Work};

/// Blocks with the same innermost loop, each after those that dominate it.
#[derive(Clone)]
pub struct Region<'f> {
    pub of_loop: Option<Loop<'f>>,
    pub blocks: Vec<BasicBlock<'f>>,
}

/// A region as a graph, with the IR that each node stands for.
pub struct Code<'f> {
    pub graph: Graph,
    pub values: Values<'f>,
}

/// The IR value of each node that has one.
#[derive(Clone, Default)]
pub struct Values<'f>(Vec<Option<Value<'f>>>);

/// The regions of `function`, in the order of their first blocks.
pub fn regions(function: &Function) -> Vec<Region<'_>> {
    let blocks = function.reverse_postorder();
    // Finding loops costs more than seeing that no edge goes back.
    let places: FxHashMap<_, _> = blocks.iter().zip(0..).collect();
    let goes_back =
        |block: &BasicBlock| block.successors().any(|next| places[&next] <= places[block]);
    if !blocks.iter().any(goes_back) {
        return vec![Region { of_loop: None, blocks }];
    }
    let mut regions = Vec::new();
    let mut places = FxHashMap::default();
    for block in blocks {
        let of_loop = function.loop_of(block);
        let place = *places.entry(of_loop).or_insert(regions.len());
        if place == regions.len() {
            regions.push(Region { of_loop, blocks: Vec::new() });
        }
        regions[place].blocks.push(block);
    }
    regions
}

impl<'f> Region<'f> {
    pub fn innermost_loop(&self) -> Option<Loop<'f>> {
        self.of_loop.filter(|it| it.is_innermost())
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'f>> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    pub fn read(&self, function: &'f Function) -> Code<'f> {
        let code = Code { graph: Graph::default(), values: Values::default() };
        let (ids, stores) = Default::default();
        let mut reader = GraphReader { function, region: self, code, ids, stores };
        reader.code.graph.scope = match self.of_loop {
            None => Scope::Straight,
            Some(it) if it.is_innermost() => Scope::InnermostLoop,
            Some(_) => Scope::OuterLoop,
        };
        reader.code.graph.is_in_nest =
            self.of_loop.is_some_and(|it| !it.is_innermost() || it.parent().is_some());
        let is_strict = function.has_attribute("strictfp");
        let latch = self.innermost_loop().and_then(Loop::latch);
        for &block in &self.blocks {
            reader.code.graph.block_starts.push(reader.code.graph.next_id());
            let is_skipped = latch.is_some_and(|latch| !function.dominates(block, latch));
            for instruction in block.instructions().filter(|it| !it.is_debug_info()) {
                let node = reader.read(instruction);
                node.traits.set(Traits::CONDITIONAL, is_skipped);
                if is_strict && node.ty.is_float() {
                    node.flags = Default::default();
                }
            }
        }
        reader.close_phis();
        reader.code
    }
}

struct GraphReader<'a, 'f> {
    function: &'f Function,
    region: &'a Region<'f>,
    code: Code<'f>,
    ids: FxHashMap<Value<'f>, Id>,
    /// The last store to each address.
    stores: FxHashMap<Id, Id>,
}

impl<'f> GraphReader<'_, 'f> {
    fn read(&mut self, instruction: Instruction<'f>) -> &mut Node {
        let mut node = classify::node(self.function, instruction);
        let of_loop = self.region.of_loop;
        if let Some(it) = of_loop.filter(|it| is_phi_of(instruction, it.header())) {
            node.op = Op::Phi;
            let initial = it.entering().and_then(|entering| instruction.incoming_from(entering));
            node.operands.extend(initial.map(|value| self.id(value)));
        } else if node.traits.contains(Traits::SELECTED) {
            self.read_selection(instruction, &mut node);
        } else {
            node.operands.extend(instruction.operands().map(|value| self.id(value)));
        }
        let id = self.push(*instruction, node);
        let graph = &mut self.code.graph;
        graph.order.push(id);
        match (graph[id].op, &graph[id].operands[..]) {
            (Op::Store, &[_, address]) => drop(self.stores.insert(address, id)),
            (Op::Load, &[address]) => {
                let feed = self.stores.get(&address).map(|&from| (id, Feed { from, distance: 0 }));
                graph.feeds.extend(feed);
            }
            _ => {}
        }
        &mut graph[id]
    }

    /// Reads `select (a < b), a, b` as one operation that uses each operand once.
    fn read_selection(&mut self, select: Instruction<'f>, node: &mut Node) {
        let [test, left, right] = [0, 1, 2].map(|index| self.id(select.operand(index)));
        let graph = &mut self.code.graph;
        if graph[test].op != Op::Input && graph[test].op != Op::InnerResult {
            graph[test] = Node::new(Op::Other(Work::Free), graph[test].ty, &[]);
        }
        for id in [left, right] {
            let instruction = self.code.values.get(id).as_instruction();
            if !graph[id].operands.is_empty() && instruction.is_some_and(|it| it.has_uses(2)) {
                graph[id].traits |= Traits::SINGLE_USE;
            }
            node.operands.push(id);
        }
    }

    /// The node for an operand, which is new if the value comes from elsewhere.
    fn id(&mut self, value: Value<'f>) -> Id {
        if let Some(&id) = self.ids.get(&value) {
            return id;
        }
        let is_inside =
            |it: Instruction| self.region.of_loop.is_none_or(|l| l.contains(it.block()));
        let op = match value.as_instruction() {
            Some(instruction) if is_inside(instruction) => Op::InnerResult,
            Some(_) => Op::Input,
            None => (value.int_value().map(Op::Int))
                .or_else(|| value.float_value().map(Op::float))
                .unwrap_or(Op::Input),
        };
        self.push(value, Node::new(op, value.ty().describe(), &[]))
    }

    fn push(&mut self, value: Value<'f>, node: Node) -> Id {
        let id = self.code.graph.push(node);
        self.code.values.set(id, value);
        self.ids.insert(value, id);
        id
    }

    /// Connects each header phi to its value on the back edge; of several, the last computed.
    fn close_phis(&mut self) {
        let Some(of_loop) = self.region.of_loop else { return };
        for phi in of_loop.header().phis() {
            let back = phi.incoming().filter(|&(_, from)| of_loop.contains(from));
            if let Some(from) = back.map(|(value, _)| self.id(value)).max() {
                self.code.graph.feeds.insert(self.ids[&*phi], Feed { from, distance: 1 });
            }
        }
    }
}

fn is_phi_of(instruction: Instruction, block: BasicBlock) -> bool {
    instruction.opcode() == Opcode::LLVMPHI && instruction.block() == block
}

impl<'f> Values<'f> {
    pub fn get(&self, id: Id) -> Value<'f> {
        self.try_get(id).expect("a node is written before it is used")
    }

    pub fn try_get(&self, id: Id) -> Option<Value<'f>> {
        self.0.get(id.index()).copied().flatten()
    }

    pub fn id(&self, value: Value<'f>) -> Option<Id> {
        Id::all().zip(&self.0).find(|it| *it.1 == Some(value)).map(|it| it.0)
    }

    /// The same nodes, standing for other values. Those that get none are left without.
    pub fn map<'g>(self, change: impl Fn(Value<'f>) -> Option<Value<'g>>) -> Values<'g> {
        Values(self.0.into_iter().map(|value| change(value?)).collect())
    }

    /// The instruction that an operation was read from.
    pub fn instruction(&self, id: Id) -> Instruction<'f> {
        self.get(id).as_instruction().expect("the node is an operation")
    }

    pub fn set(&mut self, id: Id, value: Value<'f>) {
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, None);
        }
        self.0[id.index()] = Some(value);
    }
}
