define void @f(ptr %d, ptr %s) {
  %a = load i32, ptr %s
  store i32 %a, ptr %d
  %from = getelementptr i32, ptr %s, i64 1
  %to = getelementptr i32, ptr %d, i64 1
  %b = load i32, ptr %from
  store i32 %b, ptr %to
  ret void
}
