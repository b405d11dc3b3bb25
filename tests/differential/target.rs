//! The machines that programs are built for, and how each one's programs are run.

use std::process::Command;

use anyhow::Result;
use test_support::AARCH64_EMULATOR;

use crate::folder::Folder;

/// Their number is odd, so that each gets both even and odd seeds.
pub const TARGETS: [Target; 13] = [
    Target::new("x86-64-v3", "-march=x86-64-v3", System::Local),
    Target::new("x86-64", "-march=x86-64", System::Local),
    Target::new("aarch64", "--target=aarch64-linux-gnu", System::AArch64),
    Target::new("znver3", "-march=x86-64-v3 -mtune=znver3", System::Local),
    Target::new("sve", "--target=aarch64-linux-gnu -mcpu=neoverse-v1", System::AArch64),
    Target::new("native", "-march=native", System::Local),
    Target::new("no-implicit-float", "-march=x86-64-v3 -mno-implicit-float", System::Local),
    Target::new("armv7", "--target=arm-linux-gnueabihf -mcpu=cortex-a15 -mfpu=neon", System::Arm),
    Target::new("rv32im", "--target=riscv32-unknown-elf -march=rv32im", System::RiscV),
    Target::new("rv32i", "--target=riscv32-unknown-elf -march=rv32i", System::RiscV),
    Target::new("cortex-m0", "--target=thumbv6m-none-eabi -mcpu=cortex-m0", System::CortexM),
    Target::new("cortex-m4", "--target=thumbv7em-none-eabihf -mcpu=cortex-m4", System::CortexM),
    Target::new("windows", "--target=x86_64-windows-msvc -fexceptions", System::Windows),
];

/// The first of [`TARGETS`], which have this machine's sizes of types and a C library.
pub const LIKE_THIS_MACHINE: &[Target] = TARGETS.split_at(5).0;

/// The target of the build whose results are taken to be right.
pub const REFERENCE: Target = Target::new("reference", "-DREFERENCE", System::Local);

#[derive(Clone, Copy)]
pub struct Target {
    pub name: &'static str,
    flags: &'static str,
    pub system: System,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    Local,
    AArch64,
    Arm,
    /// It has no C library.
    RiscV,
    CortexM,
    Windows,
}

impl Target {
    const fn new(name: &'static str, flags: &'static str, system: System) -> Self {
        Self { name, flags, system }
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.flags.split(' ')
    }

    pub fn can_run(&self) -> bool {
        !matches!(self.system, System::CortexM | System::Windows)
    }

    /// Whether the plugin blocks loops for it, which takes 64-bit products without a call.
    pub fn gets_blocks(&self) -> bool {
        !["rv32i", "cortex-m0"].contains(&self.name)
    }

    pub fn is_arm(&self) -> bool {
        matches!(self.system, System::AArch64 | System::Arm | System::CortexM)
    }

    pub fn is_64_bit(&self) -> bool {
        matches!(self.system, System::Local | System::AArch64 | System::Windows)
    }

    pub fn has_scalable_vectors(&self) -> bool {
        self.name == "sve"
    }

    /// Whether the compiler may use vectors only where the source does.
    pub fn forbids_vectors(&self) -> bool {
        self.flags().any(|flag| flag == "-mno-implicit-float")
    }

    /// The arguments that end a command which links a program.
    pub fn libraries(&self, folder: &Folder) -> Result<Vec<String>> {
        if self.system != System::RiscV {
            return Ok(vec!["-lm".to_owned()]);
        }
        let mut gcc = Command::new("riscv64-unknown-elf-gcc");
        gcc.args(self.flags().filter(|flag| flag.starts_with("-march")));
        let arithmetic = folder.run(gcc.args(["-mabi=ilp32", "-print-libgcc-file-name"]))?;
        Ok(vec!["-nostdlib".to_owned(), arithmetic.trim().to_owned()])
    }

    /// The command that runs `program`.
    pub fn command(&self, program: &str) -> Command {
        let mut words = match self.system {
            // The scalable vectors of `prelude.h` must have this size.
            System::AArch64 => [&AARCH64_EMULATOR[..], &["-cpu", "max,sve256=on"]].concat(),
            System::Arm => vec!["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
            System::RiscV => vec!["qemu-riscv32"],
            _ => Vec::new(),
        };
        words.push(program);
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        command
    }
}
