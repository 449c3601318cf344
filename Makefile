.PHONY: test lint

test:
	@tests/run

lint:
	@tests/lint
