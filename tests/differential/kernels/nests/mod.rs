//! Writes random nests of loops, whose outer iterations may or may not be independent.
//!
//! A lane is an outer iteration, and `i` counts them; `j` counts a lane's trips. Each nest comes with
//! a function that measures what it may touch, by which `runner/nest.c` sizes its arrays. So any
//! index is in bounds, and the features below combine freely.

mod inner;
mod outer;
mod places;

use fastrand::Rng;

use super::Setting;
use super::traits::Trait;
use inner::Bounds;
use places::{Array, Layout};

const INTEGERS: [&str; 8] = ["u8", "u8", "i8", "u16", "i16", "u32", "i32", "u64"];

/// What a nest may have besides a plain inner loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Feature {
    /// The inner loop stores at each trip.
    Stores,
    /// Its state is an element of `out`.
    SumsInMemory,
    /// It reads `out` in place of `a`, or of `b`.
    InPlace,
    Substitutes,
    Triangular,
    /// The inner loop's bounds come from a table.
    Ragged,
    SecondLoop,
    ThirdLevel,
    Unrolled,
    /// The inner loop may end early, by its data.
    Breaks,
    /// It ends at a zero in `a`, and its count may promise more.
    SeeksZero,
    /// An index that is beyond `a` leaves the whole nest.
    ChecksBounds,
    /// A pointer walks along `a`.
    Walks,
    /// Indices into `a` wrap at 256.
    Ring,
    /// The inner counter passes the largest `unsigned`.
    Wraps,
    HeadStores,
    HeadSkips,
    /// A lane starts from what the one before left.
    Carries,
    /// The tail ends the nest, and the count of lanes may promise more.
    Leaves,
    FixedLanes,
    FixedTrips,
}

use Feature::*;

/// The commonest in real code are listed more than once.
const FEATURES: &[Feature] = &[
    Stores,
    Stores,
    Stores,
    SumsInMemory,
    InPlace,
    InPlace,
    Substitutes,
    Triangular,
    Triangular,
    Ragged,
    SecondLoop,
    ThirdLevel,
    Unrolled,
    Breaks,
    SeeksZero,
    ChecksBounds,
    Walks,
    Ring,
    Wraps,
    HeadStores,
    HeadSkips,
    Carries,
    Leaves,
    FixedLanes,
    FixedTrips,
];

/// Together, these would touch more than was measured, or would not make sense.
const CONFLICTS: [(Feature, &[Feature]); 7] = [
    (SeeksZero, &[Stores, InPlace, Substitutes, Triangular, Ragged, SecondLoop, ThirdLevel]),
    (SeeksZero, &[Unrolled, ChecksBounds, Ring]),
    (Triangular, &[Ragged, FixedLanes, FixedTrips]),
    (Walks, &[ChecksBounds, Ring, Wraps, ThirdLevel]),
    (Unrolled, &[Breaks, Wraps]),
    (Leaves, &[HeadSkips]),
    (InPlace, &[ChecksBounds]),
];

struct Nest {
    name: String,
    rng: Rng,
    features: Vec<Feature>,
    traits: Vec<Trait>,
    /// The types of its arithmetic, of its counters, and of each array's elements.
    work: &'static str,
    index: &'static str,
    elements: [&'static str; 3],
    bounds: Bounds,
    /// How the inner loops go through each array.
    layouts: [Layout; 3],
    /// The statements of the measuring function: for each lane, and for each trip.
    lane_touches: Vec<String>,
    trip_touches: Vec<String>,
}

/// The definition of a nest, and its row in the runner's table.
pub fn nest(name: String, rng: Rng, setting: Setting) -> (String, String) {
    let mut nest = Nest {
        name,
        rng,
        features: Vec::new(),
        traits: Vec::new(),
        work: "",
        index: "",
        elements: [""; 3],
        bounds: Bounds::FULL,
        layouts: [Layout::Shared; 3],
        lane_touches: Vec::new(),
        trip_touches: Vec::new(),
    };
    nest.choose_features();
    nest.choose_types(setting);
    nest.choose_bounds();
    nest.choose_layouts();
    (nest.definition(), nest.row())
}

impl Nest {
    /// Few nests with many features are overlapped, so most get one or two.
    fn choose_features(&mut self) {
        for _ in 0..self.pick(&[0, 1, 1, 1, 2, 2, 2, 3, 4]) {
            let new = self.pick(FEATURES);
            let conflicts = |(one, others): &(Feature, &[Feature])| {
                *one == new && others.iter().any(|&it| self.has(it))
                    || self.has(*one) && others.contains(&new)
            };
            if !CONFLICTS.iter().any(conflicts) {
                self.features.push(new);
            }
        }
    }

    fn choose_types(&mut self, setting: Setting) {
        // Only strict floats must keep their bits.
        let works = ["u32", "u32", "u64", "float", "float", "double", "double"];
        self.work = self.pick(if setting.freedoms.is_empty() { &works } else { &works[..3] });
        let work = self.work;
        self.elements = match (self.one_in(2), self.is_float()) {
            (true, _) => [work; 3],
            (false, true) => {
                [&["float", "float", "i16", "u8"][..], &["float", work], &["float", "double"]]
                    .map(|types| self.pick(types))
            }
            (false, false) => [(); 3].map(|()| self.pick(&INTEGERS)),
        };
        self.index = match self.pick(&["int", "int", "unsigned", "size_t", "long"]) {
            _ if self.has(Wraps) => "unsigned",
            _ if self.has(Walks) => "long",
            any => any,
        };
        self.traits.extend(["int", "long"].contains(&self.index).then_some(Trait::SignedPitches));
    }

    fn definition(&mut self) -> String {
        let (code, helper) = (self.outer_loop().join("\n  "), self.helper());
        // A store through a row's pointer is not based on the parameter.
        let is_restricted = self.one_in(4) && !self.layouts.contains(&Layout::Pointers);
        if !is_restricted && !self.has(SeeksZero) {
            self.traits.extend(self.may_share(Array::A).then_some(Trait::MayOverlap));
            self.traits.extend(self.may_share(Array::B).then_some(Trait::MayOverlapB));
        }
        let restrict = if is_restricted { "restrict " } else { "" };
        let lanes = if self.has(FixedLanes) { self.pick(&[2, 3, 4, 6, 8, 17, 64]) } else { 0 };
        let trips = if self.has(FixedTrips) { self.pick(&[9, 16, 33, 64, 100]) } else { 0 };
        let size = |fixed, field: &str| match fixed {
            0 => format!("shape->{field}"),
            _ => format!("{fixed}"),
        };
        let Self { name, work, index, elements: [a, b, out], .. } = &*self;
        let shape = format!("SHAPE({index}, {}, {})", size(lanes, "lanes"), size(trips, "trips"));
        let kinds = self.elements.map(kind).join(", ");
        let Bounds { first, end } = self.bounds;
        let levels = if self.has(ThirdLevel) { "DEEPEST" } else { "1" };
        let (each_lane, each_trip) = (self.lane_touches.join(" "), self.trip_touches.join(" "));
        format!(
            "\n{helper}KERNEL void {name}(void *pa, void *pb, void *{restrict}po, void *given, \
             void *restrict results, u64 *restrict words, long unused, long limit) {{\n  \
             UNFUSED typedef {work} W; {shape};\n  \
             {a} *a = pa; {b} *b = pb; {out} *out = po; W *r = results;\n  \
             {a} **a_rows = shape->a_rows; {out} **out_rows = shape->out_rows;\n  {code}\n}}\n\
             IN_HANDLER({name})\n\
             MEASURE(measure_{name}, {shape}, {levels}, {first}, {end}, {each_lane}, {each_trip})\n\
             static const struct Nest nest_{name} = {{measure_{name}, {lanes}, {trips}, {{{kinds}}}}};\n"
        )
    }

    /// Whether the rules of aliasing let `out` share bytes with `array`.
    fn may_share(&self, array: Array) -> bool {
        let types = [self.element(array), self.element(Array::Out)];
        // The bytes of a NaN differ between targets.
        types[0] == types[1] || types.contains(&"u8") && !self.is_float()
    }

    fn row(&self) -> String {
        let Self { name, work, elements: [a, b, out], .. } = self;
        let traits: String = self.traits.iter().map(|it| format!(" | {}", it.name())).collect();
        let arrays = format!("{{sizeof({a})}}, {{sizeof({b})}}, {{sizeof({out})}}");
        format!("  {{{name}, {}, {arrays}, 0{traits}, &nest_{name}}},\n", kind(work))
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn is_float(&self) -> bool {
        kind(self.work) != "INTEGERS"
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.u32(..items.len() as u32) as usize]
    }
}

fn kind(ty: &str) -> &'static str {
    match ty {
        "float" => "FLOATS",
        "double" => "DOUBLES",
        _ => "INTEGERS",
    }
}
