// Buffers that one core fills for others. They are not on the virtual card, but ttnn's matmul
// includes this header whether or not it uses one.
#pragma once

namespace experimental {

KM_LACKS(remote_cb_wait_front);
KM_LACKS(remote_cb_pop_front);
KM_LACKS(remote_cb_reserve_back);
KM_LACKS(remote_cb_push_back_and_write_pages);
KM_LACKS(remote_cb_sender_barrier);
KM_LACKS(resize_remote_sender_cb_interface);
KM_LACKS(resize_remote_receiver_cb_interface);
KM_LACKS(update_remote_cb_config_in_l1);

}  // namespace experimental
