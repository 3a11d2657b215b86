@autotune(ROWS in [4, 16], STEP in [16, 64])
kernel means(table: tensor<f32>[R, C], out: tensor<f32>[R, 1]) {
  let top = ROWS * ctx.block.x
  var sums: tile<f32>[ROWS, 1] = 0.0
  for left in range(0, C, STEP) {
    sums += rowsum(table[top :+ ROWS, left :+ STEP])
  }
  out[top :+ ROWS, :] = sums / f32(C)
}
