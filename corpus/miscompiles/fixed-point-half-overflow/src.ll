target triple = "aarch64-unknown-linux-gnu"

define i32 @f(half %x) "target-features"="+fullfp16" {
  %scaled = fmul half %x, 1024.0
  %whole = call i32 @llvm.fptosi.sat.i32.f16(half %scaled)
  ret i32 %whole
}
