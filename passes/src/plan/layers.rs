//! Tests that the planner's imports follow the table of layers, and form no circle.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxBuildHasher;
use syn::{Item, UseTree, Visibility};

/// Each path that a `use` names, below `prefix`.
fn paths(tree: &UseTree, prefix: &str) -> Vec<String> {
    match tree {
        UseTree::Path(it) if it.ident == "super" => paths(&it.tree, parent(prefix)),
        UseTree::Path(it) if it.ident == "crate" => paths(&it.tree, "crate"),
        UseTree::Path(it) => paths(&it.tree, &format!("{prefix}::{}", it.ident)),
        UseTree::Name(it) if it.ident != "self" => vec![format!("{prefix}::{}", it.ident)],
        UseTree::Group(it) => it.items.iter().flat_map(|item| paths(item, prefix)).collect(),
        _ => vec![prefix.to_owned()],
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |it| it.0)
}

#[derive(Default)]
struct Modules {
    imports: BTreeMap<String, Vec<String>>,
    /// What each re-exported name stands for.
    exports: BTreeMap<String, String>,
}

impl Modules {
    fn read(&mut self, place: &Path, module: &str) {
        let file = if place.is_dir() { place.join("mod.rs") } else { place.with_extension("rs") };
        let mut imports = Vec::new();
        for item in syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items {
            match item {
                Item::Mod(it) if it.attrs.iter().all(|it| !it.path().is_ident("cfg")) => {
                    self.read(&place.join(it.ident.to_string()), &format!("{module}::{}", it.ident))
                }
                Item::Use(it) if matches!(it.vis, Visibility::Public(_)) => {
                    let export = |to: String| (to.replacen(parent(&to), module, 1), to);
                    self.exports.extend(paths(&it.tree, module).into_iter().map(export));
                }
                Item::Use(it) => imports.extend(paths(&it.tree, module)),
                _ => {}
            }
        }
        self.imports.insert(module.to_owned(), imports);
    }

    /// The module that defines what `path` names.
    fn home<'a>(&'a self, path: &'a str) -> &'a str {
        match self.exports.get(path) {
            _ if self.imports.contains_key(path) => path,
            Some(path) => self.home(path),
            None if path.starts_with("crate::plan") => self.home(parent(path)),
            None => panic!("the planner imports {path}"),
        }
    }
}

#[test]
fn imports_lead_only_up_the_table() {
    let mut modules = Modules::default();
    modules.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/plan"), "crate::plan");
    let rows = include_str!("mod.rs").lines().filter_map(|it| it.strip_prefix("//! | [`"));
    let layers = Vec::from_iter(rows.filter_map(|row| row.split('`').next()));
    let layer = |module: &str| layers.iter().position(|it| module.split("::").nth(2) == Some(it));

    let mut graph = DiGraphMap::<&str, (), FxBuildHasher>::new();
    for (module, imports) in &modules.imports {
        for home in imports.iter().map(|path| modules.home(path)) {
            assert!(layer(home) <= layer(module), "{module} imports {home}");
            graph.add_edge(module, home, ());
        }
    }
    assert!(graph.edge_count() > 200);
    let circles = Vec::from_iter(kosaraju_scc(&graph).into_iter().filter(|it| it.len() > 1));
    assert!(circles.is_empty(), "{circles:?}");
}
