//! Every block's DAG as one phase left it.

use strum::{Display, EnumString, VariantArray};

use super::picture::Picture;
use super::{dot, layout, svg};
use crate::request::Phase;
use crate::trace::{Step, Trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DagFormat {
    /// LLVM's dump syntax, under LLVM's heading.
    Text,
    Svg,
    Dot,
}

/// One document for each block of each function: its DAG after the phase, or after the last phase before
/// it that ran. There are none for `prepare`, which comes before any DAG.
pub fn dags_after(trace: &Trace, phase: Phase, format: DagFormat) -> Vec<String> {
    let mut documents = Vec::new();
    let mut start = 0;
    for steps in trace.steps.chunk_by(Step::shares_dag_with) {
        let taken = steps.partition_point(|step| step.phase <= phase);
        if taken > 0
            && let Some(view) = trace.dag_after(start + taken - 1)
        {
            let dag = view.dag();
            documents.push(match format {
                DagFormat::Text => format!("{}\n{dag}", heading(trace, &steps[taken - 1])),
                DagFormat::Svg => svg::svg(&layout::layout(&Picture::of(dag))),
                DagFormat::Dot => dot::dot(&Picture::of(dag)),
            });
        }
        start += steps.len();
    }
    documents
}

/// As in `Optimized lowered selection DAG: %bb.0 'f:entry'`.
pub(super) fn heading(trace: &Trace, step: &Step) -> String {
    let stage = match step.phase {
        Phase::Prepare | Phase::Build => "Initial",
        Phase::Combine1 => "Optimized lowered",
        Phase::LegalizeTypes => "Type-legalized",
        Phase::CombineLt => "Optimized type-legalized",
        Phase::Legalize => "Legalized",
        Phase::Combine2 => "Optimized legalized",
        Phase::Isel | Phase::Sched | Phase::Expand | Phase::Regalloc | Phase::Finish => "Selected",
    };
    let function = &trace.functions[step.function as usize];
    let block = step.block.map_or(0, |block| block.0 as usize);
    format!("{stage} selection DAG: %bb.{block} '{}:{}'", function.name, function.blocks[block])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::{BlockId, CodeEdit};
    use crate::request::{Request, TargetName};
    use crate::trace::Delta;

    /// The function's machine code grows with each block, so replaying it for each would take quadratic time.
    #[test]
    fn printing_the_dags_replays_no_machine_code() {
        let source = "define void @f(i1 %c) { br i1 %c, label %a, label %b  a: ret void  b: unreachable }";
        let mut trace = crate::trace(&Request::new(source, TargetName::Thumb1));
        let expected = dags_after(&trace, Phase::Sched, DagFormat::Text);
        assert_eq!(expected.len(), 3);
        for step in std::sync::Arc::make_mut(&mut trace.steps) {
            let impossible = CodeEdit::Splice { block: BlockId(99), at: 0, removed: 1, inserted: [].into() };
            step.deltas.push(Delta::Code(impossible));
        }
        assert_eq!(dags_after(&trace, Phase::Sched, DagFormat::Text), expected);
    }
}
