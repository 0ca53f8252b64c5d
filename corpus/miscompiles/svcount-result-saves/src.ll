target triple = "aarch64-unknown-linux-gnu"

define target("aarch64.svcount") @all() nounwind "target-features"="+sve2p1" {
  %all = call target("aarch64.svcount") @llvm.aarch64.sve.ptrue.c32()
  ret target("aarch64.svcount") %all
}
