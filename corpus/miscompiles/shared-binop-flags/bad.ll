; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(<2 x float> %a, <2 x float> %b, ptr %out) {
  %spread = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> zeroinitializer
  %flagged = fadd nnan <2 x float> %spread, %b
  store <2 x float> %flagged, ptr %out, align 4
  %lane = extractelement <2 x float> %flagged, i64 0
  ret float %lane
}
