//! What each attribute and module flag that all of LLVM's targets share asks of the code.
//!
//! Most only tell the optimiser what it may assume, and code that takes no notice of them is right. The rest are
//! honoured here, or reported. One that is not known at all may be of either kind. Refusing those would refuse each
//! new release of clang for the sake of a hint, so they get a note, and none is passed over in silence.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::uses::address_taking_uses;
use crate::ir::{Attribute, Body, Intrinsic, Operation, ValueId};
use crate::machine::Subtarget;

pub enum Demand {
    /// It is honoured, or any code meets it.
    Met,
    /// Our code gives the right answers, but lacks something that the module's platform was promised.
    Unmet {
        what: &'static str,
        option: &'static str,
    },
    /// Our code leaves out something that the program would do.
    Behaviour {
        what: &'static str,
        option: &'static str,
    },
    /// The function cannot be compiled at all.
    Unsupported(&'static str),
    Unknown,
}

impl Demand {
    /// `what` goes on from "asks for". `option` is what makes a front end ask.
    pub fn unmet(what: &'static str, option: &'static str) -> Demand {
        Demand::Unmet { what, option }
    }
}

/// The usual size of a page. A frame that is smaller cannot step over the guard page below a stack.
const UNPROBED_FRAME_BYTES: u64 = 4096;
/// Plain `ssp` leaves a shorter buffer unguarded.
const GUARDED_BUFFER_BYTES: u32 = 8;

static HARMLESS_ATTRIBUTES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let promises = "allockind allocsize alloc-family alloc-variant-zeroed argmemonly builtin cold convergent hot
        inaccessiblememonly inaccessiblemem_or_argmemonly memory mustprogress nobuiltin nocallback
        nocreateundeforpoison nodivergencesource nofree norecurse noreturn nosync nounwind null_pointer_is_valid
        null-pointer-is-valid readnone readonly speculatable willreturn writeonly unnamed_addr local_unnamed_addr
        addrspace modular-format vscale_range";
    let for_the_optimiser = "alwaysinline flatten inlinehint minsize noduplicate noinline nomerge nooutline noprofile
        optdebug optforfuzzing optnone optsize skipprofile jumptable presplitcoroutine coro_elide_safe
        coro_only_destroy_when_complete no-builtins no-inline-line-tables profile-sample-accurate use-sample-profile
        sample-profile-suffix-elision-policy min-legal-vector-width prefer-vector-width tune-cpu target-cpu";
    // We use no floating point, and nothing below the stack pointer.
    let always_met = "correctly-rounded-divide-sqrt-fp-math denormal_fpenv denormal-fp-math-f32 less-precise-fpmad
        no-trapping-math reciprocal-estimates strictfp use-soft-float noimplicitfloat noredzone nocf_check nossp
        nonlazybind no-stack-arg-probe stack-probe-size stack-protector-buffer-size warn-stack-size
        disable_sanitizer_instrumentation xray-skip-entry xray-skip-exit";
    let for_debuggers = "frame-pointer no-frame-pointer-elim no-frame-pointer-elim-non-leaf uwtable";
    let read_by_the_parser = "returns_twice no-realign-stack no-jump-tables implicit-section-name";
    let lists = [promises, for_the_optimiser, always_met, for_debuggers, read_by_the_parser];
    lists.into_iter().flat_map(str::split_whitespace).collect()
});

fn is_harmless(name: &str) -> bool {
    // A sanitizer's checks are in the IR already.
    const PREFIXES: [&str; 3] = ["no-builtin-", "sanitize_", "nosanitize_"];
    HARMLESS_ATTRIBUTES.contains(name)
        || name.ends_with("-fp-math")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Honours an attribute of a function or of one of its calls, or says why not.
pub fn apply_attribute(attribute: &Attribute, body: &Body, subtarget: &mut Subtarget) -> Demand {
    let value = &*attribute.value;
    match &*attribute.name {
        name if is_harmless(name) => {}
        "disable-tail-calls" => subtarget.no_tail_calls |= value == "true",
        "stackrealign" => realign(subtarget, 1),
        "alignstack" => match value.parse::<u32>() {
            Ok(align @ ..=256) if align.is_power_of_two() => realign(subtarget, align),
            _ => return Demand::unmet("a stack alignment that is not a power of two up to 256", "alignstack"),
        },

        "ssp" if !has_exposed_slot(body, GUARDED_BUFFER_BYTES) => {}
        "sspstrong" if !has_exposed_slot(body, 0) => {}
        "ssp" | "sspstrong" | "sspreq" => {
            return Demand::unmet("a guard value in the stack frame", "-fstack-protector");
        }
        "probe-stack" if !has_large_frame(body) => {}
        "probe-stack" => return Demand::unmet("a probe of each page of a large frame", "-fstack-clash-protection"),
        "split-stack" => return Demand::unmet("a stack that grows in segments", "-fsplit-stack"),
        "safestack" => return Demand::unmet("a second stack for buffers", "-fsanitize=safe-stack"),
        "shadowcallstack" => return Demand::unmet("a second stack for returns", "-fsanitize=shadow-call-stack"),
        "speculative_load_hardening" => {
            return Demand::unmet("loads that are safe from speculation", "-mspeculative-load-hardening");
        }
        "zero-call-used-regs" if value == "skip" => {}
        "zero-call-used-regs" => return Demand::unmet("registers that are cleared on return", "-fzero-call-used-regs"),
        "fn_ret_thunk_extern" => return Demand::unmet("returns through a thunk", "-mfunction-return"),
        "patchable-function-entry" | "patchable-function-prefix" if value == "0" => {}
        "patchable-function-entry" | "patchable-function-prefix" | "patchable-function" => {
            return Demand::unmet("room to patch the function's entry", "-fpatchable-function-entry");
        }
        "function-instrument" if value == "xray-never" => {}
        "function-instrument" | "xray-instruction-threshold" | "xray-log-args" | "xray-ignore-loops" => {
            return Demand::unmet("room to patch in tracing", "-fxray-instrument");
        }

        "instrument-function-entry" | "instrument-function-exit" => {
            return Demand::Behaviour { what: "a call to a profiler", option: "-finstrument-functions" };
        }
        "instrument-function-entry-inlined" | "instrument-function-exit-inlined" | "fentry-call" => {
            let option =
                if value.starts_with("__cyg_profile") { "-finstrument-functions-after-inlining" } else { "-pg" };
            return Demand::Behaviour { what: "a call to a profiler", option };
        }
        "trap-func-name" if !has_trap(body) => {}
        "trap-func-name" => return Demand::Behaviour { what: "a call in place of a trap", option: "-ftrap-function" },
        _ => return Demand::Unknown,
    }
    Demand::Met
}

/// `"PIC Level"` is left to `position.rs`.
pub fn of_module_flag(flag: &Attribute, stack_align: u32) -> Demand {
    const HARMLESS: &str = "wchar_size,frame-pointer,uwtable,Dwarf Version,DWARF64,Debug Info Version,CodeView,\
        debug-info-assignment-tracking,PIC Level,PIE Level,Code Model,RtLibUseGOT,SemanticInterposition,\
        direct-access-external-data,ThinLTO,UnifiedLTO,EnableSplitLTOUnit,LTOPostLink,Virtual Function Elim,\
        ProfileSummary,CG Profile,MaxTLSAlign,openmp,float-abi,kcfi-hash,kcfi-offset,cfi-normalize-integers";
    match &*flag.name {
        "override-stack-alignment" if flag.value.parse() == Ok(stack_align) => Demand::Met,
        "override-stack-alignment" => Demand::unmet("a stack with another alignment", "-mstack-alignment"),
        "kcfi" => Demand::unmet("a check of each indirect call's type", "-fsanitize=kcfi"),
        name if name.starts_with("stack-protector-guard") || name.starts_with("nosanitize_") => Demand::Met,
        name if HARMLESS.split(',').any(|harmless| harmless == name) => Demand::Met,
        _ => Demand::Unknown,
    }
}

/// A jump would hand the callee the stack pointer as it came, so it must be a call.
fn realign(subtarget: &mut Subtarget, align: u32) {
    subtarget.forced_stack_align = subtarget.forced_stack_align.max(Some(align));
    subtarget.no_tail_calls = true;
}

/// Each `alloca`, with its size if that is fixed.
fn slots(body: &Body) -> impl Iterator<Item = (ValueId, Option<u32>)> {
    body.instructions().filter_map(|instruction| match instruction.operation {
        Operation::Alloca { size, count: None, .. } => Some((instruction.result?, Some(size))),
        Operation::Alloca { .. } => Some((instruction.result?, None)),
        _ => None,
    })
}

/// Whether a slot of this size or more could be overrun. LLVM guards no other frames.
fn has_exposed_slot(body: &Body, least_bytes: u32) -> bool {
    let exposed: FxHashSet<ValueId> = address_taking_uses(body).into_iter().map(|(value, _)| value).collect();
    slots(body).any(|(slot, size)| exposed.contains(&slot) && size.is_none_or(|size| size >= least_bytes))
}

fn has_large_frame(body: &Body) -> bool {
    let bytes: u64 = slots(body).map(|(_, size)| size.map_or(UNPROBED_FRAME_BYTES, u64::from)).sum();
    bytes >= UNPROBED_FRAME_BYTES
}

fn has_trap(body: &Body) -> bool {
    let is_trap = |operation: &Operation| matches!(operation, Operation::Intrinsic { intrinsic: Intrinsic::Trap, .. });
    body.instructions().any(|instruction| is_trap(&instruction.operation))
}
