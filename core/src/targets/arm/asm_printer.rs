//! The directives of ARM's assemblers.

use crate::target::AsmPrinterInfo;

macro_rules! file_start {
    ($architecture:literal, $mode:literal) => {
        concat!(
            "\t.syntax\tunified\n",
            concat!("\t.arch\t", $architecture, "\n"),
            "\t.eabi_attribute\t24, 1\t@ needs an 8-byte aligned stack\n",
            "\t.eabi_attribute\t25, 1\t@ keeps it so\n",
            concat!("\t", $mode, "\n"),
        )
    };
}

pub const ARM: AsmPrinterInfo = AsmPrinterInfo {
    file_start: file_start!("armv7-a", ".arm"),
    function_entry: "",
    // Thumb1 instructions need only 2, but its literal pools count on a word.
    function_align: 4,
    function_alias: ".set",
    type_prefix: '%',
    // The platform decides whether the entry is an address or a distance.
    constructor_suffix: "(target1)",
};

/// The assembler must know which symbols are Thumb functions, to set the lowest bit of their addresses.
pub const THUMB1: AsmPrinterInfo = AsmPrinterInfo {
    file_start: file_start!("armv6-m", ".thumb"),
    function_entry: "\t.thumb_func\n",
    function_alias: ".thumb_set",
    ..ARM
};
