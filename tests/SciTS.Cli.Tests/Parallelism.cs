// The servers share the machine's few cores with the tests, and some tests set short timeouts.
[assembly: CollectionBehavior(DisableTestParallelization = true)]
