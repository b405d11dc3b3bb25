//! Reads the SVG that Graphviz writes, and keeps what belongs on the page.

use std::ops::Range;

use anyhow::{Context, Result};
use roxmltree::{Document, Node, ParsingOptions};

/// Graphviz's drawing, ready to be set in another.
pub struct Picture {
    pub width: f64,
    pub height: f64,
    pub markup: String,
    /// The height of each clock edge.
    pub clocks: Vec<f64>,
}

impl Picture {
    pub fn read(svg: &str) -> Result<Self> {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(svg, options);
        let picture =
            document.ok().and_then(|document| Self::from_root(svg, document.root_element()));
        picture.context("cannot understand the SVG that Graphviz wrote")
    }

    fn from_root(svg: &str, root: Node) -> Option<Self> {
        let graph = root.first_element_child()?;
        let [.., width, height] = numbers(root.attribute("viewBox")?)[..] else { return None };
        let shift = *numbers(graph.attribute("transform")?).last()?;

        // Graphviz's own names for things would show as tooltips, and clash between pictures.
        let mut cuts: Vec<Range<usize>> = Vec::new();
        let mut clocks = Vec::new();
        for node in graph.descendants() {
            let is_title = node.has_tag_name("text") && node.parent() == Some(graph);
            if node.attribute("class").is_some_and(|class| class.split(' ').any(|it| it == "clock"))
            {
                let centre = node.descendants().find_map(|it| it.attribute("cy"))?;
                clocks.push(shift + centre.parse::<f64>().ok()?);
                cuts.push(node.range());
            } else if is_title || node.is_comment() || node.has_tag_name("title") {
                cuts.push(node.range());
            } else {
                cuts.extend(node.attribute_node("id").map(|id| id.range()));
            }
        }
        let (mut kept, mut from) = (String::new(), graph.range().start);
        for cut in cuts {
            kept += svg.get(from..cut.start).unwrap_or_default();
            from = from.max(cut.end);
        }
        kept += &svg[from..graph.range().end];
        let markup = kept.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        Some(Self { width, height, markup, clocks })
    }
}

fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect()
}
