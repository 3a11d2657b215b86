@autotune(ROWS in [4, 16], STEP in [16, 64])
kernel means(table: tensor<f32>[R, C], out: tensor<f32>[R, 1]) {
  // TODO: no result may depend on ROWS or STEP.
  let top = 4 * ctx.block.x
  out[top :+ ROWS, :] = rowsum(table[top :+ ROWS, 0 :+ STEP]) / f32(STEP)
}
