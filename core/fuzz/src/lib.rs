//! What the fuzz targets share. A target may refuse its input, but must never panic or hang.

mod mutate;

use dagstep::{Options, Request, TargetName, Text};
pub use mutate::mutate;

/// The length chooses, so that a seed is a plain file and most mutations try another target.
pub fn target_for(text: &str) -> TargetName {
    [TargetName::Thumb1, TargetName::Arm, TargetName::Armeb][text.len() % 3]
}

/// Compiles with the verifiers on, and shows each error in its text, as the command line does.
pub fn compile(request: &Request) {
    for error in dagstep::compile_with(request, Options::default().verifying()).errors() {
        error.render("input", if error.text == Text::Rules { &request.rules } else { &request.source });
    }
}
