//! What there is to schedule: one block of the dependence graph, as tasks for a datapath.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Datapath, Kind, Resource};
use crate::plan::{Graph, Id, Op};

#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub datapath: &'a Datapath,
    /// Each comes after those that it waits for.
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug)]
pub struct Task {
    /// The operation that it does. A multiply-add is two tasks, the multiplication first.
    pub node: Id,
    pub kind: Kind,
    /// The places of the tasks that it waits for.
    pub after: SmallVec<[(usize, Link); 2]>,
}

/// Why one task waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It uses the result, and may do so in the cycle that makes it.
    Value,
    /// Both have effects, and it starts in a later cycle than the other ends in.
    Order,
}

/// The operations of a basic block, each after its operands.
pub struct Listing {
    pub operations: Vec<(Id, Kind)>,
    /// What each waits for besides its operands.
    pub hidden: FxHashMap<Id, Vec<(Id, Link)>>,
}

/// A task for which the datapath has no unit.
#[derive(Clone, Copy, Debug)]
pub struct Unserved {
    pub node: Id,
    pub resource: Resource,
}

impl<'a> Problem<'a> {
    /// The problem of `operations`, each after its operands. `hidden` has the dependences that
    /// are not operands. Values from elsewhere are there when the block starts.
    pub fn new(
        datapath: &'a Datapath,
        graph: &Graph,
        operations: impl IntoIterator<Item = (Id, Kind)>,
        hidden: &FxHashMap<Id, Vec<(Id, Link)>>,
    ) -> Result<Self, Unserved> {
        let mut tasks: Vec<Task> = Vec::new();
        let mut places = FxHashMap::default();
        for (node, kind) in operations {
            let link = |(id, link): (Id, Link)| Some((*places.get(&id)?, link));
            let values = |ids: &[Id]| -> SmallVec<_> {
                ids.iter().filter_map(|&id| link((id, Link::Value))).collect()
            };
            let mut after = match (graph[node].op, &graph[node].operands[..]) {
                (Op::MulAdd, &[a, b, addend]) => {
                    tasks.push(Task { node, kind: Kind::Multiply, after: values(&[a, b]) });
                    let mut after = values(&[addend]);
                    after.push((tasks.len() - 1, Link::Value));
                    after
                }
                (_, operands) => values(operands),
            };
            after.extend(hidden.get(&node).into_iter().flatten().copied().filter_map(link));
            places.insert(node, tasks.len());
            tasks.push(Task { node, kind, after });
        }
        let unserved = tasks.iter().find_map(|task| {
            let resource = task.kind.resource().filter(|&it| datapath.units[it] == Some(0))?;
            Some(Unserved { node: task.node, resource })
        });
        unserved.map_or(Ok(Self { datapath, tasks }), Err)
    }

    /// Whether `task` is the first half of its operation.
    pub fn is_partial(&self, task: usize) -> bool {
        self.tasks.get(task + 1).is_some_and(|next| next.node == self.tasks[task].node)
    }
}
