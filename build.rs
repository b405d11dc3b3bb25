//! Links the driver to LLVM and tells it where LLVM's tools are.

fn main() {
    let llvm = find_llvm::Llvm::for_build_script();
    let libraries = llvm.config("--libdir");
    println!("cargo::rustc-link-search=native={libraries}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    println!("cargo::rustc-link-lib=dylib=LLVM");
    println!("cargo::rustc-env=LLVM_MAJOR={}", llvm.major);
    println!("cargo::rustc-env=LLVM_BINDIR={}", llvm.config("--bindir"));
}
