//! `print<schedule>`: reports the shortest schedule of each basic block.
//!
//! ```text
//! block %entry: 3 cycles, lower bound 3, proved shortest
//!   result  operation  asap  alap  slack  cycle  unit
//!   %s      add        1     1     0      1      adder 1
//!   %p      mul        2     2     0      2-3    multiplier 1
//! ```

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::scheduled::Scheduled;
use super::{DATAPATH, Options};
use crate::ir::{Function, Location, Names};
use crate::parameters::{Parameter, Parameters};
use crate::pass::{FunctionPass, Placement};
use crate::plan::schedule::Delay;
use crate::read::region;
use crate::report::{self, At, Report, counted};

pub const NAME: &str = "print<schedule>";
pub const PARAMETERS: &[Parameter] = &[report::JSON, DATAPATH];

/// A longer name sticks out of its column rather than widen every row.
const WIDEST_COLUMN: usize = 40;

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(Print { options: Options::new(parameters), report: Report::new(NAME, parameters) })
}

struct Print {
    options: Options,
    report: Report,
}

/// Cycles and units count from 1.
#[derive(Serialize)]
struct Record {
    block: String,
    cycles: u32,
    lower_bound: u32,
    proved_shortest: bool,
    exact_memory_order: bool,
    operations: Vec<Operation>,
    /// Places in `operations`.
    critical_path: Vec<usize>,
    critical_path_cycles: u32,
    units: Vec<UnitUse>,
    clock_edges: Vec<ClockEdge>,
}

#[derive(Serialize)]
struct Operation {
    name: String,
    opcode: String,
    kind: &'static str,
    /// Places in `operations`.
    after: Vec<usize>,
    asap: u32,
    alap: u32,
    slack: u32,
    cycle: u32,
    last_cycle: u32,
    /// The fraction of its first cycle that has passed when it starts.
    offset: f64,
    unit: Option<String>,
    location: Option<Location>,
    #[serde(skip)]
    is_working: bool,
}

#[derive(Serialize)]
struct UnitUse {
    unit: String,
    busy_cycles: u32,
}

#[derive(Serialize)]
struct ClockEdge {
    after_cycle: u32,
    registers: u64,
    bits: u64,
}

impl FunctionPass for Print {
    fn run(&self, function: &mut Function) {
        let names = self.report.names(function);
        let mut records = FxHashMap::default();
        for region in region::regions(function) {
            Scheduled::each_block(function, &region.read(function), &self.options, |it| {
                records.insert(it.body.block, Record::new(it, &names));
            });
        }
        self.report.print(function, function.blocks().filter_map(|block| records.remove(&block)));
    }
}

impl Record {
    fn new(scheduled: &Scheduled, names: &Names) -> Self {
        let Scheduled { body, problem, schedule, analysis, .. } = scheduled;
        let operations = problem.tasks.iter().enumerate().map(|(place, task)| Operation {
            name: scheduled.name(place, names),
            opcode: scheduled.opcode(place),
            kind: task.kind.name(),
            after: task.after.iter().map(|&(earlier, _)| earlier).collect(),
            asap: analysis.asap[place] + 1,
            alap: analysis.alap[place] + 1,
            slack: analysis.alap[place] - analysis.asap[place],
            cycle: schedule.starts[place].cycle + 1,
            last_cycle: analysis.ends[place] + 1,
            offset: Delay(schedule.starts[place].offset).cycles(),
            unit: scheduled.unit(place),
            location: scheduled.instruction(place).source_location(),
            is_working: scheduled.is_working(place),
        });
        let units = analysis.busy.iter().flat_map(|(resource, busy)| {
            let named =
                move |(unit, &busy_cycles)| UnitUse { unit: resource.unit(unit), busy_cycles };
            (0..).zip(busy).map(named)
        });
        let registers = analysis.held_across(schedule.cycles, |_| 1);
        let bits = analysis.held_across(schedule.cycles, |task| scheduled.bits(task));
        let edges = (1..).zip(registers).zip(bits);
        Self {
            block: names.block(body.block),
            cycles: schedule.cycles,
            lower_bound: schedule.lower_bound,
            proved_shortest: schedule.is_proved_shortest(),
            exact_memory_order: body.is_order_exact,
            operations: operations.collect(),
            critical_path: analysis.critical_path.clone(),
            critical_path_cycles: analysis.critical_cycles,
            units: units.collect(),
            clock_edges: edges
                .map(|((after_cycle, registers), bits)| ClockEdge { after_cycle, registers, bits })
                .collect(),
        }
    }

    fn write_operations(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let working = || self.operations.iter().filter(|it| it.is_working);
        let chains = working().any(|it| it.offset.fract() != 0.0);
        let heading = ["result", "operation", "asap", "alap", "slack", "cycle", "offset", "unit"];
        let mut rows = vec![(heading.map(str::to_owned), &None)];
        for it in working() {
            let cycle = match it.last_cycle {
                last if last == it.cycle => last.to_string(),
                last => format!("{}-{last}", it.cycle),
            };
            let [asap, alap, slack] = [it.asap, it.alap, it.slack].map(|number| number.to_string());
            let (name, opcode) = (it.name.clone(), it.opcode.escape_debug().to_string());
            let (offset, unit) = (it.offset.to_string(), it.unit.as_deref().unwrap_or("-").into());
            rows.push(([name, opcode, asap, alap, slack, cycle, offset, unit], &it.location));
        }
        let widest = |column: usize| rows.iter().map(|(row, _)| row[column].len()).max();
        let columns = (0..heading.len() - 1).filter(|&it| chains || heading[it] != "offset");
        let widths: Vec<_> =
            columns.map(|it| (it, widest(it).unwrap_or(0).min(WIDEST_COLUMN))).collect();
        for (row @ [.., unit], location) in &rows {
            for &(column, width) in &widths {
                write!(out, "  {:width$}", row[column])?;
            }
            writeln!(out, "  {unit}{}", At(location))?;
        }
        Ok(())
    }
}

impl Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { block, cycles, lower_bound, .. } = self;
        write!(out, "block {block}: {cycles} cycles, lower bound {lower_bound}, ")?;
        match cycles - lower_bound {
            0 => writeln!(out, "proved shortest")?,
            gap => writeln!(out, "best found within the budget, gap {gap}")?,
        }
        if *cycles == 0 {
            return Ok(());
        }
        if !self.exact_memory_order {
            writeln!(out, "  too many memory accesses to compare: distant ones keep their order")?;
        }
        self.write_operations(out)?;

        let path = self.critical_path.iter().map(|&place| &self.operations[place]);
        let path: Vec<_> = path.filter(|it| it.is_working).map(|it| it.name.as_str()).collect();
        writeln!(
            out,
            "  critical path of length {}: {}",
            self.critical_path_cycles,
            path.join(" -> ")
        )?;
        for UnitUse { unit, busy_cycles } in &self.units {
            let percent = 100 * u64::from(*busy_cycles) / u64::from(*cycles);
            writeln!(out, "  {unit}: busy {busy_cycles} of {cycles} ({percent}%)")?;
        }
        for ClockEdge { after_cycle, registers, bits } in &self.clock_edges {
            let (registers, bits) = (counted(registers, "register"), counted(bits, "bit"));
            writeln!(out, "  after cycle {after_cycle}: {registers}, {bits}")?;
        }
        Ok(())
    }
}
