//! A compiled module, ready to be run at any level.

use std::ops::Range;
use std::sync::Arc;

use super::abi::pointer_leaves;
use super::bits::Bits;
use super::dag_source::DagSource;
use super::emulator::{Assembled, Emulator, assemble};
use super::graph::{self, FunctionCode, Probe, Program, Templates};
use super::image::Image;
use super::input::{Case, Parameter};
use super::ir::{Definition, Definitions, Interpreter};
use super::monitor::Monitor;
use super::reference::Reference;
use super::script::Script;
use super::stages::{self, STAGES};
use super::world::{Ran, World};
use crate::dag::{Detail, Edit};
use crate::ir::{Body, Module, SymbolId, SymbolKind};
use crate::request::switches::StackRealign;
use crate::support::error::{Error, Result};
use crate::targets::arm::aapcs::STACK_ALIGN;
use crate::trace::{Delta, Trace};

/// The methods that take a `Trace` must be given the one that the Runner was made from.
pub struct Runner {
    pub(super) module: Arc<Module>,
    pub(super) image: Image,
    pub(super) assembly: String,
    pub(super) assembled: Assembled,
    /// As in the Trace.
    pub(super) functions: Vec<Function>,
    /// For each of `STAGES`, the functions that compiled. Any other is run as if it were only declared.
    pub(super) programs: Vec<Program>,
    pub(super) definitions: Definitions,
    pub(super) templates: Templates,
    dag_source: Option<DagSource>,
}

pub(super) struct Function {
    pub name: Arc<str>,
    pub symbol: SymbolId,
    pub address: u32,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub steps: Range<usize>,
    pub stages: Vec<FunctionCode>,
    pub definition: Option<Definition>,
    pub error: Option<Error>,
}

impl Runner {
    /// Fails if the source could not be read. A function that did not compile fails only when it is run.
    pub fn new(trace: &Trace) -> Result<Runner> {
        let unreadable = || {
            trace.errors.first().cloned().unwrap_or_else(|| Error::new("only a compile that was recorded can be run"))
        };
        let source = trace
            .source
            .as_ref()
            .filter(|_| !trace.functions.is_empty() || trace.errors.is_empty())
            .ok_or_else(unreadable)?;
        let (module, mut image) = (source.module.clone(), Image::new(source.target));
        let assembled = assemble(&trace.assembly, &module, &mut image)?;
        for delta in trace.steps.iter().flat_map(|step| &step.deltas) {
            if let Delta::Graph(Edit::Create(_, node)) = delta
                && let Detail::Symbol(symbol) = &node.detail
            {
                image.declare(&symbol.name)?;
            }
        }
        let clamps = source.switches.stack_realign == StackRealign::Clamp;
        let mut functions: Vec<Function> =
            (0..trace.functions.len()).map(|index| Function::new(trace, index, &module, &image, clamps)).collect();
        let first_dag = |function: &Function| function.stages[0].blocks.first()?.dag.as_ref().map(DagSource::of);
        let dag_source = functions
            .first()
            .filter(|_| source.is_dag)
            .map(|only| first_dag(only).ok_or_else(unreadable))
            .transpose()?;
        if let Some(dag_source) = &dag_source {
            functions[0].parameters.clone_from(&dag_source.parameters);
        }
        let compiled = || functions.iter().filter(|function| function.error.is_none());
        let program =
            |stage: usize| compiled().map(|function| (function.address, function.stages[stage].clone())).collect();
        let programs = (0..STAGES.len()).map(program).collect();
        let definitions =
            compiled().filter_map(|function| Some((function.address, function.definition.clone()?))).collect();
        let (assembly, templates) = (trace.assembly.clone(), Templates::default());
        Ok(Runner { module, image, assembly, assembled, functions, programs, definitions, templates, dag_source })
    }

    pub fn parameters(&self, function: &str) -> Result<&[Parameter]> {
        Ok(&self.functions[self.function_named(function)?].parameters)
    }

    /// No name is needed if there is only one function.
    pub(super) fn function_named(&self, name: &str) -> Result<usize> {
        let name = name.trim_start_matches('@');
        let found = self.functions.iter().position(|function| {
            &*function.name == name || self.is_dag() || name.is_empty() && self.functions.len() == 1
        });
        found.ok_or_else(|| {
            let names: Vec<&str> = self.functions.iter().take(20).map(|function| &*function.name).collect();
            let message = if name.is_empty() {
                "which function should run?".into()
            } else {
                format!("the source defines no function `{name}`")
            };
            Error::new(message).with_hint(format!("it defines: {}", names.join(", ")))
        })
    }

    pub(super) fn is_dag(&self) -> bool {
        self.dag_source.is_some()
    }

    pub(super) fn leaves(&self, case: &Case) -> Vec<Bits> {
        let leaf = |(index, int): (usize, &crate::support::int::Int)| match self.functions[case.function]
            .parameters
            .get(index)
        {
            Some(Parameter { is_pointer: true, .. }) => self.image.pointer(int.low_u128() as u32),
            _ => int.clone().into(),
        };
        case.arguments.iter().enumerate().map(leaf).collect()
    }

    /// Runs the source.
    pub(super) fn script(&self, case: &Case, definitions: &Definitions, budget: u64) -> Script {
        let mut world = Reference::new(&self.image, case.seed, case.stack_pointer, budget);
        let ending = match &self.dag_source {
            Some(source) => self.run_dag_source(source, case, &mut world),
            None => Interpreter::run_function(
                &self.module,
                definitions,
                self.functions[case.function].address,
                self.leaves(case),
                &mut world,
            ),
        };
        world.finish(ending)
    }

    pub(super) fn monitor<'a>(&'a self, script: &'a Script) -> Monitor<'a> {
        Monitor::new(&self.image, &self.image.contents, script)
    }

    /// Runs graphs or machine code, and gives r0 to r3 at the return.
    pub(super) fn run_program(
        &self,
        program: &Program,
        case: &Case,
        monitor: &mut Monitor,
        probe: &mut Probe,
    ) -> Ran<[u32; 4]> {
        let arguments = (monitor.argument_registers().map(Bits::word), Bits::word(case.stack_pointer));
        let results =
            graph::run(program, &self.templates, self.functions[case.function].address, arguments, monitor, probe)?;
        Ok([0, 1, 2, 3].map(|at| results.get(at).map_or_else(|| monitor.seed().noise_word(!0), Bits::low_word)))
    }

    pub(super) fn judge_program(&self, program: &Program, case: &Case, script: &Script, probe: &mut Probe) -> Ran<()> {
        let mut monitor = self.monitor(script);
        let ending = self.run_program(program, case, &mut monitor, probe);
        monitor.judge(ending)
    }

    pub(super) fn emulator<'a>(&'a self, case: &Case, script: &'a Script) -> Emulator<'a> {
        let monitor = Monitor::new(&self.image, &self.assembled.contents, script);
        Emulator::new(&self.assembled, monitor, self.functions[case.function].address)
    }

    pub(super) fn judge_assembly(&self, case: &Case, script: &Script) -> Ran<()> {
        let mut emulator = self.emulator(case, script);
        let ending = emulator.run();
        emulator.monitor.judge(ending)
    }
}

impl Function {
    fn new(trace: &Trace, index: usize, module: &Module, image: &Image, clamps: bool) -> Function {
        let (record, start) = (&trace.functions[index], |index: usize| {
            trace.steps.partition_point(|step| (step.function as usize) < index)
        });
        let (symbol, steps) = (SymbolId::new(record.symbol), start(index)..start(index + 1));
        let SymbolKind::Function(source) = &module[symbol].kind else { unreachable!("only functions are compiled") };
        let most_align = if clamps || source.no_realign_stack { STACK_ALIGN } else { u32::MAX };
        let body = source.body.as_ref().ok();
        Function {
            name: record.name.clone(),
            symbol,
            address: image.pointer_to(&module[symbol].asm_name, 0).low_word(),
            parameters: body.map_or(Vec::new(), |body| parameters(module, body)),
            is_variadic: body.is_some_and(|body| body.variadic),
            stages: stages::replay(record, &trace.steps[steps.clone()]),
            steps,
            definition: body.map(|body| Definition { body: Arc::new(body.clone()), most_align }),
            error: record.error.clone(),
        }
    }
}

fn parameters(module: &Module, body: &Body) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for value in body.parameters.iter().map(|parameter| parameter.value) {
        let (ty, name) = (body[value].ty, body.name(value));
        for (index, (leaf, is_pointer)) in
            module.types.leaves(ty).iter().zip(pointer_leaves(&module.types, ty)).enumerate()
        {
            let name = if module.types.bits(ty).is_some() { format!("%{name}") } else { format!("%{name}.{index}") };
            parameters.push(Parameter { name, bits: leaf.bits, is_pointer });
        }
    }
    parameters
}
