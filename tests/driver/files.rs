//! Files as people save and name them, and what becomes of the ones that we write.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::{TempDir, tempdir};
use test_support::Host;

use crate::{Check, assert_has, espalier, mlir_opt};

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn espalier_in(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = espalier(arguments);
    command.current_dir(folder);
    command
}

#[test]
fn how_a_file_is_saved_changes_nothing() {
    let clean = "// note\nassign a = 1 + x;\nassign b = a / x;\n";
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    for arguments in ["ast --lang sv -", "emit --lang sv -"] {
        let expected = espalier(arguments).given(clean).prints();
        for saved in [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace(' ', "\t").into_bytes(),
            clean.replace(' ', "\u{a0}").into_bytes(),
            clean.trim_end().into(),
            [b"// caf\xe9 ", clean.as_bytes()].concat(),
            utf16.clone().flat_map(u16::to_le_bytes).collect(),
        ] {
            assert_eq!(espalier(arguments).given(&saved).prints(), expected, "{saved:?}");
        }
    }
}

#[test]
fn the_extension_chooses_the_language() {
    for (name, text) in [("a.src", "7"), ("a.JS", "7;"), ("a.plz", "write 7")] {
        let folder = folder_with(name, text);
        assert_eq!(espalier_in(&folder, "run").arg(name).prints(), "7\n");
    }
}

#[test]
fn a_files_name_stays_text() {
    let name = "%s%n \"é\\\n.sv";
    let folder = folder_with(name, "assign o = 1 / x;");
    let message = espalier_in(&folder, "run").args([name, "0"]).fails();
    assert_eq!(message, format!("{name}:1:14: error: division by zero\n"));

    let escaped = r#""%s%n \22\C3\A9\\\0A.sv""#;
    let ir = espalier_in(&folder, "emit").arg(name).prints();
    assert_has(&Host::default_host().tool("opt").arg("-S").given(ir).prints(), escaped);
    let mlir = espalier_in(&folder, "emit --mlir").arg(name).prints();
    assert_has(&mlir_opt().arg("--mlir-print-debuginfo").given(mlir).prints(), escaped);
}

#[test]
fn text_bitcode_and_executables_all_run() {
    let folder = folder_with("a.calc", "6 * 7");
    for output in ["a.ll", "a.bc"] {
        assert_eq!(espalier_in(&folder, "emit a.calc -o").arg(output).prints(), "");
        let path = folder.path().join(output);
        assert_eq!(fs::read(&path).unwrap().starts_with(b"BC"), output == "a.bc");
        assert_eq!(Host::default_host().tool("lli").arg(path).prints(), "42\n");
    }
    espalier_in(&folder, "build a.calc -o a --codegen-level 2").prints();
    assert_eq!(Command::new(folder.path().join("a")).prints(), "42\n");
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let folder = folder_with("old", "precious");
    for arguments in ["emit - -o old", "emit - -o new", "build - -o old", "build - -o new"] {
        espalier_in(&folder, arguments).given("1 +").fails();
        let refusal = espalier_in(&folder, arguments).passes("no-such-pass").given("1").fails();
        assert_has(&refusal, "no-such-pass");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("old")).unwrap(), "precious");
}

#[test]
fn the_source_is_never_overwritten() {
    let folder = folder_with("a.calc", "1");
    symlink("a.calc", folder.path().join("link")).unwrap();
    for arguments in ["emit a.calc -o ./a.calc", "build a.calc -o link"] {
        assert_has(&espalier_in(&folder, arguments).fails(), "would overwrite the source");
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.calc")).unwrap(), "1");
}

#[test]
fn output_goes_through_links_and_into_pipes() {
    let folder = folder_with("target.ll", "");
    symlink("target.ll", folder.path().join("link.ll")).unwrap();
    espalier_in(&folder, "emit - -o link.ll").given("1").prints();
    let piped = espalier("emit - -o /dev/fd/1").given("1").prints();
    assert_has(&piped, "define i32 @main");
    assert_eq!(fs::read_to_string(folder.path().join("target.ll")).unwrap(), piped);
}
