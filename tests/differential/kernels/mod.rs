//! Writes random C loops over arrays, for `runner.c` to call.
//!
//! Every kernel is well defined: integers are computed in unsigned types, or else are too small to
//! overflow, and floats grow fast only where overlapping arrays feed them back.

mod steps;

use fastrand::Rng;

const PRELUDE: &str = r#"#include "runner.h"
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef int8_t i8; typedef int16_t i16; typedef int32_t i32; typedef int64_t i64;
typedef unsigned __int128 u128;
typedef unsigned _BitInt(5) u5; typedef unsigned _BitInt(24) u24; typedef _BitInt(13) i13;
typedef unsigned _BitInt(48) u48; typedef unsigned _BitInt(100) u100;
#define VECTOR(name, lane, bytes) typedef lane name __attribute__((vector_size(bytes), aligned(4)))
VECTOR(u8x16, u8, 16); VECTOR(u16x8, u16, 16); VECTOR(u32x4, u32, 16); VECTOR(u64x2, u64, 16);
VECTOR(floatx4, float, 16); VECTOR(doublex2, double, 16); VECTOR(u32x2, u32, 8);
"#;

const ELEMENTS: [&str; 10] = ["u8", "u8", "i8", "u16", "i16", "u32", "u32", "i32", "u64", "i64"];
const ODD_STATES: [&str; 7] = ["u5", "i13", "u24", "u48", "u100", "u128", "_Bool"];

/// A file of `count` kernels, `f0` and up.
pub fn program(rng: &mut Rng, count: usize) -> String {
    let (mut text, mut table) = (PRELUDE.to_owned(), String::new());
    for index in 0..count {
        let (definition, row) = Kernel::new(rng.fork()).write(&format!("f{index}"));
        text += &definition;
        table += &row;
    }
    text + &format!(
        "\nconst struct Kernel kernels[] = {{\n{table}}};\nconst int kernel_count = {count};\n"
    )
}

struct Kernel {
    rng: Rng,
    /// The type that arithmetic is done in.
    work: &'static str,
    /// The types of `a`, `b` and `out`, and of each state variable.
    arrays: [&'static str; 3],
    states: Vec<&'static str>,
    /// How many elements of `a` and of `out` an iteration passes over.
    stride: u32,
    out_stride: u32,
    descends: bool,
    /// How far past an iteration's first element it reads `a`, and how far back it reads `out`.
    reach: u32,
    history: u32,
    /// Whether the first state variable lives behind a pointer.
    is_in_memory: bool,
}

impl Kernel {
    fn new(mut rng: Rng) -> Self {
        let mut pick = |names: &[&'static str]| names[rng.u32(..names.len() as u32) as usize];
        let work = pick(&[
            "u32", "u32", "u32", "u32", "u32", "u64", "u64", "u64", "odd", "float", "float",
            "double", "double", "vector",
        ]);
        let work = match work {
            "odd" => pick(&["u24", "u48", "u100", "u128"]),
            "vector" => pick(&["u8x16", "u16x8", "u32x4", "u32x2", "u64x2", "floatx4", "doublex2"]),
            _ => work,
        };
        let mut kernel = Self {
            rng,
            work,
            arrays: [work; 3],
            states: Vec::new(),
            stride: 1,
            out_stride: 1,
            descends: false,
            reach: 0,
            history: 0,
            is_in_memory: false,
        };
        let is_word = kernel.is_word();
        if is_word {
            let [a, b, out] = [(); 3].map(|()| kernel.pick(&ELEMENTS));
            kernel.arrays = [a, b, if kernel.one_in(2) { a } else { out }];
        }
        let state = match kernel.below(8) {
            0 | 1 if is_word => kernel.pick(&ELEMENTS),
            2 if is_word => kernel.pick(&ODD_STATES),
            0 if work == "float" => "double",
            0 if work == "double" => "long double",
            _ => work,
        };
        for _ in 0..kernel.pick(&[1, 1, 1, 1, 2, 2, 2, 3, 4]) {
            let differs = is_word && kernel.one_in(8);
            let ty = if differs { kernel.pick(&ELEMENTS) } else { state };
            kernel.states.push(ty);
        }
        kernel.stride = kernel.pick(&[1, 1, 1, 1, 1, 2, 2, 3, 4]);
        kernel.out_stride = kernel.pick(&[1, 1, 1, 1, 2]);
        kernel.descends = kernel.one_in(5);
        kernel.is_in_memory = kernel.one_in(10);
        kernel
    }

    /// Its definition, and its row in the runner's table.
    fn write(mut self, name: &str) -> (String, String) {
        let (work, [a, b, out], stride) = (self.work, self.arrays, self.stride);
        let mut body = self.iteration();
        let seeks_zero = !self.is_vector() && self.one_in(6);
        if seeks_zero {
            let place = if self.one_in(3) { body.len() } else { 0 };
            body.insert(place, format!("if (a[{stride} * i] == 0) break;"));
        }
        if self.is_word() && self.one_in(12) {
            let place = self.below(body.len() as u32 + 1) as usize;
            let exit = format!("if ((u8){} == 77 || i == 333) break;", self.state(0));
            body.insert(place, exit);
        }
        let heading = self.heading(seeks_zero);

        let is_restricted = self.one_in(3);
        let restrict = if is_restricted { "restrict " } else { "" };
        let may_overlap = !is_restricted && !seeks_zero && (a == out || a == "u8");
        let mut lines = vec![
            format!("{a} *a = pa; {b} *b = pb; {out} *out = po; {work} *k = given;"),
            format!("{work} k0 = k[0], k1 = k[1];"),
        ];
        if self.is_float() && self.one_in(12) {
            lines.insert(0, "#pragma clang fp reassociate(off)".to_owned());
        }
        // A result for each state, in a type that has no padding.
        let result = if self.is_word() { "u64" } else { work };
        lines.push(format!("{result} *r = results;"));
        let mut ending = Vec::new();
        for (index, ty) in self.states.clone().into_iter().enumerate() {
            let start = if self.one_in(3) { self.pick(&["0", "1"]) } else { "r[4]" };
            lines.push(format!("{ty} s{index} = ({work}){{0}} + {start};"));
            if index == 0 || !self.one_in(4) {
                ending.push(format!("r[{index}] = {};", self.state(index)));
            }
            if ty == "u128" || ty == "u100" {
                ending.push(format!("r[{}] = s{index} >> 64;", 8 + index));
            }
        }
        lines.push(format!("{heading} {{\n    {}\n  }}", body.join("\n    ")));
        lines.extend(ending);
        let definition = format!(
            "\nvoid {name}(void *pa, void *pb, void *{restrict}po, void *given, \
             void *{restrict}results, long n, long limit) {{\n  {}\n}}\n",
            lines.join("\n  ")
        );

        let kind = match work {
            "float" | "floatx4" => "FLOATS",
            "double" | "doublex2" => "DOUBLES",
            _ => "INTEGERS",
        };
        // The arrays end with the last element that the loop can touch.
        let extra = i64::from(self.reach) + 1 - i64::from(stride);
        let direction = i32::from(seeks_zero) * if self.descends { -1 } else { 1 };
        let row = format!(
            "  {{{name}, {kind}, {{sizeof({a}), {stride}, {extra}}}, {{sizeof({b}), 1, 0}}, \
             {{sizeof({out}), {}, {}}}, {}, {direction}}},\n",
            self.out_stride,
            self.history,
            u8::from(may_overlap),
        );
        (definition, row)
    }

    /// A loop of `i` over `0..n`, in one of its spellings.
    fn heading(&mut self, seeks_zero: bool) -> String {
        let index = self.pick(&["long", "long", "int", "unsigned", "unsigned long"]);
        match (self.descends, self.below(12)) {
            (true, 0..6) => format!("for ({index} i = n; i-- > 0;)"),
            (true, _) => "for (long i = n - 1; i >= 0; i--)".to_owned(),
            (_, 0..8) if seeks_zero => format!("for ({index} i = 0; i < limit; i++)"),
            (_, 0) => {
                let count = self.pick(&[8, 33, 64, 100, 128, 255, 256]);
                format!("if (n >= {count}) for ({index} i = 0; i < {count}; i++)")
            }
            (_, 1) => "for (u8 i = 0; i != (u8)n; i++)".to_owned(),
            (_, 2) => format!("for ({index} i = 0; i < n && i < limit - 3; i++)"),
            (_, 3) => format!(
                "for (long i = 0, left = n; left--; a += {}, b++, out += {})",
                self.stride, self.out_stride
            ),
            _ => format!("for ({index} i = 0; i < n; i++)"),
        }
    }

    fn is_float(&self) -> bool {
        self.work.starts_with(['f', 'd'])
    }

    fn is_vector(&self) -> bool {
        self.work.contains('x')
    }

    /// Whether it works on scalar integers.
    fn is_word(&self) -> bool {
        !self.is_float() && !self.is_vector()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.rng.u32(..bound)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }
}
