//! Signatures, and calls to functions that report what they were given.

use super::Generator;
use super::memory::Object;
use crate::code::{POINTEE_BYTES, Shape, effect, value};
use crate::partner::{self, Parameter, Signature};

impl Generator {
    pub(super) fn aggregate_shape(&mut self) -> Shape {
        let count = self.random.u32(1..6);
        match self.random.bool() {
            true => Shape::Array { bits: self.one_of(&[8, 32, 32, 64]), count: count as usize },
            false => Shape::Struct((0..count.min(4)).map(|_| self.width()).collect()),
        }
    }

    fn value_parameter(&mut self) -> Parameter {
        let shape = match self.random.u32(0..10) {
            0 => self.aggregate_shape(),
            1 | 2 => Shape::Int(self.any_width()),
            _ => Shape::Int(self.width()),
        };
        let extension = self.one_of(&[None, Some("zeroext"), Some("signext")]);
        Parameter { extension: extension.filter(|_| matches!(shape, Shape::Int(..32))), shape }
    }

    fn parameter(&mut self) -> Parameter {
        let shape = match self.random.u32(0..20) {
            0..5 => Shape::Pointer,
            // llc's callers and callees disagree about a ragged size that would fit in the registers, such as 6.
            5 => Shape::ByVal { size: self.one_of(&[1, 4, 8, 12, 16, 21, 40, 100]), align: self.one_of(&[1, 4, 4, 8]) },
            _ => return self.value_parameter(),
        };
        Parameter { shape, extension: None }
    }

    pub(super) fn random_signature(&mut self) -> Signature {
        let count = self.one_of(&[0, 1, 2, 2, 3, 3, 4, 4, 5, 7, 12]);
        let parameters = (0..count).filter_map(|_| self.part(Generator::parameter)).collect();
        let result = if self.one_in(6) { None } else { self.part(Generator::value_parameter) };
        let more = |this: &mut Generator| (0..this.random.u32(0..7)).map(|_| this.one_of(&[32, 32, 64])).collect();
        Signature { parameters, result, variadic: if self.one_in(10) { self.part(more) } else { None } }
    }

    pub(super) fn receive_parameters(&mut self) {
        for (index, Parameter { shape, .. }) in self.signature.parameters.clone().into_iter().enumerate() {
            let name = format!("%a{index}");
            match shape {
                Shape::Pointer => self.objects.push(Object { name, size: POINTEE_BYTES, align: 4, is_on_stack: false }),
                Shape::ByVal { size, align } => self.objects.push(Object { name, size, align, is_on_stack: true }),
                _ => self.offer_shaped(&shape, &name),
            }
        }
        if let Some(widths) = self.signature.variadic.clone() {
            for (name, bits) in self.code.variadic_arguments(&widths) {
                self.offer(&name, bits);
            }
        }
    }

    /// Defines a callee, nearly always on llc's side, and gives a pointer to it.
    fn callee(&mut self, signature: &Signature) -> String {
        let name = self.code.fresh(&format!("{}.callee", self.name));
        if self.one_in(6) {
            self.program.subject += &partner::callee("internal ", &name, signature);
        } else {
            self.program.partner += &partner::callee("", &name, signature);
            self.program.subject += &format!("declare {}\n", signature.header(&name));
        }
        if !self.one_in(5) {
            return format!("@{name}");
        }
        self.program.subject += &format!("@{name}.pointer = internal constant ptr @{name}\n");
        value!(self.code, "load volatile ptr, ptr @{name}.pointer")
    }

    fn call_with(&mut self, signature: &Signature, wants_tail: bool) -> Option<String> {
        let (callee, mut uses_stack) = (self.callee(signature), false);
        let mut values = Vec::new();
        for Parameter { shape, .. } in signature.arguments() {
            let object = match shape {
                Shape::Pointer => Some(self.object(POINTEE_BYTES, 4)),
                Shape::ByVal { size, align } => Some(self.object(size, align)),
                _ => None,
            };
            uses_stack |= object.as_ref().is_some_and(|object| object.is_on_stack);
            values.push(object.map_or_else(|| self.shaped(&shape), |object| object.name));
        }
        signature.call(&mut self.code, if wants_tail && !uses_stack { "tail call" } else { "call" }, &callee, &values)
    }

    pub(super) fn call(&mut self) {
        let (signature, wants_tail) = (self.random_signature(), self.random.bool());
        if let (Some(value), Some(result)) = (self.call_with(&signature, wants_tail), &signature.result) {
            self.offer_shaped(&result.shape, &value);
        }
    }

    pub(super) fn return_by_tail_call(&mut self) {
        let mut signature = Signature { result: self.signature.result.clone(), ..self.random_signature() };
        // The callee may promise less about the high bits than this function does.
        if let Some(result) = signature.result.as_mut().filter(|_| self.one_in(3)) {
            result.extension = None;
        }
        match (self.call_with(&signature, true), &signature.result) {
            (Some(value), Some(result)) => effect!(self.code, "ret {} {value}", result.shape.text()),
            _ => effect!(self.code, "ret void"),
        }
    }
}
