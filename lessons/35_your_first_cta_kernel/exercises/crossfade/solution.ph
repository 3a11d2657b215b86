@autotune(SPAN in [32, 1024])
kernel crossfade(old: tensor<f32>[N], new: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  let before = old[first :+ SPAN]
  let after = new[first :+ SPAN]
  out[first :+ SPAN] = before + (after - before) * f32(first + iota(0)) / f32(N)
}
