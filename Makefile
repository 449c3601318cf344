.PHONY: bench test lint

test:
	@tests/run

lint:
	@tests/lint

# ONLY="ingestion memory" chooses among the benchmarks.
bench:
	@tests/bench $(ONLY)

native:
	@deploy/native
