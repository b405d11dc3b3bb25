//! Where every state is used, each iteration first sums a window of the last `K` inputs:
//! `w = b`, then `w += A^n * w[-n]` for `n = 1, 2, 4, ...`, then `state = M * state[-K] + w`.

use super::block::Block;
use super::lanes::Lanes;

/// Makes the template read its states so. The last of them is then simply the last value fed.
pub fn rewrite(block: &mut Block, lanes: &Lanes) {
    let (algebra, program) = (lanes.system.algebra, &mut block.template.program);
    // Each input now reaches several states by itself.
    let frozen: Vec<_> = lanes.inputs.iter().map(|&id| program.freeze(id)).collect();
    let mut window: Vec<_> = frozen.iter().map(|&id| algebra.reduce(program, id)).collect();
    for reach in (0..block.iterations.ilog2()).map(|exponent| 1 << exponent) {
        let earlier = lanes.delays(block);
        earlier.iter().zip(&window).for_each(|(&phi, &from)| block.feed(phi, from, reach));
        window = algebra.apply(&mut block.template.program, lanes.power(reach), &earlier, &window);
    }
    let states = lanes.delays(block);
    let next = lanes.recur(block, &states, &window);
    lanes.provide_next(block, &next);
}
