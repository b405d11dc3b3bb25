//! `dot-dfg`: writes each function's scheduled data-flow graph to a Graphviz file.

use std::fs;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::picture::{self, Panel};
use super::scheduled::Scheduled;
use super::{DATAPATH, Options};
use crate::ir::{self, Function, Numbering};
use crate::parameters::{Parameter, Parameters};
use crate::pass::{FunctionPass, Placement};
use crate::read::depth::Depths;
use crate::read::memory::Memory;
use crate::read::region;
use crate::report;

pub const NAME: &str = "dot-dfg";
pub const PARAMETERS: &[Parameter] = &[DATAPATH];

/// File systems allow 255 bytes in a name.
const LONGEST_STEM: usize = 200;

pub fn build(parameters: &Parameters, _: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(Dot { options: Options::new(parameters), numbering: Numbering::default() })
}

struct Dot {
    options: Options,
    numbering: Numbering,
}

impl FunctionPass for Dot {
    fn run(&self, function: &mut Function) {
        let names = self.numbering.names(function);
        let depths = Depths::new(function);
        let mut panels = FxHashMap::default();
        for (number, region) in region::regions(function).iter().enumerate() {
            let mut code = region.read(function);
            Memory::read(function, region, &depths, &mut code);
            Scheduled::each_block(function, &code, &self.options, |it| {
                panels.insert(it.body.block, Panel::draw(it, number, &names));
            });
        }
        let panels: Vec<_> = function.blocks().filter_map(|block| panels.remove(&block)).collect();
        let name = names.function(function);
        let path = file_name(&name);
        report::to_stderr(format!("Writing '{path}'...\n").as_bytes());
        if let Err(error) = fs::write(&path, picture::graph(&name, &panels)) {
            ir::fail(&format!("{NAME}: cannot write '{path}': {error}"));
        }
    }
}

/// A plain name in the current folder, different for each function. `function` is as IR spells
/// it, so that unnamed functions and names that are not UTF-8 stay apart.
fn file_name(function: &str) -> String {
    let mut stem = String::new();
    for byte in function.bytes().skip("@".len()) {
        if byte.is_ascii_alphanumeric() || b"_-.".contains(&byte) {
            stem.push(byte.into());
        } else {
            stem += &format!("%{byte:02X}");
        }
    }
    if stem.len() > LONGEST_STEM {
        stem = format!("{}+{:016x}", &stem[..LONGEST_STEM], FxBuildHasher.hash_one(function));
    }
    format!("dfg.{stem}.dot")
}
