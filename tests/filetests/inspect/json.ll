; Every field of each record, and names that need escaping.
; RUN: %opt -passes='print<gep-loads;json>,print<phi-same-block><json>,print<adds;json>' -S %s \
; RUN:   2>%t.json >%t.after
; RUN: FileCheck %s --match-full-lines <%t.json
; CHECK:      {"pass":"print<gep-loads>","function":"a\"b\nc","name":"%at","constant":false,"base":"%p","type":"i32","indices":["%i"],"offset":null,"loop":"%body","stride":"(-4 + 4 * %n)","too_deep":false,"loads":[{"name":"%\"x\\22\\FF\"","type":"i32","location":null}],"base_of":[],"location":null}
; CHECK-NEXT: {"pass":"print<phi-same-block>","function":"a\"b\nc","name":"%i","block":"%body","value":"%j","reads_phi":false,"kind":"induction","operator":null,"cycles":2.0,"location":null}
; CHECK-NEXT: {"pass":"print<adds>","function":"a\"b\nc","record":"add","site":1,"name":"%half","opcode":"add","type":"i64","operands":["%i","%n"],"location":null}
; CHECK-NEXT: {"pass":"print<adds>","function":"a\"b\nc","record":"tree","root":"%j","terms":[{"value":"%i","negative":false},{"value":"%n","negative":false},{"value":"1","negative":true}],"height":2,"least_height":2,"may_regroup":true,"location":null}
; RUN: count 4 <%t.json

; Inspectors change nothing.
; RUN: %opt -passes=verify -S %s | diff - %t.after

; A name cannot break a line of text either.
; RUN: %opt -passes='print<adds>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=TEXT
; TEXT: print<adds> for function 'a\"b\nc':

define void @"a\22b\0Ac"(ptr %p, i64 %n) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %j, %body ]
  %at = getelementptr i32, ptr %p, i64 %i
  %"x\22\FF" = load i32, ptr %at
  %half = add i64 %i, %n
  %j = sub i64 %half, 1
  br label %body
}

define void @nothing_to_report() {
  ret void
}
