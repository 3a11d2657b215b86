@autotune(SPAN in [32, 1024])
kernel limiter(limit: f32, sound: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  out[first :+ SPAN] = min(limit, max(-limit, sound[first :+ SPAN]))
}
