//! Finds a cycle, which a DAG must not have. A combine that replaces a node by one of that node's users makes one.

use super::graph::{DumpGraph, NodeInput};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unseen,
    OnPath,
    Done,
}

impl<'a> DumpGraph<'a> {
    /// The ids of one cycle, if there is any. Each node uses the next, and the last uses the first.
    pub fn cycle(&self) -> Vec<&'a str> {
        let mut progress = vec![Progress::Unseen; self.nodes.len()];
        for start in 0..self.nodes.len() {
            // Each node on the way from `start`, with how many of its operands have been followed.
            let mut path = vec![(start, 0)];
            while let Some((user, followed)) = path.pop() {
                let Some(input) = self.nodes[user].inputs.get(followed).filter(|_| progress[user] != Progress::Done)
                else {
                    progress[user] = Progress::Done;
                    continue;
                };
                progress[user] = Progress::OnPath;
                path.push((user, followed + 1));
                let &NodeInput::Edge { node, .. } = input else { continue };
                if progress[node] == Progress::OnPath {
                    let cycle = path.iter().skip_while(|(index, _)| *index != node);
                    return cycle.map(|&(index, _)| self.nodes[index].id).collect();
                }
                path.push((node, 0));
            }
        }
        Vec::new()
    }
}

pub fn describe(cycle: &[impl AsRef<str>]) -> String {
    const MOST_NAMED: usize = 20;
    let mut names: Vec<String> = cycle.iter().take(MOST_NAMED).map(|id| format!("`{}`", id.as_ref())).collect();
    if cycle.len() > MOST_NAMED {
        names.push(format!("{} more", cycle.len() - MOST_NAMED));
    }
    names.push(names[0].clone());
    format!(
        "There is a cycle, so this is no DAG: {} uses {}. No order can run each node after its operands.",
        names[0],
        names[1..].join(", which uses ")
    )
}
