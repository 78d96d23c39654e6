//! What a condition such as `setlt` means, which depends on what is compared.

#[derive(Clone, Copy)]
pub enum Compared {
    Integers,
    Floats,
    Unknown,
}

impl Compared {
    /// `ty` is as a dump spells it, such as `i32` or `nxv4f32`.
    pub fn of_type(ty: Option<&str>) -> Compared {
        match ty {
            Some(ty) if ty.contains('f') => Compared::Floats,
            Some(ty) if ty.contains('i') => Compared::Integers,
            _ => Compared::Unknown,
        }
    }
}

/// `None` if the opcode is no condition.
pub fn meaning(opcode: &str, compared: Compared) -> Option<String> {
    let name = opcode.strip_prefix("set")?;
    let fixed = match name {
        "o" => "neither value is NaN",
        "uo" => "either value is NaN",
        "true" | "true2" => "always true",
        "false" | "false2" => "never true",
        _ => "",
    };
    if !fixed.is_empty() {
        return Some(format!("The condition: {fixed}."));
    }
    let (kind, relation) = name.split_at_checked(name.len().checked_sub(2)?)?;
    let is_equality = relation == "eq" || relation == "ne";
    let relation = match relation {
        "eq" => "equal",
        "ne" => "not equal",
        "lt" => "less",
        "le" => "less or equal",
        "gt" => "greater",
        "ge" => "greater or equal",
        _ => return None,
    };
    let (of_integers, of_floats) = match kind {
        "" if is_equality => (Some(""), ", and any answer will do for a NaN"),
        "" => (Some(", as signed numbers"), ", and any answer will do for a NaN"),
        "u" if is_equality => (None, ", or either value is NaN"),
        "u" => (Some(", as unsigned numbers"), ", or either value is NaN"),
        "o" => (None, ", and neither value is NaN"),
        _ => return None,
    };
    Some(match (compared, of_integers) {
        (Compared::Integers, Some(manner)) => format!("The condition: {relation}{manner}."),
        (Compared::Unknown, Some(manner)) => {
            format!("The condition, of integers: {relation}{manner}. Of floats: {relation}{of_floats}.")
        }
        _ => format!("The condition: {relation}{of_floats}."),
    })
}
