; Each comment gives part of the message for the next function.

; unsupported: fp128
define fp128 @remainder(fp128 %a, fp128 %b) {
  %r = frem fp128 %a, %b
  ret fp128 %r
}

define i32 @supported(i32 %a) {
  ret i32 %a
}

; unsupported: without SVE
define <vscale x 4 x i32> @no_sve(<vscale x 4 x i32> %a) {
  ret <vscale x 4 x i32> %a
}

; unsupported: SVE2
define <vscale x 4 x i32> @no_sve2(<vscale x 4 x i1> %m, <vscale x 4 x i32> %a) "target-features"="+sve" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.histcnt.nxv4i32(<vscale x 4 x i1> %m, <vscale x 4 x i32> %a, <vscale x 4 x i32> %a)
  ret <vscale x 4 x i32> %r
}

; unsupported: SVE2.1
define target("aarch64.svcount") @no_counters(i64 %n) "target-features"="+sve2" {
  %r = call target("aarch64.svcount") @llvm.aarch64.sve.whilelo.c8(i64 0, i64 %n, i32 2)
  ret target("aarch64.svcount") %r
}

; unsupported: I8MM
define <vscale x 4 x i32> @no_i8mm(<vscale x 4 x i32> %s, <vscale x 16 x i8> %a) "target-features"="+sve2" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.usdot.nxv4i32(<vscale x 4 x i32> %s, <vscale x 16 x i8> %a, <vscale x 16 x i8> %a)
  ret <vscale x 4 x i32> %r
}

; unsupported: atomic
define i32 @atomic(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

; unsupported: an indirect call
define void @indirect(ptr %f) {
  call void %f()
  ret void
}
