- mesh_device_created:
    mesh_id: 0
    timestamp_ns: 1798226277096561273
    devices: [0]
    shape: [1, 1]
- mesh_device_created:
    mesh_id: 1
    timestamp_ns: 1798226277096655445
    parent_mesh_id: 0
    devices: [0]
    shape: [1, 1]
- mesh_device_initialized:
    mesh_id: 1
    timestamp_ns: 1798226277096846231
- mesh_device_destroyed:
    mesh_id: 0
    timestamp_ns: 1798226288242363471
- mesh_device_destroyed:
    mesh_id: 1
    timestamp_ns: 1798226288409051288
