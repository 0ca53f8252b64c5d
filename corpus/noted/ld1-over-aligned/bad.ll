; ModuleID = '<stdin>'
source_filename = "<stdin>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x double> @f(ptr align 8 %p) #0 {
  %r = load <vscale x 2 x double>, ptr %p, align 16
  ret <vscale x 2 x double> %r
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 2 x double> @llvm.aarch64.sve.ld1.nxv2f64(<vscale x 2 x i1>, ptr) #1

attributes #0 = { "target-features"="+sve" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
