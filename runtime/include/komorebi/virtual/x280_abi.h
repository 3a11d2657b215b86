// What the X280 library, the kernels' ports and the virtual card agree on. Private.
#pragma once

// A thread's `ecall` has one of these in a7. Most are the library function of the same name.
enum KmxCall {
    kKmxReturn,  // from kmx_main, with its code, or from a worker's job
    kKmxArgs,
    kKmxResult,
    kKmxProgress,
    kKmxTime,
    kKmxStopRequested,
    kKmxCluster,
    kKmxClusters,
    kKmxRegion,
    kKmxSweep,  // id, offset, bytes, whether to drop the lines
    kKmxSubmit,
    kKmxWait,
    kKmxPoll,
    kKmxFork,     // f, arg: starts cores 1 to 3
    kKmxForkAll,  // f, arg, whether it is a port run, its command
    kKmxJoin,     // where to put a port run's event
    kKmxNextJob,  // where to put f and arg; KMX_FULL when there is one
    kKmxPortOpen,
    kKmxPortCores,
    kKmxPortOwner,
    kKmxPortTell,
    kKmxPortTold,
    kKmxPortAsked,
    kKmxPortAnswer,
    kKmxPullBegin,     // the kmx_pull, which every cluster will see
    kKmxPullSettings,  // where to put it
    kKmxPullCount,     // this cluster's next range
    kKmxPullSpoilt,    // whether to mark it so; returns whether it is
    kKmxCalls,
};

// A Tensix CPU's.
enum KmxPortCall {
    kPortServed = 192,
    kPortSend,     // KmxCell, three words; returns the sequence number
    kPortReceive,  // KmxCell, an ask's sequence number, where to put it, whether to wait
};
enum KmxCell { kTellCell, kAskCell };
