@autotune(SIDE in [8, 16], DEPTH in [8, 16])
kernel gemm(a: tensor<f32>[M, K], b: tensor<f32>[K, N], c: tensor<f32>[M, N]) {
  let row = SIDE * ctx.block.y
  let column = SIDE * ctx.block.x
  var sum: tile<f32>[SIDE, SIDE] = 0.0
  for k in range(0, K, DEPTH) {
    sum += dot(a[row :+ SIDE, k :+ DEPTH], b[k :+ DEPTH, column :+ SIDE])
  }
  c[row :+ SIDE, column :+ SIDE] = sum
}
