@autotune(SPAN in [32, 1024])
kernel smooth(reach: i32, degrees: tensor<f32>[N], means: tensor<f32>[N]) {
  // TODO: add up the neighbours, and divide by how many of them exist.
}
