// What the bridge's files share. The bridge forwards calls to the parts of LLVM that its C API
// lacks, and decides nothing. `../ffi.rs` declares each function for Rust.
#ifndef ESPALIER_BRIDGE_H
#define ESPALIER_BRIDGE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"

#include <cstddef>

/// Borrowed bytes, as Rust's `Text`.
struct Text {
  const char *Start;
  size_t Length;
};

inline llvm::StringRef toRef(Text T) { return {T.Start, T.Length}; }
inline Text toText(llvm::StringRef S) { return {S.data(), S.size()}; }

#endif
