// TODO: offer better candidates than this one square.
@autotune(ROWS in [8], COLUMNS in [8])
kernel table(down: tensor<f32>[M, 1], across: tensor<f32>[1, N], out: tensor<f32>[M, N]) {
  let row = ROWS * ctx.block.y
  let column = COLUMNS * ctx.block.x
  out[row :+ ROWS, column :+ COLUMNS] = down[row :+ ROWS, :] * across[:, column :+ COLUMNS]
}
