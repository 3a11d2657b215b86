@autotune(ROWS in [32, 2], COLUMNS in [16, 1])
kernel table(down: tensor<f32>[M, 1], across: tensor<f32>[1, N], out: tensor<f32>[M, N]) {
  let row = ROWS * ctx.block.y
  let column = COLUMNS * ctx.block.x
  out[row :+ ROWS, column :+ COLUMNS] = down[row :+ ROWS, :] * across[:, column :+ COLUMNS]
}
