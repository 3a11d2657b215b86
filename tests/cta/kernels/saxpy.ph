@autotune(SPAN in [16, 8192])
kernel saxpy(x: tensor<f32>[N], y: tensor<f32>[N], out: tensor<f32>[N], a: f32) {
  let at = SPAN * ctx.block.x
  out[at :+ SPAN] = a * x[at :+ SPAN] + y[at :+ SPAN]
}
