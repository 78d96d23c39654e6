//! Builds ARM programs with real tools, and runs them under QEMU.
//!
//! A program has no C library. `runtime.c` gives it `_start`, which calls `main`, a few functions to print
//! with, and the routines that compilers call. `float_runtime.c` has those for floats and atomics.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use dagstep::TargetName;
use tempfile::{NamedTempFile, TempPath};

pub const TARGETS: [TargetName; 3] = [TargetName::Thumb1, TargetName::Arm, TargetName::Armeb];

/// A file that is deleted when it is dropped.
pub type File = TempPath;

/// The error is what the tool printed.
pub type Built = Result<File, String>;

pub struct Run {
    pub output: String,
    /// How the program ended, unless it returned 0.
    pub fault: Option<String>,
}

/// The tools for one target.
pub struct Board {
    pub target: TargetName,
    runtime: File,
    float_runtime: File,
}

impl Board {
    pub fn new(target: TargetName) -> Board {
        let with_unit = ["-march=armv7-a", "-mthumb", "-mfloat-abi=softfp", "-mfpu=vfpv4", "-ffp-contract=off"];
        let float_runtime = clang(target, include_str!("float_runtime.c"), &with_unit).unwrap();
        Board { target, runtime: clang(target, include_str!("runtime.c"), &[]).unwrap(), float_runtime }
    }

    pub fn compile_c(&self, source: &str) -> Built {
        clang(self.target, source, &[])
    }

    /// `level` is as in `-O2`.
    pub fn llc(&self, ir: &str, level: &str) -> Built {
        build("llc-22", &["-mtriple", self.target.triple(), level, "-filetype=obj"], &[&file_with(ir)])
    }

    pub fn assemble(&self, assembly: &str) -> Built {
        let options = ["-triple", self.target.triple(), "-filetype=obj", "--fatal-warnings"];
        build("llvm-mc-22", &options, &[&file_with(assembly)])
    }

    pub fn assemble_with_gnu(&self, assembly: &str) -> Built {
        let order = if self.target.is_big_endian() { "-EB" } else { "-EL" };
        build("arm-none-eabi-as", &[order, "-meabi=5", "-mno-warn-syms", "--fatal-warnings"], &[&file_with(assembly)])
    }

    pub fn link(&self, objects: &[&Path]) -> Built {
        let options: &[&str] = if self.target.is_big_endian() { &["--be8"] } else { &[] };
        build("ld.lld-22", options, &[objects, &[&*self.runtime, &*self.float_runtime]].concat())
    }

    /// Links with GNU ld, and takes the arithmetic routines from libgcc, which has no big-endian build.
    pub fn link_with_libgcc(&self, objects: &[&Path]) -> Built {
        let runtime = clang(self.target, include_str!("runtime.c"), &["-DWITH_LIBGCC"])?;
        let machine = if self.target == TargetName::Thumb1 { "-march=armv6s-m" } else { "-march=armv7-a" };
        let inputs = [objects, &[&runtime, Path::new("-lgcc")]].concat();
        build(
            "arm-none-eabi-gcc",
            &[machine, "-mthumb", "-nostdlib", "-Wl,--no-enum-size-warning,-z,noexecstack"],
            &inputs,
        )
    }

    /// The processor is an A-profile one, so an unaligned access in Thumb1 code does not fault.
    pub fn run(&self, program: &Path) -> Run {
        let ran = tool(if self.target.is_big_endian() { "qemu-armeb" } else { "qemu-arm" }, [program.as_os_str()]);
        let fault = (!ran.status.success()).then(|| ran.status.to_string());
        Run { output: String::from_utf8_lossy(&ran.stdout).into(), fault }
    }
}

fn clang(target: TargetName, source: &str, more: &[&str]) -> Built {
    let options = ["-target", target.triple(), "-mfloat-abi=soft", "-O1", "-ffreestanding", "-fno-unwind-tables", "-c"];
    build("clang-22", &[&options, more, &["-x", "c"]].concat(), &[&file_with(source)])
}

/// What clang makes of a C program with these options.
pub fn ir_of(source: &str, options: &str) -> String {
    let options: Vec<&str> = options.split_whitespace().chain(["-S", "-emit-llvm", "-x", "c"]).collect();
    std::fs::read_to_string(build("clang-22", &options, &[&file_with(source)]).unwrap()).unwrap()
}

fn file_with(text: &str) -> File {
    let file = NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&file, text).unwrap();
    file
}

fn build(program: &str, options: &[&str], inputs: &[&Path]) -> Built {
    let output = file_with("");
    let files = inputs.iter().map(|input| input.as_os_str()).chain(["-o".as_ref(), output.as_os_str()]);
    let ran = tool(program, options.iter().map(OsStr::new).chain(files));
    let complaint = || String::from_utf8_lossy(&ran.stderr).lines().take(12).collect::<Vec<_>>().join("\n");
    if ran.status.success() { Ok(output) } else { Err(format!("{program}: {}", complaint())) }
}

/// With a limit on its processor time, since `llc -O0` never finishes some Thumb1 functions.
fn tool<'a>(program: &str, arguments: impl IntoIterator<Item = &'a OsStr>) -> std::process::Output {
    let ran = Command::new("prlimit").args(["--cpu=20", "--core=0", program]).args(arguments).output();
    ran.unwrap_or_else(|error| panic!("cannot run {program} ({error}); `./x test` installs it"))
}
