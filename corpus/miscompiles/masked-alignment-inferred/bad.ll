; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i8 @f(ptr %p, <2 x i1> %mask, ptr %out) {
  %pair = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i64> zeroinitializer)
  store <2 x i64> %pair, ptr %out, align 1
  %byte = load i8, ptr %p, align 8
  ret i8 %byte
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <2 x i64> @llvm.masked.load.v2i64.p0(ptr captures(none), <2 x i1>, <2 x i64>) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
