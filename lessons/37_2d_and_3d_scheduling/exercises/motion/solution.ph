@autotune(SIDE in [8, 32])
kernel motion(film: tensor<f32>[FRAMES, H, W], moved: tensor<f32>[FRAMES, H, W]) {
  let frame = ctx.block.z
  let row = SIDE * ctx.block.y
  let column = SIDE * ctx.block.x
  let now = film[frame :+ 1, row :+ SIDE, column :+ SIDE]
  let before = film[frame - 1 :+ 1, row :+ SIDE, column :+ SIDE]
  moved[frame :+ 1, row :+ SIDE, column :+ SIDE] = now - before
}
