//! Looks for two accesses that meet where a group's guards said that none would.

use super::original::Lane;
use crate::plan::Fault;
use crate::plan::check::rules::require;
use crate::plan::problem::trace::{Rivals, Trace};

/// `watched` gives, for some stores, the first address that spoils the group and how many do.
pub fn check(
    trace: &Trace,
    lanes: &[Lane],
    watched: &[(usize, (u128, u128))],
) -> Result<(), Fault> {
    let touches = |place: usize| {
        let of_lane = |(number, lane): (usize, &Lane)| {
            Some(Vec::from_iter(lane.touched[place].as_ref()?.iter().map(|&it| (it, number))))
        };
        let mut all = lanes.iter().enumerate().map(of_lane).collect::<Option<Vec<_>>>()?.concat();
        all.sort_unstable();
        all.dedup();
        Some(all)
    };
    let touches = Vec::from_iter((0..trace.accesses.len()).map(touches));
    for &Rivals { places: [a, b], is_ordered } in &trace.rivals {
        let [size, other_size] = [a, b].map(|it| trace.accesses[it].size as u128);
        for &(address, lane) in touches[a].as_ref().ok_or(Fault::Guard)? {
            // The second access meets the first if it starts among these.
            let (low, end) = (address.saturating_sub(other_size - 1), address + size);
            let is_safe = match &touches[b] {
                Some(others) => {
                    let near = others[others.partition_point(|it| it.0 < low)..].iter();
                    near.take_while(|it| it.0 < end).all(|it| is_ordered && it.1 == lane)
                }
                None => watched.iter().any(|&(store, (start, length))| {
                    store == b && start <= low && end <= start + length
                }),
            };
            require(is_safe, Fault::Guard)?;
        }
    }
    Ok(())
}
