@autotune(SPAN in [32, 1024])
kernel smooth(reach: i32, degrees: tensor<f32>[N], means: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  var total: tile<f32>[SPAN] = 0.0
  for away in range(-reach, reach + 1) {
    total += degrees[first + away :+ SPAN]
  }
  var earliest: tile<i32>[SPAN] = max(first + iota(0) - reach, 0)
  var latest: tile<i32>[SPAN] = min(first + iota(0) + reach, N - 1)
  means[first :+ SPAN] = total / f32(latest - earliest + 1)
}
