; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr noalias %to, ptr noalias %from) {
  %1 = load <2 x float>, ptr %from, align 4
  %2 = fmul <2 x float> %1, <float 3.000000e+00, float 1.000000e+00>
  store <2 x float> %2, ptr %to, align 4
  ret void
}
