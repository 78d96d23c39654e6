/// Reads a module as the default target does.
pub fn parse(source: &str) -> crate::support::error::Result<super::Module> {
    super::parse_for(source, &crate::targets::by_name(Default::default()).dialect())
}
