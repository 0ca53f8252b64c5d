target triple = "aarch64-unknown-linux-gnu"

declare void @g()

define void @f(<vscale x 2 x i64> %x) uwtable "target-features"="+sve2p1" {
  call void @g()
  ret void
}
