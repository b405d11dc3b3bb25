//! Tells the install scripts which LLVMs to build for, oldest first: those that the arguments name,
//! or else every one that is installed.

use std::collections::BTreeSet;
use std::env;
use std::process::ExitCode;

use find_llvm::{Llvm, advice, installed};

fn main() -> ExitCode {
    match majors() {
        Ok(majors) => {
            majors.iter().for_each(|major| println!("{major}"));
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn majors() -> Result<BTreeSet<u32>, String> {
    let named = env::args().skip(1).map(|word| {
        let major = word.parse().map_err(|_| format!("'{word}' is no major version, such as 19."));
        Ok(Llvm::find(major?)?.major)
    });
    let mut majors = named.collect::<Result<BTreeSet<_>, String>>()?;
    if majors.is_empty() {
        majors.extend(installed());
    }
    if majors.is_empty() {
        return Err(format!("No supported LLVM was found. {}", advice()));
    }
    Ok(majors)
}
