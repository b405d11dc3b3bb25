//! The integer kernels of `benches/kernels` in Rust's idioms, and one published crate. Each output
//! is eight elements longer than its input.

#[inline(never)]
pub fn hash31_fold(input: &[u8], output: &mut [u32]) {
    output[0] = input.iter().fold(0, |h: u32, &c| h.wrapping_mul(31).wrapping_add(c.into()));
}

/// The count is not the input's length, so the bounds check stays.
#[inline(never)]
#[expect(clippy::needless_range_loop)]
pub fn hash31_indexed(input: &[u8], output: &mut [u32]) {
    let mut h = 0u32;
    for i in 0..output.len() - 8 {
        h = h.wrapping_mul(31).wrapping_add(input[i].into());
    }
    output[0] = h;
}

#[inline(never)]
pub fn hash_take_while(input: &[u32], output: &mut [u32]) {
    let words = input.iter().take_while(|&&word| word != 0);
    output[0] = words.fold(7, |h: u32, &word| h.wrapping_mul(65599).wrapping_add(word));
}

#[inline(never)]
pub fn polynomial_rfold(input: &[u32], output: &mut [u32]) {
    let Some((&x, coefficients)) = input.split_first() else { return };
    output[0] = coefficients.iter().rfold(0, |p: u32, &c| p.wrapping_mul(x).wrapping_add(c));
}

#[inline(never)]
pub fn fletcher_fold(input: &[u8], output: &mut [u32]) {
    let (a, b) = input.iter().fold((1u32, 0u32), |(a, b), &c| {
        let a = a.wrapping_add(c.into());
        (a, b.wrapping_add(a))
    });
    output[0] = (b % 65521) << 16 | (a % 65521);
}

#[inline(never)]
pub fn adler_modulo_for(input: &[u8], output: &mut [u32]) {
    let (mut a, mut b) = (1, 0);
    for &c in input {
        a = (a + u32::from(c)) % 65521;
        b = (b + a) % 65521;
    }
    output[0] = b << 16 | a;
}

#[inline(never)]
pub fn prefix_sum_scan(input: &[u32], output: &mut [u32]) {
    let sums = input.iter().scan(0u32, |sum, &x| {
        *sum = sum.wrapping_add(x);
        Some(*sum)
    });
    output.iter_mut().zip(sums).for_each(|(slot, sum)| *slot = sum);
}

#[inline(never)]
pub fn prefix_sum_indexed(input: &[u32], output: &mut [u32]) {
    let mut sum = 0u32;
    for i in 0..input.len() {
        sum = sum.wrapping_add(input[i]);
        output[i] = sum;
    }
}

#[inline(never)]
pub fn running_max_scan(input: &[i32], output: &mut [i32]) {
    let maxima = input.iter().scan(i32::MIN, |most, &x| {
        *most = x.max(*most);
        Some(*most)
    });
    for (slot, most) in output.iter_mut().zip(maxima) {
        *slot = most;
    }
}

#[inline(never)]
pub fn lcg_fill_with(input: &[u32], output: &mut [u32]) {
    let mut state = input.first().copied().unwrap_or(1);
    output.fill_with(|| {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        state
    });
}

#[inline(never)]
pub fn lpc8_indexed(input: &[i32], output: &mut [i32]) {
    let Some(coefficients) = input.first_chunk::<8>() else { return };
    for (i, &residual) in input.iter().enumerate() {
        let products = coefficients.iter().zip(&output[i..i + 8]).map(|(c, x)| c.wrapping_mul(*x));
        output[i + 8] = residual.wrapping_add(products.fold(0, i32::wrapping_add) >> 12);
    }
}

#[inline(never)]
pub fn crate_adler32(input: &[u8], output: &mut [u32]) {
    output[0] = adler32::RollingAdler32::from_buffer(input).hash();
}
