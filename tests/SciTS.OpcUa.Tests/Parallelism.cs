// These tests mostly wait for ticks and timeouts, so more of them run at once than there are cores.
[assembly: CollectionBehavior(MaxParallelThreads = 5)]
