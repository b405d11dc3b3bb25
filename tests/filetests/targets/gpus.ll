; Code for GPUs is left alone, also in the portable formats that have no back end to ask.
; RUN: for triple in amdgcn-amd-amdhsa nvptx64-nvidia-cuda spirv64 spir64 dxil-pc-shadermodel6.3-library; do
; RUN:   sed "s/TRIPLE/$triple/" %s | %opt -passes=rebalance-adds -S 2>/dev/null | FileCheck %s
; RUN: done
; SINCE: 19
; CHECK: %r = add i32 %abc, %d
target triple = "TRIPLE"

define i32 @sum(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %r = add i32 %abc, %d
  ret i32 %r
}
