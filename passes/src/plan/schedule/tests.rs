//! Holds the scheduler to brute force on small problems, and to known answers on large ones.

use enum_map::{Enum, EnumMap};
use fastrand::Rng;

use super::bound::Windows;
use super::check::{Fault, check};
use super::problem::Task;
use super::*;
use crate::plan::Graph;

const AMPLE: Budget = Budget::millions(100);

fn task(kind: Kind, after: impl IntoIterator<Item = (usize, Link)>) -> Task {
    Task { node: Graph::default().next_id(), kind, after: after.into_iter().collect() }
}

fn delay(cycles: &str) -> Delay {
    cycles.parse().expect("a delay")
}

fn random_datapath(random: &mut Rng) -> Datapath {
    let delays = ["0", "0.3", "0.5", "0.7", "1", "1", "1.5", "2", "2", "3"];
    Datapath {
        units: EnumMap::from_fn(|_| [Some(1), Some(1), Some(2), None][random.usize(..4)]),
        pipelined: EnumMap::from_fn(|_| random.u8(..4) == 0),
        delays: EnumMap::from_fn(|kind| match kind {
            Kind::Free => Delay(0),
            _ => delay(delays[random.usize(..delays.len())]),
        }),
    }
}

/// Tasks of a few kinds, so that they compete.
fn random_tasks(random: &mut Rng, count: usize) -> Vec<Task> {
    let kinds = [(); 3].map(|()| Kind::from_usize(random.usize(..Kind::LENGTH)));
    let mut tasks: Vec<Task> = Vec::new();
    for place in 0..count {
        let kind = kinds[random.usize(..kinds.len())];
        let links = (0..random.usize(..=place.min(2))).map(|_| {
            let earlier = random.usize(..place);
            let has_effects = kind != Kind::Free && tasks[earlier].kind != Kind::Free;
            (earlier, if has_effects && random.u8(..5) == 0 { Link::Order } else { Link::Value })
        });
        tasks.push(task(kind, links));
    }
    tasks
}

/// Whether the tasks after those in `placed`, which holds first cycles and ending ticks, can end
/// within `cycles`. It tries every cycle for each.
fn fits(problem: &Problem, cycles: u32, placed: &mut Vec<(u32, u32)>) -> bool {
    let Problem { datapath, tasks } = problem;
    let Some(task) = tasks.get(placed.len()) else { return true };
    let span = datapath.span(task.kind);
    let cycles_allowed = if task.kind == Kind::Free { cycles.max(1) } else { cycles };
    (0..(cycles_allowed + 1).saturating_sub(span)).any(|cycle| {
        let is_in_order = task.after.iter().all(|&(earlier, link)| {
            let next = placed[earlier].0 + datapath.span(tasks[earlier].kind);
            cycle + u32::from(link == Link::Value) >= next
        });
        let ends = task.after.iter().map(|&(earlier, _)| placed[earlier].1);
        let end = ends.fold(cycle * Delay::CYCLE, u32::max) + datapath.delays[task.kind].0;
        let has_room = |now: u32| {
            let rivals = placed.iter().zip(tasks).filter(|&(&(from, _), other)| {
                other.kind.resource() == task.kind.resource()
                    && (from..from + datapath.hold(other.kind)).contains(&now)
            });
            let units = task.kind.resource().and_then(|resource| datapath.units[resource]);
            units.is_none_or(|units| rivals.count() < units as usize)
        };
        if !is_in_order
            || end > (cycle + span) * Delay::CYCLE
            || !(cycle..cycle + datapath.hold(task.kind)).all(has_room)
        {
            return false;
        }
        placed.push((cycle, end));
        let found = fits(problem, cycles, placed);
        placed.pop();
        found
    })
}

fn for_small_problems(test: impl Fn(&Problem, u32, u64)) {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let (datapath, count) = (random_datapath(&mut random), random.usize(..=7));
        let problem = Problem { datapath: &datapath, tasks: random_tasks(&mut random, count) };
        let optimum = (0..).find(|&cycles| fits(&problem, cycles, &mut Vec::new()));
        test(&problem, optimum.expect("some length fits"), seed);
    }
}

#[test]
fn matches_brute_force() {
    for_small_problems(|problem, optimum, seed| {
        let schedule = shortest(problem, AMPLE);
        assert_eq!((schedule.cycles, schedule.lower_bound), (optimum, optimum), "seed {seed}");

        let analysis = Analysis::new(problem, &schedule, |_| false);
        for (task, start) in schedule.starts.iter().enumerate() {
            let window = analysis.asap[task]..=analysis.alap[task];
            assert!(window.contains(&start.cycle), "seed {seed}, task {task}");
        }

        let hasty = shortest(problem, Budget(0));
        assert!((hasty.lower_bound..=hasty.cycles).contains(&optimum), "seed {seed}");
    });
}

/// Windows from the dependences alone.
fn plain_windows(network: &Network) -> Windows {
    let (heads, tails) = (network.earliest(|_, _| 0), network.reversed().earliest(|_, _| 0));
    Windows { lower_bound: network.length(&heads), heads, tails }
}

/// The bounds and the list scheduler settle most small problems, so here the solver gets no help.
#[test]
fn the_solver_alone_matches_brute_force() {
    for_small_problems(|problem, optimum, seed| {
        let network = Network::new(problem);
        let windows = plain_windows(&network);
        let mut starts = network.earliest(|task, _| 3 * task as u32);
        let lower_bound = exact::improve(&network, &windows, &mut starts, &mut { AMPLE });
        let cycles = network.length(&starts);
        assert_eq!((cycles, lower_bound), (optimum, optimum), "seed {seed}");
        let schedule = Schedule { units: network.bind(&starts), starts, cycles, lower_bound };
        assert_eq!(check(problem, &schedule), Ok(()), "seed {seed}");
    });
}

/// Too large for brute force, but large enough for the bounds on each task to matter.
#[test]
fn bounds_agree_with_the_solver_alone() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let datapath = random_datapath(&mut random);
        let problem = Problem { datapath: &datapath, tasks: random_tasks(&mut random, 13) };
        let schedule = shortest(&problem, AMPLE);
        let network = Network::new(&problem);
        let mut starts = schedule.starts.clone();
        let windows = plain_windows(&network);
        exact::improve(&network, &windows, &mut starts, &mut Budget::millions(1));
        assert!(network.length(&starts) >= schedule.lower_bound, "seed {seed}");
    }
}

/// Fills every unit in every cycle and then draws dependences that this schedule keeps, so no
/// schedule is shorter and few are as short.
fn planted(random: &mut Rng, datapath: &Datapath, cycles: u32) -> Vec<Task> {
    let (mut tasks, mut ends) = (Vec::new(), Vec::new());
    for cycle in 0..cycles {
        let recent = |task: &usize| (cycle.saturating_sub(2)..=cycle).contains(&ends[*task]);
        let ready: Vec<_> = (0..tasks.len()).filter(recent).collect();
        for kind in [Kind::Add, Kind::Multiply] {
            let units = kind.resource().and_then(|it| datapath.units[it]).expect("a limit");
            for _ in (0..units).filter(|_| cycle % datapath.span(kind) == 0) {
                let operands = (0..2).filter_map(|_| random.choice(&ready));
                tasks.push(task(kind, operands.map(|&operand| (operand, Link::Value))));
                ends.push(cycle + datapath.span(kind));
            }
        }
    }
    tasks
}

#[test]
fn finds_planted_optima_that_list_scheduling_misses() {
    let mut datapath = Datapath::default();
    datapath.units[Resource::Adder] = Some(3);
    datapath.units[Resource::Multiplier] = Some(4);
    let mut missed = 0;
    for seed in 0..4 {
        let tasks = planted(&mut Rng::with_seed(seed), &datapath, 24);
        let problem = Problem { datapath: &datapath, tasks };
        let schedule = shortest(&problem, AMPLE);
        assert_eq!((problem.tasks.len(), schedule.cycles), (120, 24), "seed {seed}");
        assert_eq!(schedule, shortest(&problem, AMPLE), "seed {seed}");
        missed += u32::from(shortest(&problem, Budget(0)).cycles > 24);
    }
    assert!(missed > 0);
}

#[test]
fn the_check_finds_each_fault() {
    let mut datapath = Datapath::default();
    datapath.units[Resource::Multiplier] = Some(1);
    datapath.delays[Kind::Add] = delay("0.5");
    let tasks = vec![
        task(Kind::Multiply, []),
        task(Kind::Multiply, []),
        task(Kind::Add, [(1, Link::Value)]),
        task(Kind::Add, [(2, Link::Value)]),
        task(Kind::Store, [(3, Link::Order)]),
    ];
    let problem = Problem { datapath: &datapath, tasks };
    let at = |cycle, offset| Moment { cycle, offset: delay(offset).0 };
    let valid = Schedule {
        starts: vec![at(0, "0"), at(2, "0"), at(4, "0"), at(4, "0.5"), at(5, "0")],
        units: [0, 0, 0, 1, 0].map(Some).into(),
        cycles: 6,
        lower_bound: 4,
    };
    let verdict = |change: &dyn Fn(&mut Schedule)| {
        let mut schedule = valid.clone();
        change(&mut schedule);
        check(&problem, &schedule)
    };
    assert_eq!(verdict(&|_| ()), Ok(()));
    assert_eq!(verdict(&|it| it.starts[3] = at(4, "0.6")), Err(Fault::Straddles(3)));
    assert_eq!(verdict(&|it| it.starts[3] = at(4, "0.4")), Err(Fault::StartsTooSoon(3)));
    assert_eq!(verdict(&|it| it.starts[4] = at(4, "1")), Err(Fault::StartsTooSoon(4)));
    assert_eq!(verdict(&|it| it.starts[0] = at(1, "0")), Err(Fault::SharesUnit(1)));
    assert_eq!(verdict(&|it| it.units[3] = Some(0)), Err(Fault::SharesUnit(3)));
    assert_eq!(verdict(&|it| it.units[1] = Some(1)), Err(Fault::HasNoUnit(1)));
    assert_eq!(verdict(&|it| it.cycles = 5), Err(Fault::WrongLength));
    assert_eq!(verdict(&|it| it.lower_bound = 7), Err(Fault::WrongLength));
}
