//! `dagstep-bindgen MODULE FOLDER LEVEL` does what `wasm-bindgen --target web` does, and compresses the module with
//! xz at that level.
//!
//! The tool must be of the library's exact version. Being in the workspace, it shares `Cargo.lock` with it.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, bail};
use liblzma::stream::{Check, Filters, LzmaOptions, Stream};
use liblzma::write::XzEncoder;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, level] = &arguments[..] else { bail!("usage: dagstep-bindgen MODULE FOLDER LEVEL") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    // The names of the functions would add a fifth to the module's size.
    bindgen.remove_name_section(true).generate(folder)?;
    let folder = Path::new(folder);
    // Some hosts refuse a file that ends in `.xz`, and some call that its encoding.
    compress(&folder.join("dagstep_wasm_bg.wasm"), &folder.join("engine.xz.bin"), level.parse()?)
}

/// This is a quarter smaller than a host's gzip would be, and many hosts do not compress wasm at all.
fn compress(module: &Path, packed: &Path, level: u32) -> Result<()> {
    let mut options = LzmaOptions::new_preset(level)?;
    // Nothing in wasm is aligned, and the page must allocate the whole dictionary.
    options.position_bits(0).dict_size(4 << 20);
    let stream = Stream::new_stream_encoder(Filters::new().lzma2(&options), Check::Crc32)?;
    let mut encoder = XzEncoder::new_stream(File::create(packed)?, stream);
    std::io::copy(&mut File::open(module)?, &mut encoder)?;
    encoder.finish()?;
    Ok(())
}
