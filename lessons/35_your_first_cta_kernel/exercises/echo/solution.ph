@autotune(SPAN in [32, 1024])
kernel echo(delay: i32, gain: f32, sound: tensor<f32>[LONGER], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  let now = sound[first + delay :+ SPAN]
  let earlier = sound[first :+ SPAN]
  out[first :+ SPAN] = now + gain * earlier
}
