//! Statements on floats. They start from integers and end in integers, and no NaN's bits are ever looked at.

use super::Generator;
use crate::code::value;

const COMPARISONS: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];

pub fn float_name(bits: u32) -> &'static str {
    if bits == 32 { "float" } else { "double" }
}

impl Generator {
    /// An earlier value's bits or its number, or a constant that combines look for.
    fn float(&mut self, bits: u32) -> String {
        let ty = float_name(bits);
        match self.random.u32(0..5) {
            0 | 1 => {
                let any = self.variable(bits);
                value!(self.code, "bitcast i{bits} {any} to {ty}")
            }
            2 | 3 => {
                let (from, cast) = (self.width().min(64), self.one_of(&["sitofp", "uitofp"]));
                let any = self.operand(from);
                value!(self.code, "{cast} i{from} {any} to {ty}")
            }
            _ => {
                let number: f64 = self.one_of(&[0.0, -0.0, 1.0, -1.0, 2.0, 0.25, 3.0, 1e9, f64::INFINITY, f64::NAN]);
                format!("0x{:016X}", number.to_bits())
            }
        }
    }

    /// The value, or 0.0 for a NaN, whose sign and payload are left open.
    pub(super) fn without_nan(&mut self, ty: &str, truth: &str, value: &str) -> String {
        let is_nan = value!(self.code, "fcmp uno {ty} {value}, {value}");
        value!(self.code, "select {truth} {is_nan}, {ty} zeroinitializer, {ty} {value}")
    }

    fn float_expression(&mut self, bits: u32, depth: u32) -> String {
        if depth == 0 {
            return self.float(bits);
        }
        let ty = float_name(bits);
        let (left, right) = (self.float_expression(bits, depth - 1), self.float(bits));
        match self.random.u32(0..12) {
            0..6 => {
                let operator = self.one_of(&["fadd", "fsub", "fmul", "fdiv"]);
                let (left, right) = if self.one_in(4) { (right, left) } else { (left, right) };
                value!(self.code, "{operator} {ty} {left}, {right}")
            }
            6 => value!(self.code, "fneg {ty} {left}"),
            7 => {
                let name = self.one_of(&["fabs", "sqrt"]);
                value!(self.code, "call {ty} @llvm.{name}.f{bits}({ty} {left})")
            }
            8 => {
                let left = self.without_nan(ty, "i1", &left);
                value!(self.code, "call {ty} @llvm.copysign.f{bits}({ty} {right}, {ty} {left})")
            }
            9 => value!(self.code, "call {ty} @llvm.fma.f{bits}({ty} {left}, {ty} {right}, {ty} {left})"),
            10 => {
                let (there, back) = if bits == 32 { ("fpext", "fptrunc") } else { ("fptrunc", "fpext") };
                let other = float_name(96 - bits);
                let converted = value!(self.code, "{there} {ty} {left} to {other}");
                value!(self.code, "{back} {other} {converted} to {ty}")
            }
            _ => {
                let comparison = self.one_of(&COMPARISONS);
                let holds = value!(self.code, "fcmp {comparison} {ty} {left}, {right}");
                value!(self.code, "select i1 {holds}, {ty} {left}, {ty} {right}")
            }
        }
    }

    pub(super) fn float_arithmetic(&mut self) {
        let (bits, depth) = (self.one_of(&[32, 64]), self.random.u32(0..4));
        let (ty, number) = (float_name(bits), self.float_expression(bits, depth));
        let (result, result_bits) = match self.random.u32(0..6) {
            0 | 1 => {
                let number = self.without_nan(ty, "i1", &number);
                (value!(self.code, "bitcast {ty} {number} to i{bits}"), bits)
            }
            2 => {
                let (to, cast) = (self.width().min(64), self.one_of(&["fptosi", "fptoui"]));
                (value!(self.code, "call i{to} @llvm.{cast}.sat.i{to}.f{bits}({ty} {number})"), to)
            }
            3 => {
                // The two kinds of NaN go together, since arithmetic may turn one into the other.
                let classes = (self.random.u32(0..256) << 2) | self.one_of(&[0, 3]);
                (value!(self.code, "call i1 @llvm.is.fpclass.f{bits}({ty} {number}, i32 {classes})"), 1)
            }
            _ => {
                let (comparison, other) = (self.one_of(&COMPARISONS), self.float(bits));
                (value!(self.code, "fcmp {comparison} {ty} {number}, {other}"), 1)
            }
        };
        self.offer(&result, result_bits);
    }
}
