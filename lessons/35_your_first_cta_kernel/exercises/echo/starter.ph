@autotune(SPAN in [32, 1024])
kernel echo(out: tensor<f32>[N]) {
  // TODO: put the other three parameters before `out`, and write the body.
}
