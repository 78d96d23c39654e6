//! What each of ARM's `"target-features"`, and each of its own attributes, means for the code.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::registers::R9;
use crate::machine::Subtarget;
use crate::request::TargetName;
use crate::targets::demand::Demand;

/// These allow more instructions, or say which are quick, so code that takes no notice of them is right.
static OPTIONAL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let extensions = "32bit 8msecext acquire-release aes bf16 cde clrbhb crc crypto d32 db dfb dotprod dsp
        hwdiv hwdiv-arm i8mm iwmmxt iwmmxt2 lob mp neon pacbti perfmon ras sb sha2 thumb2 trustzone virtualization
        fullfp16 soft-float soft-float-abi";
    // ARM and Thumb functions can call each other. The last three bind the assembler or the linker alone.
    let modes = "aclass mclass rclass thumb-mode big-endian-instructions no-neg-immediates no-bti-at-return-twice";
    // These avoid faults of instructions that we never use, or only adjust a demand that is made beside them.
    let errata = "fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098 harden-sls-nocomdat";
    let tuning = "branch-align-64 cheap-predicable-cpsr disable-postra-scheduler dont-widen-vmovs expand-fp-mlx exynos
        krait kryo loop-align muxed-units neon-fpmovs neonfp no-branch-predictor nonpipelined-vfp prof-unpr
        ret-addr-stack splat-vfp-neon swift use-mipipeliner use-misched vldn-align wide-stride-vfp xscale zcz";
    [extensions, modes, errata, tuning].into_iter().flat_map(str::split_whitespace).collect()
});

/// Whole families of the same.
const OPTIONAL_PREFIXES: &str = "armv avoid- cdecp cortex- fp fuse- mve neoverse- prefer- read-tp- slow vfp vmlx-";

fn is_optional(feature: &str) -> bool {
    // An architecture such as `v8.1a`, or a core such as `a53`, `r5` or `m7`.
    let is_numbered = matches!(feature.as_bytes(), [b'v' | b'a' | b'r' | b'm', b'0'..=b'9', ..]);
    is_numbered || OPTIONAL.contains(feature) || OPTIONAL_PREFIXES.split(' ').any(|start| feature.starts_with(start))
}

/// `feature` is turned on, and has no `+`.
pub fn apply(feature: &str, target: TargetName, subtarget: &mut Subtarget) -> Demand {
    let is_thumb = target == TargetName::Thumb1;
    match feature {
        "strict-align" => subtarget.strict_align = true,
        "atomics-32" => subtarget.has_word_atomics = true,
        "reserve-r9" => subtarget.reserved.insert(R9),
        "long-calls" => {
            subtarget.long_calls = true;
            subtarget.no_tail_calls = true;
        }
        "no-movt" | "noarm" if is_thumb => {}
        "no-movt" => return Demand::unmet("code without `movw` and `movt`", "-mno-movt"),
        "noarm" => return Demand::unmet("Thumb code alone", "+noarm"),
        "execute-only" => return Demand::unmet("code that is never read as data", "-mexecute-only"),
        "aapcs-frame-chain" | "aapcs-frame-chain-leaf" => {
            return Demand::unmet("a chain of frame records", "-mframe-chain");
        }
        "harden-sls-blr" | "harden-sls-retbr" => return Demand::unmet("barriers to speculation", "-mharden-sls"),
        _ if feature.starts_with("reserve-") => return Demand::unmet("a reserved register other than r9", "-ffixed-"),
        _ if is_optional(feature) => {}
        _ => return Demand::Unknown,
    }
    Demand::Met
}

/// An attribute or a module flag that not all of LLVM's targets have.
pub fn of_attribute(name: &str, value: &str) -> Demand {
    match name {
        "cmse_nonsecure_entry" | "cmse_nonsecure_call" => Demand::Unsupported("a call between security states"),
        "branch-target-enforcement" | "sign-return-address" if matches!(value, "false" | "none" | "0") => Demand::Met,
        "branch-target-enforcement" => Demand::unmet("landing pads for indirect branches", "-mbranch-protection"),
        "sign-return-address" => Demand::unmet("signed return addresses", "-mbranch-protection"),
        "target-abi" if value.starts_with("apcs") => Demand::unmet("the older calling convention, APCS", "-mabi"),
        // These adjust one of the above, or mean something only to 64-bit ARM, or only label the object file.
        "sign-return-address-key" | "sign-return-address-all" | "sign-return-address-with-bkey" => Demand::Met,
        "guarded-control-stack" | "branch-protection-pauth-lr" | "target-abi" | "min_enum_size" => Demand::Met,
        _ if name.starts_with("arm-eabi-") => Demand::Met,
        _ => Demand::Unknown,
    }
}
