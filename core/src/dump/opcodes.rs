//! What an opcode in a dump means. Those that dagstep has are explained by `Op`, and the rest here.

use super::conditions::{self, Compared};
use crate::dag::{Op, Sort};
use crate::request::TargetName;

/// Names are as LLVM prints them. The first few are ours too, but mean more on other targets.
const GENERIC: &[(&str, &str)] = &[
    ("setcc", "Compares two values. The target decides whether true is 1 or all ones."),
    ("select", "The second operand if the first is true, and otherwise the third."),
    ("brcond", "Jumps to a block if the condition is true."),
    ("ValueType", "Names a type."),
    ("poison", "The result of an operation whose promise was broken. Any value will do."),
    (
        "OpaqueConstant",
        "A constant that folding must leave alone, usually because it is costly and was built once to be shared.",
    ),
    ("OpaqueTargetConstant", "A number that is part of an instruction, and that folding must leave alone."),
    ("ConstantFP", "A floating-point constant."),
    ("TargetConstantFP", "A floating-point constant that is part of an instruction."),
    ("ConstantPool", "The address of a constant that is kept in memory."),
    ("TargetConstantPool", "An entry of the constant pool, as part of an instruction."),
    ("ExternalSymbol", "The address of a symbol that the IR does not declare, such as a library function."),
    ("GlobalTLSAddress", "The address of a thread-local variable."),
    ("TargetGlobalTLSAddress", "A thread-local variable's name as part of an instruction."),
    ("JumpTable", "The address of a table of blocks to jump to."),
    ("BlockAddress", "The address of a block."),
    ("TargetBlockAddress", "A block's address as part of an instruction."),
    ("MCSymbol", "A label of the assembly."),
    ("MDNode", "Metadata from the IR. The number is its address, not a node's id."),
    ("SrcValue", "Names the IR value that a pointer came from."),
    ("AssertAlign", "Its operand unchanged, with a promise that it is a multiple of the given alignment."),
    ("merge_values", "Bundles its operands as the results of one node. The combiner takes it apart."),
    ("extract_element", "The low (0) or the high (1) half of a wide value."),
    ("ptradd", "Adds an offset to a pointer."),
    ("rotl", "Rotates left, by the amount modulo the width."),
    ("addc", "Adds, and hands the carry on as glue."),
    ("adde", "Adds two values and a carry that comes as glue."),
    ("subc", "Subtracts, and hands the borrow on as glue."),
    ("sube", "Subtracts a value and a borrow that comes as glue."),
    ("addcarry", "Adds two values and a carry. Later versions call it uaddo_carry."),
    ("subcarry", "Subtracts a value and a borrow. Later versions call it usubo_carry."),
    ("shl_parts", "Shifts left a value that comes as two halves."),
    ("srl_parts", "Shifts right a value that comes as two halves, filling with zeros."),
    ("sra_parts", "Shifts right a value that comes as two halves, filling with the sign."),
    ("ctlz_zero_undef", "Counts the zeros above the highest one. For 0 the result is undefined."),
    ("cttz_zero_undef", "Counts the zeros below the lowest one. For 0 the result is undefined."),
    ("parity", "1 if the number of ones is odd."),
    ("abds", "The distance between two signed values."),
    ("abdu", "The distance between two unsigned values."),
    ("avgflooru", "The mean of two unsigned values, rounded down, with no overflow."),
    ("avgfloors", "The mean of two signed values, rounded down, with no overflow."),
    ("avgceilu", "The mean of two unsigned values, rounded up, with no overflow."),
    ("avgceils", "The mean of two signed values, rounded up, with no overflow."),
    ("bitcast", "The same bits as another type of the same size."),
    ("bit_convert", "The same bits as another type. Later versions call it bitcast."),
    ("addrspacecast", "Converts a pointer to another address space."),
    ("fadd", "Floating-point addition."),
    ("fsub", "Floating-point subtraction."),
    ("fmul", "Floating-point multiplication."),
    ("fldexp", "Multiplies a floating-point value by 2 to the power of an integer."),
    ("is_fpclass", "Tests whether a value is of the kinds in a mask: NaN, infinite, zero and so on."),
    ("fdiv", "Floating-point division."),
    ("frem", "The remainder of a floating-point division, as C's fmod."),
    ("fma", "Multiplies and adds, rounding once."),
    ("fmad", "Multiplies and adds, rounding as the two operations would."),
    ("fneg", "Flips the sign of a floating-point value."),
    ("fabs", "Clears the sign of a floating-point value."),
    ("fcopysign", "The first operand with the sign of the second."),
    ("fcanonicalize", "The standard encoding of a floating-point value."),
    ("fsqrt", "The square root."),
    ("fsin", "The sine."),
    ("fcos", "The cosine."),
    ("fpow", "The first operand to the power of the second."),
    ("fexp", "e to the power of the operand."),
    ("fexp2", "2 to the power of the operand."),
    ("flog", "The natural logarithm."),
    ("flog2", "The logarithm to base 2."),
    ("ffloor", "Rounds down to a whole number."),
    ("fceil", "Rounds up to a whole number."),
    ("ftrunc", "Rounds toward zero to a whole number."),
    ("fround", "Rounds to the nearest whole number, and a half away from zero."),
    ("froundeven", "Rounds to the nearest whole number, and a half to the even one."),
    ("frint", "Rounds to a whole number in the current rounding mode."),
    ("fnearbyint", "Rounds to a whole number in the current rounding mode, and never signals inexact."),
    ("fminnum", "The smaller of two floating-point values. A quiet NaN loses to a number."),
    ("fmaxnum", "The larger of two floating-point values. A quiet NaN loses to a number."),
    ("fminimum", "The smaller of two floating-point values, or NaN if either is."),
    ("fmaximum", "The larger of two floating-point values, or NaN if either is."),
    ("fp_round", "Narrows a floating-point value. The second operand is 1 if that is known to lose nothing."),
    ("fp_extend", "Widens a floating-point value."),
    ("sint_to_fp", "Converts a signed integer to floating point."),
    ("uint_to_fp", "Converts an unsigned integer to floating point."),
    ("fp_to_sint", "Converts floating point to a signed integer, rounding toward zero."),
    ("fp_to_uint", "Converts floating point to an unsigned integer, rounding toward zero."),
    ("fp_to_sint_sat", "Converts floating point to a signed integer, stopping at the ends of its range."),
    ("fp_to_uint_sat", "Converts floating point to an unsigned integer, stopping at the ends of its range."),
    ("fp16_to_fp", "Widens a half-precision value that is held as an integer."),
    ("fp_to_fp16", "Narrows to half precision, giving the bits as an integer."),
    ("bf16_to_fp", "Widens a bfloat that is held as an integer."),
    ("fp_to_bf16", "Narrows to a bfloat, giving the bits as an integer."),
    ("BUILD_VECTOR", "A vector with one operand for each element."),
    ("splat_vector", "A vector with the operand in every element."),
    ("step_vector", "The vector 0, n, 2n and so on."),
    ("scalar_to_vector", "A vector with the operand in element 0. The other elements are undefined."),
    ("extract_vector_elt", "One element of a vector."),
    ("insert_vector_elt", "A vector with one element replaced."),
    ("extract_subvector", "A part of a vector, from the given element on."),
    ("insert_subvector", "A vector with a part replaced, from the given element on."),
    ("concat_vectors", "Joins vectors end to end."),
    ("vector_shuffle", "Picks elements from two vectors by a fixed mask."),
    ("vector_reverse", "Reverses the order of the elements."),
    ("vselect", "Chooses each element from one of two vectors, by a vector of conditions."),
    ("vscale", "A constant times the run-time factor in the length of scalable vectors."),
    ("any_extend_vector_inreg", "Widens the low elements of a vector, filling with anything."),
    ("sign_extend_vector_inreg", "Widens the low elements of a vector, filling with their signs."),
    ("zero_extend_vector_inreg", "Widens the low elements of a vector, filling with zeros."),
    ("masked_load", "Reads the elements that a mask enables."),
    ("masked_store", "Writes the elements that a mask enables."),
    ("masked_gather", "Reads each enabled element from an address of its own."),
    ("masked_scatter", "Writes each enabled element to an address of its own."),
    ("AtomicLoad", "Reads memory atomically."),
    ("AtomicStore", "Writes memory atomically."),
    ("AtomicSwap", "Writes memory and gives its old value, atomically."),
    ("AtomicCmpSwap", "Writes memory if it holds the expected value, and gives its old value, atomically."),
    ("AtomicCmpSwapWithSuccess", "An atomic compare-and-swap that also tells whether it wrote."),
    ("AtomicFence", "Orders the memory accesses around it, as other threads see them."),
    ("Prefetch", "Hints that an address will be used soon."),
    ("brind", "Jumps to a computed address."),
    ("inlineasm", "Inline assembly: its text, and then each operand after a number that describes it."),
    ("inlineasm_br", "Inline assembly that may jump to a block."),
    ("eh_label", "A label that the exception tables refer to."),
    ("lifetime.start", "From here on a stack slot is in use."),
    ("lifetime.end", "From here on a stack slot is free to be shared."),
    ("vastart", "Points a cursor at the first variadic argument."),
    ("vacopy", "Copies a cursor into the variadic arguments."),
    ("vaend", "Ends the use of a cursor into the variadic arguments."),
    ("FRAMEADDR", "The address of this function's frame, or a caller's."),
    ("RETURNADDR", "The return address of this function, or a caller's."),
    ("ADDROFRETURNADDR", "The address at which this function's return address is kept."),
    ("SPONENTRY", "The stack pointer as it was when the function was entered."),
    ("STACKADDRESS", "The address at which this function's part of the stack ends."),
    ("LOCAL_RECOVER", "The offset of a stack slot of another function, for its exception handlers."),
    ("FRAME_TO_ARGS_OFFSET", "The offset from the frame pointer to the first argument on the stack."),
    ("GLOBAL_OFFSET_TABLE", "The address of the global offset table."),
    ("READ_REGISTER", "Reads a register that the program names."),
    ("WRITE_REGISTER", "Writes a register that the program names."),
    ("ReadCycleCounter", "Reads the processor's count of cycles, for `llvm.readcyclecounter`."),
    ("ReadSteadyCounter", "Reads a clock that ticks at a fixed rate, for `llvm.readsteadycounter`."),
    ("PCMarker", "Marks a place in the code for a simulator or a like tool."),
    ("MemBarrier", "Keeps the compiler from moving memory accesses across it. It emits no code."),
    ("AssertNoFPClass", "Its operand unchanged, with a promise that it is not of some kinds, such as NaN."),
    ("PtrAuthGlobalAddress", "The address of a global, signed for pointer authentication."),
    ("JUMP_TABLE_DEBUG_INFO", "Marks the use of a jump table, for the debug information."),
    ("EH_RETURN", "Returns to an exception handler, and moves the stack pointer."),
    ("EH_DWARF_CFA", "The frame's address as the unwinder knows it."),
    ("EH_SJLJ_SETJMP", "Saves the place to come back to, for `__builtin_setjmp`."),
    ("EH_SJLJ_LONGJMP", "Goes back to a saved place, for `__builtin_longjmp`."),
    ("EH_SJLJ_SETUP_DISPATCH", "Sets up the table that leads an exception to its handler."),
    ("handlenode", "Not part of the DAG. It keeps a value alive, and follows it when it is replaced."),
    ("debugtrap", "Stops in the debugger."),
    ("TargetIndex", "A place that only the target understands."),
];

/// Instructions that every target has.
const PSEUDOS: &[(&str, &str)] = &[
    ("COPY", "Copies one register to another."),
    ("IMPLICIT_DEF", "A register with an undefined value. It emits no code."),
    ("COPY_TO_REGCLASS", "Copies a value into a register of the given class."),
    ("EXTRACT_SUBREG", "A part of a register."),
    ("INSERT_SUBREG", "A register with one part replaced."),
    ("SUBREG_TO_REG", "Puts a value in a part of a wider register."),
    ("REG_SEQUENCE", "Makes one wide register out of several."),
];

/// Families, by how their names begin.
const FAMILIES: &[(&str, &str)] = &[
    ("strict_", "A floating-point operation on a chain, since it may trap or depend on the rounding mode."),
    ("vecreduce_", "Combines all the elements of a vector into one value."),
    ("vp_", "A vector operation with a mask and an explicit length."),
    ("AtomicLoad", "Reads memory, changes the value and writes it back, atomically. It gives the old value."),
    ("llvm.", "A call of an intrinsic. One of its first operands is the intrinsic's number."),
    (
        "<<Unknown",
        "A node whose name LLVM could not find: the target has none for it, or `dump()` was not given the DAG.",
    ),
    ("<<Deleted", "A node that has been deleted. Something still points at it."),
];

pub fn lookup(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(entry, _)| *entry == name).map(|(_, meaning)| *meaning)
}

/// The meaning of an opcode that is the same on every target.
pub fn generic(opcode: &str) -> Option<&'static str> {
    let family = || FAMILIES.iter().find(|(start, _)| opcode.starts_with(start)).map(|(_, meaning)| *meaning);
    lookup(GENERIC, opcode)
        .or_else(|| opcode.parse().ok().map(Op::meaning))
        .or_else(|| condition(opcode))
        .or_else(family)
}

fn condition(opcode: &str) -> Option<&'static str> {
    conditions::meaning(opcode, Compared::Unknown).map(|_| "The condition of a comparison.")
}

/// Whether the name shows that it is one of a target's own nodes. On a few targets it does not.
pub fn is_targets_own(opcode: &str) -> bool {
    opcode.contains("::") || opcode.starts_with("<<Unknown Target")
}

pub fn is_instruction(opcode: &str, is_selected: bool) -> bool {
    let is_unknown = || !is_targets_own(opcode) && opcode.contains(char::is_uppercase) && generic(opcode).is_none();
    lookup(PSEUDOS, opcode).is_some() || is_selected && is_unknown()
}

pub fn meaning(opcode: &str, is_selected: bool) -> &'static str {
    // Instructions of different targets share names, so only ARM's own nodes are surely ours.
    let ours = || {
        crate::targets::by_name(TargetName::Arm).family().ops.iter().find(|op| op.name == opcode).map(|op| op.meaning)
    };
    generic(opcode).or_else(|| lookup(PSEUDOS, opcode)).or_else(ours).unwrap_or(match opcode {
        "" => "The text does not say what this node is.",
        _ if opcode.contains("::") => {
            "One of the target's own operations. Look for its name in the target's ISelLowering.cpp."
        }
        _ if is_instruction(opcode, is_selected) => {
            "A machine instruction, which the target's .td files define. Its chain and glue come last."
        }
        _ if opcode.contains(char::is_uppercase) => {
            "Not a common operation: probably a machine instruction, or one of the target's own nodes."
        }
        _ => "An operation that is not explained here. LLVM's ISDOpcodes.h describes the generic ones.",
    })
}

/// None if the node has other operands than dagstep's would.
pub fn operand_names(opcode: &str, count: usize) -> Vec<&'static str> {
    let signature = opcode.parse().ok().and_then(Op::signature);
    let fitting = signature.filter(|it| it.operands.len() == count || it.open && it.operands.len() < count);
    fitting.map(|signature| signature.operands.iter().map(|(name, _)| *name).collect()).unwrap_or_default()
}

pub fn takes_chain(opcode: &str, position: usize) -> bool {
    let signature = opcode.parse().ok().and_then(Op::signature);
    opcode == "TokenFactor"
        || signature.and_then(|it| it.operands.get(position)).is_some_and(|(_, sort)| *sort == Sort::Chain)
}

/// As in `<(load (s32) from %ir.p)>`, or the older `<LD4[%p]>`.
pub fn is_memory_operand(detail: &str) -> bool {
    let is_old = ["LD", "ST"].iter().any(|verb| detail.contains(verb)) && detail.contains('[');
    detail.contains("Mem:")
        || !detail.contains('@') && is_old
        || detail.starts_with("<(")
        || detail.starts_with("<LD")
        || detail.starts_with("<ST")
}
