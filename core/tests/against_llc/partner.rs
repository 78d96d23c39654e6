//! The code on the other side of a call: drivers that call a function, and callees that it calls.

use crate::code::{Code, POINTEE_BYTES, Shape, commas, effect, value};

/// Columns of the harness's output.
const RESULT: u32 = 0;
pub const MEMORY: u32 = 1;
const CALLS: u32 = 2;

#[derive(Clone)]
pub struct Parameter {
    pub shape: Shape,
    /// `zeroext` or `signext`.
    pub extension: Option<&'static str>,
}

impl Parameter {
    /// The type and its attributes.
    pub fn text(&self) -> String {
        match (&self.shape, self.extension) {
            (Shape::ByVal { size, align }, _) => format!("ptr byval([{size} x i8]) align {align}"),
            (shape, Some(extension)) => format!("{} {extension}", shape.text()),
            (shape, None) => shape.text(),
        }
    }
}

pub struct Signature {
    pub result: Option<Parameter>,
    /// They are called `%a0`, `%a1` and so on.
    pub parameters: Vec<Parameter>,
    /// The widths of the further arguments that every call gives.
    pub variadic: Option<Vec<u32>>,
}

impl Signature {
    fn result_text(&self) -> String {
        match &self.result {
            Some(Parameter { shape, extension: Some(extension) }) => format!("{extension} {}", shape.text()),
            Some(Parameter { shape, .. }) => shape.text(),
            None => "void".into(),
        }
    }

    fn list(&self, item: impl Fn(usize, &Parameter) -> String) -> String {
        let items = self.parameters.iter().enumerate().map(|(index, parameter)| item(index, parameter));
        commas(items.chain(self.variadic.as_ref().map(|_| "...".into())))
    }

    pub fn header(&self, name: &str) -> String {
        format!("{} @{name}({})", self.result_text(), self.list(|index, it| format!("{} %a{index}", it.text())))
    }

    /// What a call passes: the parameters, and then the variadic arguments.
    pub fn arguments(&self) -> Vec<Parameter> {
        let more = self.variadic.iter().flatten().map(|&bits| Parameter { shape: Shape::Int(bits), extension: None });
        self.parameters.iter().cloned().chain(more).collect()
    }

    /// Adds a call, and gives its result. `marker` is `call` or `tail call`.
    pub fn call(&self, code: &mut Code, marker: &str, callee: &str, values: &[String]) -> Option<String> {
        let arguments = commas(self.arguments().iter().zip(values).map(|(it, value)| format!("{} {value}", it.text())));
        let ty = if self.variadic.is_some() { format!(" ({})", self.list(|_, it| it.shape.text())) } else { "".into() };
        let call = format!("{marker} {}{ty} {callee}({arguments})", self.result_text());
        if self.result.is_none() {
            effect!(code, "{call}");
        }
        self.result.as_ref().map(|_| code.named(&call))
    }
}

fn input(code: &mut Code, shape: &Shape) -> String {
    let integer = |code: &mut Code, bits: u32| {
        let (address, whole) = (value!(code, "call ptr @next_input()"), bits.next_multiple_of(32));
        let loaded = value!(code, "load i{whole}, ptr {address}");
        code.resize(&loaded, whole, bits, false)
    };
    match shape {
        Shape::ByVal { .. } => value!(code, "call ptr @next_input()"),
        // Pointers are near each other, so what they point to overlaps.
        Shape::Pointer => {
            let number = integer(code, 32);
            let offset = value!(code, "and i32 {number}, 12");
            value!(code, "getelementptr i8, ptr getelementptr (i8, ptr @memory, i32 256), i32 {offset}")
        }
        _ => {
            let parts: Vec<String> = shape.widths().into_iter().map(|bits| integer(code, bits)).collect();
            code.pack(shape, &parts)
        }
    }
}

/// It widens as the attribute says, and so relies on the other side having done that already.
fn observe(code: &mut Code, column: u32, parameter: &Parameter, value: &str) {
    if let Shape::ByVal { size, .. } = parameter.shape {
        effect!(code, "call void @observe(i32 {column}, ptr {value}, i32 {size})");
    }
    if parameter.shape == Shape::Pointer {
        effect!(code, "call void @observe(i32 {column}, ptr {value}, i32 {POINTEE_BYTES})");
    }
    for (part, bits) in code.unpack(&parameter.shape, value) {
        let whole = bits.next_multiple_of(32);
        let widened = code.resize(&part, bits, whole, parameter.extension == Some("signext"));
        effect!(code, "store i{whole} {widened}, ptr %seen");
        effect!(code, "call void @observe(i32 {column}, ptr %seen, i32 {})", whole / 8);
    }
}

fn start() -> Code {
    let mut code = Code::new();
    effect!(code, "%seen = alloca i512");
    code
}

/// `variables` are the names and sizes of the subject's variables that it may change.
pub fn driver(name: &str, signature: &Signature, seed: u32, variables: &[(String, u32)]) -> String {
    let mut code = start();
    effect!(code, "call void @start_round(i32 {seed})");
    let values: Vec<String> = signature.arguments().iter().map(|it| input(&mut code, &it.shape)).collect();
    effect!(code, "store ptr @{name}, ptr @checked_function");
    if let (Some(value), Some(result)) =
        (signature.call(&mut code, "call", "@checked_call", &values), &signature.result)
    {
        observe(&mut code, RESULT, result, &value);
    }
    let mut declarations = format!("declare void @{name}()\n");
    for (variable, size) in variables {
        declarations += &format!("{variable} = external global i8\n");
        effect!(code, "call void @observe(i32 {MEMORY}, ptr {variable}, i32 {size})");
    }
    effect!(code, "ret void");
    declarations + &code.into_function(&format!("void @drive.{name}()"))
}

/// A function that observes its arguments, writes through its pointers, and returns new input.
pub fn callee(linkage: &str, name: &str, signature: &Signature) -> String {
    let mut code = start();
    let more = signature.variadic.as_ref().map(|widths| code.variadic_arguments(widths)).unwrap_or_default();
    let names = (0..signature.parameters.len()).map(|index| format!("%a{index}"));
    for (parameter, value) in signature.arguments().iter().zip(names.chain(more.into_iter().map(|it| it.0))) {
        observe(&mut code, CALLS, parameter, &value);
        if parameter.shape.widths().is_empty() {
            let byte = input(&mut code, &Shape::Int(8));
            effect!(code, "store volatile i8 {byte}, ptr {value}");
        }
    }
    match &signature.result {
        Some(result) => {
            let value = input(&mut code, &result.shape);
            effect!(code, "ret {} {value}", result.shape.text());
        }
        None => effect!(code, "ret void"),
    }
    code.into_function(&format!("{linkage}{}", signature.header(name)))
}
