startup_time:
  system_clock_iso: '2026-12-25T19:17:56Z'
  system_clock_ns: 1798226276924431545
  high_resolution_clock_ns: 1798226276924431635
