; Memory and side effects keep their order, where alias analysis says that it matters.
; RUN: %opt -passes='print<schedule>' -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes='print<schedule><memory-ports=1>' -disable-output %s 2>&1 \
; RUN:   | FileCheck --check-prefix=PORT %s

; CHECK-LABEL: 'may_alias'
; CHECK-NEXT:  3 cycles
define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}

; CHECK-LABEL: 'apart'
; CHECK-NEXT:  1 cycles
; PORT-LABEL:  'apart'
; PORT-NEXT:   3 cycles
define i32 @apart(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  %next = getelementptr i32, ptr %p, i64 1
  store i32 2, ptr %next
  ret i32 %x
}

; CHECK-LABEL: 'reads'
; CHECK-NEXT:  1 cycles
define void @reads(ptr %p) {
  %x = load i32, ptr %p
  %y = load i32, ptr %p
  %z = call i32 @peek(ptr %p)
  ret void
}

; CHECK-LABEL: 'volatile_and_atomic'
; CHECK-NEXT:  4 cycles
define void @volatile_and_atomic(ptr noalias %p, ptr noalias %q) {
  %x = load volatile i32, ptr %p
  %y = load volatile i32, ptr %q
  %z = load atomic i32, ptr %p acquire, align 4
  %w = load i32, ptr %q
  ret void
}

; CHECK-LABEL: 'call_that_reads'
; CHECK-NEXT:  3 cycles
define void @call_that_reads(ptr %p, ptr noalias %q) {
  store i32 1, ptr %p
  %x = call i32 @peek(ptr %p)
  store i32 2, ptr %p
  store i32 3, ptr %q
  ret void
}

; CHECK-LABEL: 'calls_that_write'
; CHECK-NEXT:  3 cycles
define void @calls_that_write(ptr %p) {
  %x = call i32 @peek(ptr %p)
  call void @poke(ptr %p)
  %y = call i32 @peek(ptr %p)
  ret void
}

; CHECK-LABEL: 'may_not_return'
; CHECK-NEXT:  2 cycles
define void @may_not_return(ptr noalias %p) {
  call void @spin()
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: 'indirect'
; CHECK-NEXT:  2 cycles
define i32 @indirect(ptr %p) {
  %callee = load ptr, ptr %p
  %x = call i32 %callee() readnone nounwind willreturn
  ret i32 %x
}

; CHECK-LABEL: 'unwinds'
; CHECK-NEXT:  block %0: 2 cycles
; CHECK:       block %done: 0 cycles
; CHECK-NEXT:  block %pad: 0 cycles
define void @unwinds(ptr %p) personality ptr @spin {
  store i32 1, ptr %p
  invoke void @spin() to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

declare i32 @peek(ptr) readonly argmemonly nounwind willreturn
declare void @poke(ptr) argmemonly nounwind willreturn
declare void @spin() readnone
