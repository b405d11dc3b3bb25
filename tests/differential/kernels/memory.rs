//! How a kernel lays out its arrays, and reads and writes them.

use super::hidden::Hidden;
use super::traits::Trait;
use super::{Kernel, types};

impl Kernel {
    pub fn choose_layout(&mut self) {
        if self.has(Trait::Textbook) {
            (self.stride, self.out_stride) = (1, 1);
            return;
        }
        self.stride = self.pick(&[1, 1, 1, 1, 1, 2, 2, 3, 4]);
        self.out_stride = self.pick(&[1, 1, 1, 1, 1, 1, 2, 0]);
        self.descends = self.one_in(5);
        self.is_in_memory = self.one_in(if self.out_stride == 0 { 2 } else { 12 });
        self.slides = self.is_vector() && self.one_in(3);
        if self.out_stride > 0 && self.one_in(if self.is_vector() { 3 } else { 6 }) {
            self.history = self.pick(&[1, 1, 2, 2, 3, 4, 8]);
        }
        // The same bytes are written as a float too, and read back as bytes.
        let float = match self.arrays[2] {
            "u32" | "i32" => "float",
            "u64" | "i64" => "double",
            _ => return,
        };
        if self.history > 0 && self.one_in(3) {
            self.arrays[1] = float;
            self.traits.insert(Trait::WritesB);
        }
    }

    /// The type that an array of `ty` is declared with.
    pub fn element_type(&self, ty: &str) -> String {
        match self.is_vector() {
            true => format!("Bytes{}", types::vector_bytes(ty) / if self.slides { 2 } else { 1 }),
            false => ty.to_owned(),
        }
    }

    /// An element of an array, which can be assigned.
    pub fn at(&self, array: &str, index: impl ToString) -> String {
        let element = format!("{array}[{}]", index.to_string());
        if self.is_vector() { format!("(*({} *)&{element})", self.work) } else { element }
    }

    /// An element of `a`, in the working type.
    pub fn element(&mut self, offset: u32) -> String {
        self.reach = self.reach.max(offset);
        self.cast(&self.at("a", format!("{} * i + {offset}", self.spelled_stride())))
    }

    /// The element of `out` that was written `back` elements ago.
    pub fn output(&self, back: u32) -> String {
        let is_hidden = self.hidden == Some(Hidden::Bounds);
        self.at(if is_hidden { "(*base)" } else { "out" }, self.output_index(back))
    }

    fn output_index(&self, back: u32) -> String {
        let offset = if self.descends { back } else { self.history - back };
        let is_hidden = self.hidden == Some(Hidden::Distance) && offset == self.history;
        let offset = if is_hidden { "number".to_owned() } else { offset.to_string() };
        format!("{} * i + {offset}", self.out_stride)
    }

    /// A recurrence through memory.
    pub fn filter(&mut self) -> Vec<String> {
        if self.is_word() && !self.has(Trait::WritesB) && self.one_in(8) {
            return vec![self.inlined_filter()];
        }
        if self.hidden == Some(Hidden::Order) {
            return self.filter_of_hidden_order();
        }
        let mut terms = vec![self.input(0)];
        for back in 1..=self.history {
            if back == self.history || self.hidden != Some(Hidden::Distance) && !self.one_in(4) {
                let reader = if self.has(Trait::WritesB) { "BYTES_OF" } else { "" };
                let earlier = self.cast(&format!("{reader}({})", self.output(back)));
                terms.push(self.scaled(&earlier, self.history));
            }
        }
        let sum = self.sum(terms);
        let shift = if !self.is_float() && self.one_in(4) { " >> 2" } else { "" };
        let mut statements = vec![format!("{} = ({sum}){shift};", self.output(0))];
        if self.has(Trait::WritesB) {
            // The second store may overwrite every result of the first.
            statements.push(format!("words[HASH] = {};", self.output(0)));
            statements.push(format!("b[{}] = (u8){};", self.output_index(0), self.element(0)));
        }
        statements
    }

    /// A filter whose step is a function. Its `restrict` holds only within one iteration.
    fn inlined_filter(&mut self) -> String {
        let (name, work, out) = (format!("step_{}", self.name), self.work, self.arrays[2]);
        self.helpers += &format!(
            "INLINE void {name}({out} *restrict to, {out} *restrict from, {work} k, {work} x) \
             {{\n  *to = ({work})*from * k + x;\n}}\n"
        );
        let (to, from) = (self.output(0), self.output(self.history));
        format!("{name}(&{to}, &{from}, {}, {});", self.invariant(), self.input(0))
    }

    /// How `a`, `b` and `out` are described to the runner. Each ends with the last element that the
    /// loop can touch.
    pub fn shapes(&self) -> [String; 3] {
        let a = (self.stride, i64::from(self.reach) + 1 - i64::from(self.stride));
        let out = (self.out_stride, i64::from(self.history) + i64::from(self.out_stride == 0));
        let b = match () {
            _ if self.has(Trait::WritesB) => out,
            _ if self.has(Trait::Textbook) => (0, 0),
            _ => (1, 0),
        };
        [(0, a), (1, b), (2, out)].map(|(array, (stride, extra))| {
            let ty = self.element_type(self.arrays[array]);
            format!("{{sizeof({ty}), {stride}, {}}}", extra + i64::from(self.slides))
        })
    }
}
