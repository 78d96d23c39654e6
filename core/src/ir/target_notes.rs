//! Tells the learner when a module was made for another machine than the one that it is compiled for.

use super::TargetNotes;
use crate::request::TargetName;

impl TargetNotes {
    pub fn overridden_by(&self, target: TargetName) -> Vec<String> {
        let chosen = target.triple();
        let (architectures, cpus): (&[&str], &[&str]) = match target {
            TargetName::Thumb1 => (&["thumbv6m"], &["cortex-m0", "cortex-m0plus", "cortex-m1"]),
            TargetName::Arm => (&["armv7a", "armv7"], &[]),
            TargetName::Armeb => (&["armebv7a", "armebv7"], &[]),
        };
        let mut notes = Vec::new();
        if let Some((triple, _)) = &self.triple
            && !architectures.contains(&triple.split('-').next().unwrap_or_default())
        {
            notes.push(format!("the module is for `{triple}`, but is compiled for `{chosen}`"));
        }
        if let Some((layout, _)) = self.data_layout.as_ref().filter(|(layout, _)| !suits(layout, target)) {
            notes.push(format!(
                "the module's data layout `{layout}` is replaced by that of `{chosen}`, so sizes and offsets may differ"
            ));
        }
        if let Some((cpu, _)) = self.cpu.as_ref().filter(|(cpu, _)| cpu != "generic" && !cpus.contains(&cpu.as_str())) {
            notes.push(format!("the module asks for the CPU `{cpu}`, but is compiled for any `{chosen}`"));
        }
        notes
    }
}

/// Whether the byte order, pointers and `i64` are as the target has them.
fn suits(layout: &str, target: TargetName) -> bool {
    let has = |prefix: &str| layout.split('-').any(|part| part.starts_with(prefix));
    layout.is_empty() || has("E") == target.is_big_endian() && has("p:32") && has("i64:64")
}
