//! Rewrites the Graphviz files of `-view-isel-dags` and its like as the lines of a dump.
//!
//! LLVM writes one statement to a line. A node's line becomes its definition, and so keeps its number:
//!
//! ```text
//! Node0x10 [shape=record,label="{{<s0>0|<s1>1}|shl|t4|{<d0>i32}}"];      t4: i32 = shl t2, t3
//! Node0x10:s0 -> Node0x20:d0;
//! ```

use rustc_hash::FxHashMap;

use super::lexer::id_length;

/// A graph's title names the phase that comes next, and a dump's heading the one that has ended.
const HEADINGS: &[(&str, &str)] = &[
    ("dag-combine1", "Initial"),
    ("legalize-types", "Optimized lowered"),
    ("dag-combine-lt", "Type-legalized"),
    ("dag-combine2", "Legalized"),
    ("isel", "Optimized legalized"),
    ("scheduler", "Selected"),
];

struct DotNode {
    line: usize,
    id: String,
    types: String,
    operation: String,
    operands: Vec<String>,
}

/// The text with each DAG in Graphviz's language rewritten, if it has any. The rest is left as it is.
pub fn as_dump(text: &str) -> Option<String> {
    if !text.contains("digraph") || !text.contains("|{<d0>") {
        return None;
    }
    let source: Vec<&str> = text.lines().collect();
    let mut lines: Vec<String> = source.iter().map(|line| (*line).to_owned()).collect();
    let mut start = None;
    for (index, line) in source.iter().enumerate() {
        if line.contains("digraph ") {
            start = Some(index);
        }
        let is_end = line.trim_end().ends_with('}') || index + 1 == source.len();
        if let Some(start) = start.take_if(|_| is_end) {
            rewrite_graph(&source[start..=index], &mut lines[start..=index]);
        }
    }
    Some(lines.join("\n"))
}

fn rewrite_graph(source: &[&str], lines: &mut [String]) {
    let mut nodes: FxHashMap<&str, DotNode> = FxHashMap::default();
    for (index, line) in source.iter().enumerate() {
        nodes.extend(read_node(line, index));
    }
    if nodes.is_empty() {
        return;
    }
    for (index, line) in source.iter().enumerate() {
        let is_styling =
            ["rankdir=", "label=\"", "\"GraphRoot\"", "Node0x0 ->"].iter().any(|words| line.contains(words));
        if let Some((user, used, result)) = read_edge(line).filter(|(user, ..)| nodes.contains_key(user)) {
            // A node that was cut from the file is known only by its address.
            let id = nodes.get(used).map_or(used, |node| &node.id);
            let operand = if result == "0" { id.to_owned() } else { format!("{id}:{result}") };
            nodes.get_mut(user).expect("it was looked up").operands.push(operand);
            lines[index].clear();
        } else if (is_styling && !line.contains("shape=")) || line.trim() == "}" {
            lines[index].clear();
        }
    }
    lines[0] = heading(source[0], nodes.len());
    for DotNode { line, id, types, operation, operands } in nodes.into_values() {
        lines[line] = format!("{id}: {types} = {operation} {}", operands.join(", "));
    }
}

/// From `digraph "isel input for main:entry" {`.
fn heading(line: &str, count: usize) -> String {
    let title = line.split('"').nth(1).unwrap_or_default();
    let (next_phase, place) = title.split_once(" input for ").unwrap_or(("", title));
    let phase = HEADINGS.iter().find(|(next, _)| *next == next_phase).map(|(_, phase)| (*phase).to_owned());
    let phase = phase.unwrap_or_else(|| format!("Before {next_phase}"));
    format!("{phase} selection DAG: '{place}' SelectionDAG has {count} nodes:")
}

/// The address that a statement starts with, and the rest of it.
fn address(text: &str) -> Option<(&str, &str)> {
    let start = text.find("Node0x")? + "Node".len();
    Some(text[start..].split_at(id_length(&text[start..])?))
}

fn read_node(text: &str, line: usize) -> Option<(&str, DotNode)> {
    let (address, rest) = address(text)?;
    let (_, label) = rest.split_once("label=\"{")?;
    let label = if label.starts_with("{<s0>") { label.split_once("}|")?.1 } else { label };
    let (fields, results) = label.rsplit_once("|{<d0>")?;
    let (operation, id) =
        fields.rsplit_once('|').filter(|(_, id)| id_length(id) == Some(id.len())).unwrap_or((fields, address));
    let results = results.split_once('}')?.0.split('|');
    let types: Vec<&str> = results.map(|port| port.rsplit('>').next().unwrap_or(port)).collect();
    let operation = unescaped(operation);
    Some((address, DotNode { line, id: id.to_owned(), types: types.join(","), operation, operands: Vec::new() }))
}

/// The user's address, the operand's, and the number of its result. LLVM writes a node's edges in order.
fn read_edge(text: &str) -> Option<(&str, &str, &str)> {
    let (from, to) = text.split_once(" -> ")?;
    let (user, _) = address(from).filter(|(_, port)| port.starts_with(":s"))?;
    let (used, port) = address(to)?;
    let result = port.strip_prefix(":d")?.split(|next: char| !next.is_ascii_digit()).next()?;
    Some((user, used, result))
}

fn unescaped(label: &str) -> String {
    let mut text = String::new();
    let mut characters = label.chars();
    while let Some(character) = characters.next() {
        match if character == '\\' { characters.next() } else { None } {
            Some('n' | 'l') => text.push(' '),
            escaped => text.push(escaped.unwrap_or(character)),
        }
    }
    text
}
