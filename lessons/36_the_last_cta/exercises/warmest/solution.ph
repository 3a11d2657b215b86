@autotune(SPAN in [32, 1024])
kernel warmest(degrees: tensor<f32>[1, N], peaks: tensor<f32>[1, CTAS]) {
  let first = SPAN * ctx.block.x
  var part = degrees[:, first :+ SPAN]
  part = where(first + iota(1) < N, part, -273.15)
  peaks[:, ctx.block.x :+ 1] = rowmax(part)
}
