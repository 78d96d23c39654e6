//! `wasm-bindgen-test-runner`, built here so that `Cargo.lock` keeps it at the library's version.

fn main() -> anyhow::Result<()> {
    wasm_bindgen_cli::wasm_bindgen_test_runner::run_cli_with_args(std::env::args_os())
}
