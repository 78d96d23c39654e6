//! Statements on vectors. Each makes a few from integers or memory, works on them, and offers what is left.

use super::Generator;
use super::floats::float_name;
use crate::code::{commas, effect, value};

#[derive(Clone, Copy)]
struct VectorType {
    lanes: u32,
    bits: u32,
}

impl std::fmt::Display for VectorType {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "<{} x i{}>", self.lanes, self.bits)
    }
}

impl VectorType {
    fn with_bits(self, bits: u32) -> VectorType {
        VectorType { bits, ..self }
    }

    /// As an intrinsic's name ends.
    fn suffix(self) -> String {
        format!("v{}i{}", self.lanes, self.bits)
    }
}

impl Generator {
    pub(super) fn vector_arithmetic(&mut self) {
        let ty =
            VectorType { lanes: self.one_of(&[1, 2, 2, 3, 4, 4, 5, 8]), bits: self.one_of(&[1, 8, 16, 32, 32, 64]) };
        let mut vector = self.vector(ty);
        for _ in 0..self.random.u32(0..4) {
            vector = self.vector_operation(ty, &vector);
        }
        self.use_vector(ty, &vector);
    }

    fn vector(&mut self, ty: VectorType) -> String {
        let VectorType { lanes, bits } = ty;
        match self.random.u32(0..4) {
            0 => format!("<{}>", commas((0..lanes).map(|_| format!("i{bits} {}", self.constant(bits))))),
            // On big-endian ARM, llc takes single bits from the wrong byte.
            1 if bits > 1 => {
                let whole = self.variable(lanes * bits);
                value!(self.code, "bitcast i{} {whole} to {ty}", lanes * bits)
            }
            2 if bits >= 8 => {
                let address = self.address(lanes * bits / 8);
                value!(self.code, "load {ty}, ptr {}, align {}", address.name, address.align)
            }
            _ => (0..lanes).fold("poison".into(), |vector, lane| {
                let element = self.operand(bits);
                value!(self.code, "insertelement {ty} {vector}, i{bits} {element}, i32 {lane}")
            }),
        }
    }

    fn lane_index(&mut self, ty: VectorType) -> String {
        let any = self.operand(32);
        if self.random.bool() {
            self.random.u32(0..ty.lanes).to_string()
        } else {
            value!(self.code, "urem i32 {any}, {}", ty.lanes)
        }
    }

    fn vector_operation(&mut self, ty: VectorType, left: &str) -> String {
        let (right, truth) = (self.vector(ty), ty.with_bits(1));
        match self.random.u32(0..12) {
            0 | 1 => {
                let operator = self.one_of(&["add", "sub", "mul", "and", "or", "xor"]);
                value!(self.code, "{operator} {ty} {left}, {right}")
            }
            2 => {
                let operator = self.one_of(&["shl", "lshr", "ashr"]);
                let amount = value!(self.code, "and {ty} {right}, splat (i{} {})", ty.bits, ty.bits - 1);
                value!(self.code, "{operator} {ty} {left}, {amount}")
            }
            3 => {
                let operator = self.one_of(&["udiv", "urem"]);
                let divisor = value!(self.code, "or {ty} {right}, splat (i{} 1)", ty.bits);
                value!(self.code, "{operator} {ty} {left}, {divisor}")
            }
            4 => {
                let name = self.one_of(&["smin", "umax", "uadd.sat", "ssub.sat"]);
                value!(self.code, "call {ty} @llvm.{name}.{}({ty} {left}, {ty} {right})", ty.suffix())
            }
            5 => {
                let comparison = self.one_of(&["eq", "ne", "slt", "sge", "ugt", "ule"]);
                let holds = value!(self.code, "icmp {comparison} {ty} {left}, {right}");
                value!(self.code, "select {truth} {holds}, {ty} {right}, {ty} {left}")
            }
            6 => {
                let mask = commas((0..ty.lanes).map(|_| format!("i32 {}", self.random.u32(0..2 * ty.lanes))));
                value!(self.code, "shufflevector {ty} {left}, {ty} {right}, {} <{mask}>", ty.with_bits(32))
            }
            7 => {
                let (element, index) = (self.operand(ty.bits), self.lane_index(ty));
                value!(self.code, "insertelement {ty} {left}, i{} {element}, i32 {index}", ty.bits)
            }
            8 if ty.bits < 64 => {
                let (wide, cast) = (ty.with_bits(2 * ty.bits.max(8)), self.one_of(&["sext", "zext"]));
                let extended = value!(self.code, "{cast} {ty} {left} to {wide}");
                let shifted = value!(self.code, "lshr {wide} {extended}, splat (i{} 3)", wide.bits);
                value!(self.code, "trunc {wide} {shifted} to {ty}")
            }
            9 if ty.bits >= 32 => {
                let floats = format!("<{} x {}>", ty.lanes, float_name(ty.bits));
                let [left, right] = [left, &right].map(|it| value!(self.code, "sitofp {ty} {it} to {floats}"));
                let operator = self.one_of(&["fadd", "fmul", "fdiv"]);
                let result = value!(self.code, "{operator} {floats} {left}, {right}");
                let result = self.without_nan(&floats, &truth.to_string(), &result);
                value!(self.code, "bitcast {floats} {result} to {ty}")
            }
            10 if ty.bits >= 16 => {
                let bytes = VectorType { lanes: ty.lanes * ty.bits / 8, bits: 8 };
                let regrouped = value!(self.code, "bitcast {ty} {left} to {bytes}");
                let numbers = commas((0..bytes.lanes).map(|lane| format!("i8 {lane}")));
                let marked = value!(self.code, "add {bytes} {regrouped}, <{numbers}>");
                value!(self.code, "bitcast {bytes} {marked} to {ty}")
            }
            _ => self.through_partner(ty, left, &right),
        }
    }

    /// A call to llc's code, with a word and a double between the vectors to move them about in the registers.
    fn through_partner(&mut self, ty: VectorType, left: &str, right: &str) -> String {
        let name = self.code.fresh(&format!("@{}.vectors", self.name));
        let header = format!("{ty} {name}(i32 %word, {ty} %left, double %number, {ty} %right)");
        self.program.subject += &format!("declare {header}\n");
        self.program.partner += &format!(
            "define {header} {{\n  %is_less = fcmp olt double %number, 5.0\n  %sum = add {ty} %left, %right\n  \
             %result = select i1 %is_less, {ty} %sum, {ty} %right\n  ret {ty} %result\n}}\n"
        );
        let word = self.operand(32);
        let number = value!(self.code, "sitofp i32 {word} to double");
        value!(self.code, "call {ty} {name}(i32 {word}, {ty} {left}, double {number}, {ty} {right})")
    }

    fn use_vector(&mut self, ty: VectorType, vector: &str) {
        let VectorType { lanes, bits } = ty;
        let (result, result_bits) = match self.random.u32(0..4) {
            0 => {
                let index = self.lane_index(ty);
                (value!(self.code, "extractelement {ty} {vector}, i32 {index}"), bits)
            }
            1 => {
                let name = self.one_of(&["add", "mul", "and", "or", "xor", "smax", "umin"]);
                (value!(self.code, "call i{bits} @llvm.vector.reduce.{name}.{}({ty} {vector})", ty.suffix()), bits)
            }
            2 if bits >= 8 => {
                let address = self.address(lanes * bits / 8);
                return effect!(self.code, "store {ty} {vector}, ptr {}, align {}", address.name, address.align);
            }
            _ => (value!(self.code, "bitcast {ty} {vector} to i{}", lanes * bits), lanes * bits),
        };
        self.offer(&result, result_bits);
    }
}
