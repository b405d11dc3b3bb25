; sum += points[i].y * matrix[i * width] + weights[3]
%point = type { i32, i32 }

@weights = global [8 x i32] zeroinitializer

define i32 @weigh(ptr %points, ptr %matrix, i64 %width, i64 %count) {
entry:
  br label %body

body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %point = getelementptr %point, ptr %points, i64 %i
  %y.at = getelementptr %point, ptr %point, i64 0, i32 1
  %y = load i32, ptr %y.at
  %row = mul i64 %i, %width
  %cell.at = getelementptr i32, ptr %matrix, i64 %row
  %cell = load i32, ptr %cell.at
  %weight = load i32, ptr getelementptr ([8 x i32], ptr @weights, i64 0, i64 3)
  %product = mul i32 %y, %cell
  %term = add i32 %product, %weight
  %total = add i32 %sum, %term
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %body

exit:
  ret i32 %total
}

; RUN: %opt -passes='print<gep-loads>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines
; CHECK:      print<gep-loads> for function 'weigh':
; CHECK-NEXT:   gep %point: base %points, type %point, indices [%i]
; CHECK-NEXT:     stride 8 bytes in loop %body
; CHECK-NEXT:     base of %y.at
; CHECK-NEXT:   gep %y.at: base %point, type %point, indices [0, 1], offset 4
; CHECK-NEXT:     stride 8 bytes in loop %body
; CHECK-NEXT:     load %y: i32
; CHECK-NEXT:   gep %cell.at: base %matrix, type i32, indices [%row]
; CHECK-NEXT:     stride 4 * %width bytes in loop %body
; CHECK-NEXT:     load %cell: i32
; CHECK-NEXT:   constant gep: base @weights, type [8 x i32], indices [0, 3], offset 12
; CHECK-NEXT:     load %weight: i32
