@autotune(BLOCK in [16, 64])
kernel square(x: tensor<f32>[N], out: tensor<f32>[N]) {
  let at = BLOCK * ctx.block.x
  // Store the squares here.
}
