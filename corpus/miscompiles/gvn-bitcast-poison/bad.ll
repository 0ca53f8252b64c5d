; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <4 x i16> @f(ptr %p, <4 x i32> %v) {
  store <4 x i32> %v, ptr %p, align 4
  %1 = bitcast <4 x i32> %v to i128
  %2 = trunc i128 %1 to i64
  %3 = bitcast i64 %2 to <4 x i16>
  ret <4 x i16> %3
}
