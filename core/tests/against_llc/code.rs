//! Writes the body of a function as text.

/// The type of something that is passed or returned.
#[derive(Clone, PartialEq)]
pub enum Shape {
    Int(u32),
    /// The widths of its fields.
    Struct(Vec<u32>),
    Array {
        bits: u32,
        count: usize,
    },
    /// To `POINTEE_BYTES` bytes, on a word.
    Pointer,
    ByVal {
        size: u32,
        align: u32,
    },
}

pub const POINTEE_BYTES: u32 = 128;

impl Shape {
    pub fn text(&self) -> String {
        match self {
            Shape::Int(bits) => format!("i{bits}"),
            Shape::Struct(fields) => format!("{{ {} }}", commas(fields.iter().map(|bits| format!("i{bits}")))),
            Shape::Array { bits, count } => format!("[{count} x i{bits}]"),
            Shape::Pointer | Shape::ByVal { .. } => "ptr".into(),
        }
    }

    /// The widths of the integers in it.
    pub fn widths(&self) -> Vec<u32> {
        match *self {
            Shape::Int(bits) => vec![bits],
            Shape::Struct(ref fields) => fields.clone(),
            Shape::Array { bits, count } => vec![bits; count],
            Shape::Pointer | Shape::ByVal { .. } => Vec::new(),
        }
    }
}

pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Adds an instruction that has a result, and gives its name.
macro_rules! value {
    ($code:expr, $($format:tt)*) => {{
        let instruction = format!($($format)*);
        $code.named(&instruction)
    }};
}

/// Adds an instruction that has no result.
macro_rules! effect {
    ($code:expr, $($format:tt)*) => {{
        let instruction = format!($($format)*);
        $code.lines.push(format!("  {instruction}"))
    }};
}
pub(crate) use {effect, value};

pub struct Code {
    pub lines: Vec<String>,
    /// The name of the block that is being written.
    pub block: String,
    names: u32,
}

impl Code {
    pub fn new() -> Code {
        Code { lines: vec!["entry:".into()], block: "entry".into(), names: 0 }
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn named(&mut self, instruction: &str) -> String {
        let name = self.fresh("%v");
        self.lines.push(format!("  {name} = {instruction}"));
        name
    }

    pub fn start_block(&mut self, name: &str) {
        self.lines.push(format!("{name}:"));
        self.block = name.into();
    }

    pub fn resize(&mut self, name: &str, from: u32, to: u32, is_signed: bool) -> String {
        match if to < from {
            "trunc"
        } else if is_signed {
            "sext"
        } else {
            "zext"
        } {
            _ if from == to => name.into(),
            cast => value!(self, "{cast} i{from} {name} to i{to}"),
        }
    }

    /// Builds a value from the integers in it.
    pub fn pack(&mut self, shape: &Shape, parts: &[String]) -> String {
        if let Shape::Int(_) = shape {
            return parts[0].clone();
        }
        let mut whole = "poison".to_string();
        for (index, (bits, part)) in shape.widths().iter().zip(parts).enumerate() {
            whole = value!(self, "insertvalue {} {whole}, i{bits} {part}, {index}", shape.text());
        }
        whole
    }

    /// The integers in a value, with their widths.
    pub fn unpack(&mut self, shape: &Shape, whole: &str) -> Vec<(String, u32)> {
        let part = |(index, bits)| match shape {
            Shape::Int(_) => (whole.into(), bits),
            _ => (value!(self, "extractvalue {} {whole}, {index}", shape.text()), bits),
        };
        shape.widths().into_iter().enumerate().map(part).collect()
    }

    /// Reads the variadic arguments, from the fourth on through a copy of the list.
    pub fn variadic_arguments(&mut self, widths: &[u32]) -> Vec<(String, u32)> {
        let [mut list, copy] = [(); 2].map(|()| value!(self, "alloca ptr"));
        effect!(self, "call void @llvm.va_start.p0(ptr {list})");
        let mut arguments = Vec::new();
        for (index, &bits) in widths.iter().enumerate() {
            if index == 3 {
                effect!(self, "call void @llvm.va_copy.p0(ptr {copy}, ptr {list})");
                effect!(self, "call void @llvm.va_end.p0(ptr {list})");
                list = copy.clone();
            }
            arguments.push((value!(self, "va_arg ptr {list}, i{bits}"), bits));
        }
        effect!(self, "call void @llvm.va_end.p0(ptr {list})");
        arguments
    }

    pub fn into_function(self, header: &str) -> String {
        format!("define {header} {{\n{}\n}}\n\n", self.lines.join("\n"))
    }
}
